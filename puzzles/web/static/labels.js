// Labelled cells, which a click leaves open; and a calendar's, which follow today until a date is chosen.

import { keyOf, keysOf, sorted } from "./lattice.js";
import { draft, edit, onRefresh } from "./state.js";
import { areaRange } from "./supply.js";

const MONTHS = "january february march april may june july august september october november december".split(
  " ",
);
const WEEKDAYS = "sunday monday tuesday wednesday thursday friday saturday".split(" ");

/** What a label means, such as ["month", 0] for Jan. */
function meaning(text) {
  if (/^\d+$/.test(text)) return ["number", Number(text)];
  for (const [sort, names] of Object.entries({ month: MONTHS, weekday: WEEKDAYS })) {
    const index = names.findIndex((name) => text.length >= 3 && name.startsWith(text.toLowerCase()));
    if (index >= 0) return [sort, index];
  }
  return ["word", text];
}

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

const spareCells = (puzzle) => puzzle.cells.length - areaRange(puzzle)[0];

/** If the board is a calendar with room for a date: the cells of its months, its days, and any weekdays. */
export function calendarOf(puzzle) {
  const labels = labelsOf(puzzle);
  if (!labels.size) return null;
  const present = puzzle.labels.filter(({ cell }) => labels.has(keyOf(cell)));
  const cellFor = new Map(present.toReversed().map(({ cell, text }) => [`${meaning(text)}`, cell]));
  const group = (sort, length, first = 0) =>
    Array.from({ length }, (_, k) => cellFor.get(`${sort},${first + k}`));
  const [months, days, weekdays] = [group("month", 12), group("number", 31, 1), group("weekday", 7)];
  const groups = weekdays.every(Boolean) ? [months, days, weekdays] : [months, days];
  return groups.flat().every(Boolean) && groups.length <= spareCells(puzzle) ? groups : null;
}

/** The cells that show today's date, or null. */
export function today(puzzle) {
  const now = new Date();
  const places = [now.getMonth(), now.getDate() - 1, now.getDay()];
  const cells = calendarOf(puzzle)?.map((group, sort) => group[places[sort]]);
  return cells ? sorted(cells) : null;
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

/** Leave a cell open, or no longer. Where no more can stay open, it takes the place of one of its own sort. */
export function toggleOpen(key) {
  const puzzle = draft();
  const labels = labelsOf(puzzle);
  if (!labels.has(key)) return;
  const before = puzzle.without ?? [];
  const others = before.filter((cell) => keyOf(cell) !== key);
  if (others.length < before.length) return edit(`covering ${labels.get(key)}`, leavingOpen(puzzle, others));
  const sort = (each) => meaning(labels.get(each) ?? each)[0];
  const rival = others.find((cell) => sort(keyOf(cell)) === sort(key)) ?? others[0];
  const staying = others.length < spareCells(puzzle) ? others : others.filter((cell) => cell !== rival);
  const { cell } = puzzle.labels.find((label) => keyOf(label.cell) === key);
  edit(`leaving ${labels.get(key)} open`, leavingOpen(puzzle, [...staying, cell]));
}
