// Cells that a click leaves open; and a calendar's, which follow today until a date is chosen.

import { calendarIn, guessedGroups } from "./groups.js";
import { cellOf, keyOf, keysOf, sorted, stepBetween } from "./lattice.js";
import { draft, edit, onRefresh } from "./state.js";
import { areaRange, cellsToCover } from "./supply.js";

/** The key of each cell of the board that has a label → the label. */
export function labelsOf({ cells, labels }) {
  const keys = labels ? keysOf(cells) : null;
  return new Map(
    labels?.filter(({ cell }) => keys.has(keyOf(cell))).map(({ cell, text }) => [keyOf(cell), text]),
  );
}

export function openLabels(puzzle) {
  const labels = labelsOf(puzzle);
  return (puzzle.without ?? []).map((cell) => labels.get(keyOf(cell)) ?? keyOf(cell));
}

export const spareCells = (puzzle) => puzzle.cells.length - areaRange(puzzle)[0];

/** The cells as {cell, text} in reading order. One without a label goes by its coordinates. */
export function named(puzzle, cells) {
  const labels = labelsOf(puzzle);
  return sorted(cells).map((cell) => ({ cell, text: labels.get(keyOf(cell)) ?? keyOf(cell) }));
}

export const allLabels = (puzzle) => named(puzzle, [...labelsOf(puzzle).keys()].map(cellOf));

/** Each view asks for these at each refresh. */
function remembered(compute) {
  const results = new WeakMap();
  return (puzzle) => results.get(puzzle) ?? results.set(puzzle, compute(puzzle)).get(puzzle);
}

/** Lists of {cell, text}, from each of which one is left open: those that the puzzle states, or else a guess. */
export const groupsOf = remembered((puzzle) => {
  if (!puzzle.choices) return puzzle.labels ? guessedGroups(allLabels(puzzle), spareCells(puzzle)) : [];
  const painted = keysOf(puzzle.cells);
  const groups = puzzle.choices.map((group) => group.filter((cell) => painted.has(keyOf(cell))));
  return groups.filter((group) => group.length).map((group) => named(puzzle, group));
});

/** If its groups are those of a calendar, with room for a date: its months, its days, and any weekdays. */
export const calendarOf = remembered((puzzle) => {
  const groups = groupsOf(puzzle);
  if (groups.length < 2 || groups.length > spareCells(puzzle)) return false;
  const { months, days, weekdays, others } = calendarIn(groups.flat());
  const parts = weekdays ? [months, days, weekdays] : [months, days];
  const isPart = (group) => parts.some((part) => part?.every((label) => group.includes(label)));
  return !others.length && parts.length === groups.length && groups.every(isPart) && parts;
});

/** How many more labels must be left open, if that is all that keeps the pieces from covering the rest. */
export function labelsToOpen(puzzle) {
  const uncovered = cellsToCover(puzzle) - areaRange(puzzle)[1];
  return uncovered > 0 && uncovered + (puzzle.without?.length ?? 0) === groupsOf(puzzle).length
    ? uncovered
    : 0;
}

/** The cells that show today's date, or null. */
export function today(puzzle) {
  const now = new Date();
  const places = [now.getMonth(), now.getDate() - 1, now.getDay()];
  const parts = calendarOf(puzzle);
  return parts ? sorted(parts.map((part, sort) => part[places[sort]].cell)) : null;
}

/** The changes that leave just these cells open. A piece that lies on one of them comes off. */
export function leavingOpen(puzzle, cells) {
  const keys = keysOf(cells);
  const placed = puzzle.placed.filter((laid) => !laid.cells.some((cell) => keys.has(keyOf(cell))));
  return { without: cells.length ? sorted(cells) : undefined, placed, followsToday: undefined };
}

export const onToday = (puzzle) => ({ ...leavingOpen(puzzle, today(puzzle)), followsToday: true });

/** Each draft turns to a new day once, so that Undo can go back to yesterday's. */
export function followTheDay() {
  const turned = new Set();
  const turn = () => {
    const puzzle = draft();
    const day = `${puzzle?.id} ${new Date().toDateString()}`;
    if (!puzzle?.followsToday || turned.has(day)) return;
    turned.add(day);
    const cells = !puzzle.placed.length && today(puzzle); // a game under way keeps its date
    if (cells && `${cells}` !== `${puzzle.without}`)
      edit("the new day", { ...onToday(puzzle), isExample: puzzle.isExample });
  };
  onRefresh(turn);
  addEventListener("focus", turn);
  document.addEventListener("visibilitychange", turn);
  setInterval(turn, 60_000);
  turn();
}

/** Leave a cell open, or no longer. Where no more can stay open, it takes the place of the nearest of its group. */
export function toggleOpen(key) {
  const puzzle = draft();
  const [{ cell, text }] = named(puzzle, [cellOf(key)]);
  const before = puzzle.without ?? [];
  const others = before.filter((each) => keyOf(each) !== key);
  if (others.length < before.length) return edit(`covering ${text}`, leavingOpen(puzzle, others));
  const group = groupsOf(puzzle)
    .map((labels) => keysOf(labels.map((label) => label.cell)))
    .find((keys) => keys.has(key));
  const distance = (other) => (group.has(keyOf(other)) ? 0 : 1e6) + Math.hypot(...stepBetween(cell, other));
  const isFull = group && others.length >= spareCells(puzzle);
  const staying = isFull ? others.toSorted((a, b) => distance(a) - distance(b)).slice(1) : others;
  edit(`leaving ${text} open`, leavingOpen(puzzle, [...staying, cell]));
}
