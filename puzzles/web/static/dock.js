// The corner of the window that is always in sight: work under way with its Cancel, and notices.

import { answers } from "./answers.js";
import { $, button, element, grouped, sentence } from "./dom.js";
import { onRefresh, refresh } from "./state.js";
import { cancel, chores } from "./tasks.js";

const rows = new WeakMap(); // a task or a notice → its row, which stays so that no click on it is lost

const all = (kind) => [chores, answers()].flatMap((tasks) => [...tasks[kind].values()]);

/** Notices with the same text share a row, and its buttons act on them all. */
const alike = (notice) => all("notices").filter(({ text }) => text === notice.text);

function taskRow(task) {
  if (!rows.has(task)) {
    const stop = button(task.keepsBest ? "Stop" : "Cancel", () => cancel(task));
    const bar = element("progress", { max: 1, ariaLabel: task.doing });
    rows.set(task, element("div", { className: "task" }, element("span"), bar, stop));
  }
  const [text, bar] = rows.get(task).children;
  const { found = "0", fraction } = task.report.progress ?? {};
  if (fraction) bar.value = fraction;
  else bar.removeAttribute("value");
  const parts = [`${task.doing}… ${Math.floor((performance.now() - task.started) / 1000)} s`];
  if (task.report.compiling) parts.push("compiling the solver, for the first time only");
  else if (found !== "0" && found.length < 20) parts.push(`${grouped(found)} so far`);
  text.textContent = parts.join(" · ");
  return rows.get(task);
}

function noticeRow(notice) {
  if (!rows.has(notice)) {
    const close = () => {
      for (const each of alike(notice)) each.closed = true;
      refresh();
    };
    const retry = () => {
      for (const each of alike(notice)) each.retry?.();
      refresh();
    };
    const row = element(
      "div",
      { className: `note ${notice.tone}`, role: notice.tone === "bad" ? "alert" : "status" },
      element("span", {}, sentence(notice.text)),
      notice.retry ? button("Try again", retry) : "",
      button("×", close, { ariaLabel: "Close" }),
    );
    rows.set(notice, row);
  }
  return rows.get(notice);
}

function arrange(box, wanted) {
  for (const row of [...box.children]) if (!wanted.includes(row)) row.remove();
  box.append(...wanted.filter((row) => !row.parentNode));
}

function showDock() {
  const distinct = new Map(all("notices").map((notice) => [notice.text, notice]));
  arrange($("alert"), [...distinct.values()].filter((notice) => !notice.closed).map(noticeRow));
  arrange(
    $("tasks"),
    all("running")
      .filter((task) => task.isSlow)
      .map(taskRow),
  );
}

onRefresh(showDock);
