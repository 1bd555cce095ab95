"""What people do on the page, and what they look for."""

import base64
from contextlib import contextmanager

from playwright.sync_api import expect

PHONE = {"width": 375, "height": 667}
PENTOMINOES = "Board 60 cells, pieces 60: they match."
STRIP = b'board = "2x5"\n[[pieces]]\nname = "D"\nshape = "##"\ncount = 5\n'

_DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  const event = Object.assign(new Event("drop", { bubbles: true, cancelable: true }), { dataTransfer });
  document.body.dispatchEvent(event);
}"""
# A file is caught as the page hands it to the browser, since each browser stores downloads in its own way.
_CATCH_DOWNLOAD = """() => {
  const { createObjectURL } = URL;
  let blob;
  URL.createObjectURL = (made) => createObjectURL((blob = made));
  window.download = new Promise((resolve) => {
    HTMLAnchorElement.prototype.click = function () {
      const reader = new FileReader();
      reader.onload = () => resolve([this.download, reader.result.split(",")[1]]);
      reader.readAsDataURL(blob);
    };
  });
}"""
_HOLD = """(action) => {
  const { fetch } = window;
  const gate = new Promise((resolve) => (window.release = () => resolve((window.fetch = fetch))));
  window.held = 0;
  window.fetch = async (url, options) => {
    if (url !== `api/${action}`) return fetch(url, options);
    const response = await fetch(url, { ...options, signal: undefined });
    window.held++;
    return gate.then(() => response);
  };
}"""


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def cancel(task):
    """By the keyboard, since its row moves whenever another task begins or ends."""
    task.get_by_role("button", name="Cancel").press("Enter")


def choose(scope, name):
    scope.get_by_label(name, exact=True).check()


def drop_file(page, content, name="puzzle.toml"):
    page.evaluate(_DROP, [name, content.decode()])


def open_file(page, content, name="puzzle.toml"):
    drop_file(page, content, name)
    expect(page.locator("#name")).to_have_value(name.rpartition(".")[0])


def open_example(page, name):
    title = page.locator(f'#example [value="{name}"]').text_content()
    page.select_option("#example", name)
    expect(page.locator("#name")).to_have_value(title)


def reload(page):
    page.reload()
    page.wait_for_selector("body:not([inert]) #example option", state="attached")


def my_puzzles(page):
    """The names in the dialog, which is left open."""
    press(page, "My puzzles…")
    return page.locator("#mine-list li > :first-child").evaluate_all(
        "all => all.map((b) => b.firstChild.data)"
    )


def open_mine(page, name):
    press(page, "My puzzles…")
    page.locator("#mine-list").get_by_role("button", name=name).first.click()
    expect(page.locator("#name")).to_have_value(name)


def cell(page, box, key):
    return page.locator(f'#{box} [data-cell="{key}"]')


def keys_of(page, selector):
    return page.locator(selector).evaluate_all("all => all.map((each) => each.dataset.cell)")


def drag(page, box, start, end):
    cell(page, box, start).hover()
    page.mouse.down()
    cell(page, box, end).hover()
    page.mouse.up()


def side(page, name):
    return page.locator("#board").get_by_label(name, exact=True)


def type_into(field, text):
    """As fingers do it: key by key, and with nothing after."""
    field.press("ControlOrMeta+a")
    field.press_sequentially(text)


def expect_areas(page, text):
    expect(page.locator("#areas")).to_have_text(text)


def expect_count(page, what, count):
    button = page.locator(f"#count-{what}")
    button.click()
    expect(button.locator("+ output")).to_have_text(f"{count:,}")


def lay(page, *keys, piece=0):
    """Pick a piece up, and click these cells."""
    page.locator("#tray button").nth(piece).click()
    for key in keys:
        laid = page.locator("#table title").count()
        cell(page, "table", key).click()
        expect(page.locator("#table title")).to_have_count(laid + 1)


def saved(page, button, folder):
    page.evaluate(_CATCH_DOWNLOAD)
    press(page, button)
    name, content = page.evaluate("window.download")
    (folder / name).write_bytes(base64.b64decode(content))
    return folder / name


@contextmanager
def answers_held(page, action):
    """The answers to that action arrive late: at the end of the block, even if they were called off."""
    page.evaluate(_HOLD, action)
    yield
    page.wait_for_function("() => window.held > 0")
    page.evaluate("() => { window.release(); }")
