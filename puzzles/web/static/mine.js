// The dialog "My puzzles": all that is on the shelf, to open or to remove.

import { parsed } from "./contents.js";
import { $, button, element, onClick } from "./dom.js";
import { keepSafe } from "./keeping.js";
import { add, entries, holds, remove } from "./shelf.js";
import { close, load, refresh, state, workspace } from "./state.js";
import { dropCopies, storeTab } from "./storage.js";

/** @typedef {import("./shelf.js").Entry} Entry */

const dialog = $("mine-dialog");

/** @param {Entry} entry */
function rowOf(entry) {
  const { name, lattice } = JSON.parse(entry.text);
  const title = name || `Untitled, ${lattice}`;
  const when = new Date(entry.time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
  const opener = button(title, async () => {
    dialog.close();
    load(`opening ${title}`, await parsed(entry.text));
  });
  opener.append(element("small", {}, when));
  const remover = button("Remove", () => {
    if (opener.disabled) entry.keys = [add(entry.text, entry.time)];
    else removeEverywhere(entry, title);
    opener.disabled = !opener.disabled;
    remover.textContent = opener.disabled ? "Put back" : "Remove";
  });
  return element("li", {}, opener, remover);
}

/**
 * The puzzle would go back onto the shelf if it stayed open, if Redo led to it, or if a new tab began with it.
 * @param {Entry} entry
 * @param {string} title
 */
function removeEverywhere(entry, title) {
  /** @param {{slots: Record<string, import("./shelf.js").Puzzle>}} own */
  const slotIn = ({ slots }) => Object.keys(slots).find((slot) => holds(entry, slots[slot]));
  if (slotIn(workspace())) close(`removing ${title}`, slotIn(workspace()));
  if (state.history.future.some((/** @type {{after: any}} */ { after }) => slotIn(after)))
    state.history.future = [];
  keepSafe();
  remove(entry);
  dropCopies();
  storeTab(state);
  refresh();
}

onClick($("mine"), () => {
  keepSafe();
  const rows = entries().map(rowOf);
  $("mine-list").replaceChildren(...rows);
  $("mine-none").hidden = rows.length > 0;
  dialog.showModal();
});
onClick($("mine-close"), () => dialog.close());
