// The count for every choice of one open cell from each group of labels, such as every date of a calendar.
// The table has the two longest groups, and buttons choose from any others.

import { button, element, grouped, listed, plural } from "./dom.js";
import { calendarOf, groupsOf, leavingOpen } from "./labels.js";
import { keyOf, keysOf, sorted } from "./lattice.js";
import { draft } from "./state.js";

const LEAP_YEAR = 2000;
const MOST_NAMED = 5;

const noun = (puzzle) => (calendarOf(puzzle) ? "date" : "choice");
const groupsIn = (puzzle) => calendarOf(puzzle) || groupsOf(puzzle);
const cellsOf = (labels) => labels.map(({ cell }) => cell);
const keyFor = (cells) => sorted(cells).map(keyOf).join(" ");

/** Each date that exists, as {cells, name, count}, by the keys of its cells. */
function datesIn(counts, puzzle) {
  const groups = groupsIn(puzzle);
  const places = groups.map((group) => new Map(group.map(({ cell }, place) => [keyOf(cell), place])));
  const dates = new Map();
  for (const { cells, count } of counts) {
    const own = cells.map((cell, sort) => places[sort].get(keyOf(cell)));
    const [month, day] = own;
    if (calendarOf(puzzle) && new Date(LEAP_YEAR, month, day + 1).getMonth() !== month) continue;
    const name = own.map((place, sort) => groups[sort][place].text).join(" ");
    dates.set(keyFor(cells), { cells, name, count: BigInt(count) });
  }
  return dates;
}

function named(dates) {
  const names = dates.slice(0, MOST_NAMED).map(({ name }) => name);
  return listed(dates.length > MOST_NAMED ? [...names, `${grouped(dates.length - MOST_NAMED)} more`] : names);
}

function summary(all, fewest, noun) {
  if (!fewest)
    return `No ${noun} has a tiling. Each leaves just one cell of each group open; see the groups under the board.`;
  const [hardest, impossible] = [fewest, 0n].map((wanted) => all.filter(({ count }) => count === wanted));
  const rest = impossible.length ? `Impossible: ${named(impossible)}.` : `Every ${noun} has a tiling.`;
  return `Hardest: ${named(hardest)}, with ${plural(fewest, "tiling")}. ${rest}`;
}

export const dates = {
  verb: "count_without_each",
  button: (puzzle) => `Count every ${noun(puzzle)}`,
  leavesOutLaid: true,
  title: (puzzle) => `Tilings for every ${noun(puzzle)}`,
  doing: "Counting every choice",
  isOffered: (puzzle) => !puzzle.source && groupsOf(puzzle).length > 0,
  base: (puzzle) => ({ ...puzzle, without: undefined, placed: [], card: undefined }),
  work: async (ask, base) =>
    datesIn((await ask("count-without-each", { groups: groupsIn(base).map(cellsOf) })).counts, base),

  draw(dates, base, choose) {
    const [rows, columns = [null], ...others] = groupsIn(base).toSorted((a, b) => b.length - a.length);
    const open = keysOf(draft().without ?? []);
    const isOpen = (cell) => open.has(keyOf(cell));
    const picked = others.map((group) => group.find(({ cell }) => isOpen(cell)) ?? group[0]);
    const all = [...dates.values()];
    const fewest = all.reduce((least, { count }) => (count && (!least || count < least) ? count : least), 0n);
    const leave = (name, cells, showsBoard) =>
      choose(`leaving ${name} open`, leavingOpen(base, cells), showsBoard);

    const entry = (row, column) => {
      const date = dates.get(keyFor(cellsOf([row, column, ...picked].filter(Boolean))));
      if (!date) return element("td");
      const className = !date.count ? "impossible" : date.count === fewest ? "hardest" : "";
      const ariaLabel = `${date.name}: ${plural(date.count, "tiling")}${className && `, ${className}`}`;
      const ariaPressed = date.cells.every(isOpen);
      const properties = { className, ariaLabel, ariaPressed, tabIndex: className || ariaPressed ? 0 : -1 };
      return element(
        "td",
        {},
        button(`${date.count}`, () => leave(date.name, date.cells), properties),
      );
    };
    const heading = (label) => element("th", {}, label?.text ?? "");
    const lines = rows.map((row) =>
      element("tr", {}, heading(row), ...columns.map((column) => entry(row, column))),
    );
    const table = element("table", {}, element("tr", {}, element("td"), ...columns.map(heading)), ...lines);

    const picker = (group, sort) => {
      const staying = (draft().without ?? []).filter((cell) => !keysOf(cellsOf(group)).has(keyOf(cell)));
      const pick = (label) =>
        button(label.text, () => leave(label.text, [...staying, label.cell], false), {
          ariaPressed: label === picked[sort],
        });
      return element("div", { className: "row small" }, ...group.map(pick));
    };
    return [
      element("p", {}, summary(all, fewest, noun(base))),
      ...others.map(picker),
      element("div", { className: "dates" }, table),
    ];
  },
};
