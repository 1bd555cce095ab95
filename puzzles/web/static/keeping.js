// When the work is stored: soon after each change, and at once when the page is left.

import { SHELF } from "./shelf.js";
import { onRefresh, state, workspace } from "./state.js";
import { storePuzzles, storeTab } from "./storage.js";
import { warnUntilFurtherNotice } from "./tasks.js";

const DELAY = 300; // milliseconds
const NO_ROOM = "this browser cannot keep the puzzle; save it to a file, or remove others from My puzzles";

/** @type {Map<string, unknown>} by id: the puzzles as they were last seen, though another may have their slot now */
const unsaved = new Map();
/** @type {unknown[]} what needs no storing */
let stored = [];
let isTabSafe = true;
let timer = 0;

const present = () => [workspace(), state.byHand];
const hasChanged = () => present().some((part, index) => part !== stored[index]);

/** Undo takes nothing off the shelf: of a puzzle that Redo would change, the furthest version counts. */
function notePuzzles() {
  /** @type {{after: {slots: object}}[]} */
  const future = state.history.future;
  for (const { slots } of [workspace(), ...future.map(({ after }) => after).toReversed()])
    for (const puzzle of Object.values(slots)) unsaved.set(puzzle.id, puzzle);
}

/** The result is whether all is kept. */
export function keepSafe() {
  clearTimeout(timer);
  timer = 0;
  notePuzzles();
  const isShelved = storePuzzles([...unsaved.values()]);
  if (isShelved) unsaved.clear();
  if (hasChanged()) [stored, isTabSafe] = [present(), storeTab(state)];
  warnUntilFurtherNotice("storage", isShelved && isTabSafe ? null : NO_ROOM);
  return isShelved && isTabSafe;
}

export function keepSafeFromNowOn() {
  keepSafe();
  onRefresh(() => {
    if (!hasChanged()) return;
    notePuzzles();
    timer ||= setTimeout(keepSafe, DELAY);
  });
  // Another tab may have taken away the record of a version that this one still shows.
  addEventListener("storage", ({ key, newValue }) => key?.startsWith(SHELF) && !newValue && keepSafe());
  addEventListener("pagehide", keepSafe);
  document.addEventListener("visibilitychange", keepSafe);
  addEventListener("beforeunload", (event) => keepSafe() || event.preventDefault());
}
