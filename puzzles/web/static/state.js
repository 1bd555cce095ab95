// All that the page shows follows from two things, and `refresh` redraws whatever differs from them.
//
// The workspace is the user's work: {shown, slots, sketch}. `slots` holds a draft for each lattice, and under
// "file" a puzzle that cannot be edited. A draft has the keys of a puzzle file, with every cell listed, and
// what only the editor needs (see `fileKeysOf` in answers.js). `shown` names one of the slots, and `sketch` is
// the piece being drawn. A workspace is never changed in place: `edit` makes the next one, and the history
// keeps them all.
//
// The answers are the server's. They belong to the version of the puzzle that asked for them (answers.js).

import { withSteadyColors } from "./colors.js";
import { $, note } from "./dom.js";
import { History } from "./history.js";
import { cellsPerUnit } from "./lattice.js";
import { uniqueId } from "./storage.js";

export const state = {
  catalog: null, // the server's examples, lattices and limits
  history: new History({ shown: "square", slots: {}, sketch: null }),
  byHand: new Set(), // the ids of the puzzles that are laid by hand; Undo leaves that as it is
  hues: {}, // how the pictures show the letters of the colors
};

const views = [];
const blanks = {};

/** Call `view` whenever anything may have changed. */
export const onRefresh = (view) => views.push(view);

/** A view that fails stops no other, so that Undo, New and the other drafts always stay in reach. */
export function refresh() {
  if (!state.catalog) return;
  const faults = [];
  for (const view of views) {
    try {
      view();
    } catch (error) {
      reportError(error);
      faults[0] = "This puzzle cannot be shown whole. Undo, choose another lattice, or press New";
    }
  }
  note($("fault"), "bad", ...faults);
}

export const workspace = () => state.history.now;

/** The draft or the file on show. */
export function subject() {
  const { shown, slots } = workspace();
  return slots[shown] ?? (blanks[shown] ??= blankDraft(shown));
}

export const draft = () => (workspace().shown === "file" ? null : subject());

export const lattice = () => state.catalog.lattices[workspace().shown];

export const mode = () => (state.byHand.has(draft()?.id) ? "hand" : "solve");

export function setMode(wanted, { id } = draft()) {
  const others = [...state.byHand].filter((other) => other !== id);
  state.byHand = new Set(wanted === "hand" ? [...others, id] : others);
}

export function blankDraft(name) {
  const lattice = state.catalog.lattices[name];
  const across = cellsPerUnit(lattice);
  const size =
    lattice.dimensions === 3 ? [3, 3, 3 * across] : lattice.square ? [1, 4, 6] : [1, 6, 10 * across];
  const empty = { cells: [], optional: [], pieces: [], placed: [] };
  return { id: uniqueId(), size, name: "", lattice: name, goal: "tile", ...empty };
}

/** One step of the history, which gives the workspace these changes. */
export function step(label, changes, gesture) {
  state.history.record(label, { ...workspace(), ...changes }, gesture);
  refresh();
}

/** A step that changes the puzzle on show. It is then the user's own, and only laying pieces keeps its card. */
export function edit(label, changes, gesture) {
  const { shown, slots } = workspace();
  const { isExample, card, ...puzzle } = subject();
  const keepsCard = Object.keys(changes).every((key) => ["placed", "name", "size"].includes(key));
  const edited = { ...puzzle, ...(keepsCard && { card }), ...changes };
  step(label, { slots: { ...slots, [shown]: withSteadyColors(puzzle, edited, colorsOnShow) } }, gesture);
}

/** Each color of the catalog, with the `hue` that it has in the puzzle on show beside its `usual` one. */
export const colorsOnShow = () =>
  state.catalog.colors.map((color) => ({
    ...color,
    usual: color.hue,
    hue: state.hues[color.letter] ?? color.hue,
  }));

/** A step that shows another puzzle. It takes the place of its lattice's draft, and of no other. */
export function load(label, puzzle) {
  const shown = puzzle.source ? "file" : puzzle.lattice;
  const loaded = { ...puzzle, id: uniqueId() };
  // With pieces laid it is a challenge or a game under way, and Solve would give the answer away.
  if (puzzle.card || puzzle.placed?.length) setMode("hand", loaded);
  step(label, { shown, slots: { ...workspace().slots, [shown]: loaded }, sketch: null });
}

/** A step that empties a slot. */
export function close(label, slot) {
  const slots = { ...workspace().slots };
  delete slots[slot];
  delete blanks[slot]; // the puzzle may have begun as that, and has its id
  const isGone = workspace().shown === "file" && !slots.file;
  step(label, { slots, ...(isGone && { shown: Object.keys(state.catalog.lattices)[0] }) });
}

/** A change that loses nothing, and so is no step: a look at another lattice, or at a piece. */
export function look(changes) {
  state.history.now = { ...workspace(), ...changes };
  refresh();
}

/** What the draft still lacks, if anything. */
export function lacking() {
  if (draft()?.cells.length === 0) return "Paint a board, or start from an example.";
  return draft()?.pieces.length === 0 ? "Add a set of pieces, or draw your own." : null;
}
