// The dialog "My puzzles": all that is on the shelf, to open or to remove.

import { parsed } from "./contents.js";
import { $, button, element, onClick } from "./dom.js";
import { keepSafe } from "./keeping.js";
import { add, entries, holds, remove } from "./shelf.js";
import { close, load, workspace } from "./state.js";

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
 * A puzzle that stayed open would go back onto the shelf.
 * @param {Entry} entry
 * @param {string} title
 */
function removeEverywhere(entry, title) {
  for (const [slot, puzzle] of Object.entries(workspace().slots))
    if (holds(entry, puzzle)) close(`removing ${title}`, slot);
  keepSafe();
  remove(entry);
}

onClick($("mine"), () => {
  keepSafe();
  const rows = entries().map(rowOf);
  $("mine-list").replaceChildren(...rows);
  $("mine-none").hidden = rows.length > 0;
  dialog.showModal();
});
onClick($("mine-close"), () => dialog.close());
