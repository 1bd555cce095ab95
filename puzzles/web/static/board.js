// The board's card: its lattice, its cells, and its area against that of the pieces.

import { keyOf } from "./cells.js";
import { $, grouped, plural } from "./dom.js";
import { Painter } from "./painter.js";
import { blankDraft, changed, lattice, load, on, range, state } from "./state.js";

const BLANK_CANVAS = { square: [1, 6, 10], hex: [1, 6, 8], triangle: [1, 6, 17], cube: [3, 3, 3] };
const setAside = {}; // a draft for each lattice, so that a look at another one loses nothing

const painter = new Painter($("board"), "board", {
  hasOptional: true,
  onChange() {
    const { draft } = state;
    Object.assign(draft, { cells: painter.cells(), optional: painter.cells("optional") });
    const keys = new Set(draft.cells.map(keyOf));
    draft.placed = draft.placed.filter((laid) => laid.cells.every((cell) => keys.has(keyOf(cell))));
    changed("board");
  },
});

$("lattice").addEventListener("change", ({ target }) => {
  setAside[state.draft.lattice] = state.draft;
  load(setAside[target.value] ?? blankDraft(target.value));
});

on("loaded", () => {
  if (!state.draft) return;
  const { lattice: name, cells, optional } = state.draft;
  $("lattice").querySelector(`[value="${name}"]`).checked = true;
  painter.set(lattice(), cells, optional, cells.length ? [1, 1, 1] : BLANK_CANVAS[name]);
});

on("loaded board pieces", () => {
  if (!state.draft) return;
  const [tone, text] = compareAreas(state.draft);
  Object.assign($("areas"), { className: `note ${tone}`, textContent: text });
});

function compareAreas({ cells, optional, pieces, goal }) {
  const area = (end) => pieces.reduce((sum, piece) => sum + piece.cells.length * range(piece.count)[end], 0);
  const [least, most] = [goal === "most" ? 0 : area(0), area(1)];
  const needed = goal === "tile" ? cells.length - optional.length : 0;
  const board = `Board ${plural(cells.length, "cell")}${optional.length ? ` (${optional.length} optional)` : ""}`;
  const both = `${board}, pieces ${span(least, most)}`;
  if (!cells.length || !pieces.length) return ["", `${both}.`];
  if (least > cells.length) return ["warning", `${both}: ${grouped(least - cells.length)} too many.`];
  if (most < needed) return ["warning", `${both}: ${grouped(needed - most)} too few.`];
  if (least !== most) return ["good", `${both}.`];
  return [
    "good",
    `${both}: ${least === cells.length ? "they match" : `${grouped(cells.length - least)} to spare`}.`,
  ];
}

function span(least, most) {
  if (most === Infinity) return least ? `${grouped(least)} or more` : "without limit";
  return least === most ? grouped(least) : `${grouped(least)} to ${grouped(most)}`;
}
