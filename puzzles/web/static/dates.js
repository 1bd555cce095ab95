// A calendar's count for every date. Where it has weekdays, the table is that of the one which is left open.

import { button, element, grouped, listed, plural } from "./dom.js";
import { calendarOf, labelsOf, leavingOpen } from "./labels.js";
import { keyOf, keysOf } from "./lattice.js";
import { draft } from "./state.js";

const LEAP_YEAR = 2000;
const MOST_NAMED = 5;

const isDate = (month, day) => new Date(LEAP_YEAR, month, day + 1).getMonth() === month;

/** Each date that exists, as {cells, name, count}, by the keys of its cells. */
function datesIn(counts, puzzle) {
  const [labels, [months, days]] = [labelsOf(puzzle), calendarOf(puzzle).map((group) => group.map(keyOf))];
  const dates = counts
    .map(({ cells, count }) => ({ cells, keys: cells.map(keyOf), count: BigInt(count) }))
    .filter(({ keys }) => isDate(months.indexOf(keys[0]), days.indexOf(keys[1])))
    .map((date) => ({ ...date, name: date.keys.map((key) => labels.get(key)).join(" ") }));
  return new Map(dates.map((date) => [date.keys.join(" "), date]));
}

function named(dates) {
  const names = dates.slice(0, MOST_NAMED).map(({ name }) => name);
  return listed(dates.length > MOST_NAMED ? [...names, `${grouped(dates.length - MOST_NAMED)} more`] : names);
}

export const dates = {
  title: "Tilings for every date",
  doing: "Counting every date",
  isOffered: (puzzle) => Boolean(calendarOf(puzzle)),
  base: (puzzle) => ({ ...puzzle, without: undefined, placed: [] }),
  work: async (ask, base) =>
    datesIn((await ask("count-without-each", { groups: calendarOf(base) })).counts, base),

  draw(dates, base, choose) {
    const [labels, [months, days, weekdays = []]] = [labelsOf(base), calendarOf(base)];
    const open = keysOf(draft().without ?? []);
    const isOpen = (cell) => open.has(keyOf(cell));
    const weekday = weekdays.length ? [weekdays.find(isOpen) ?? weekdays[0]] : [];
    const all = [...dates.values()];
    const fewest = all.reduce((least, { count }) => (count && (!least || count < least) ? count : least), 0n);
    const [hardest, impossible] = [fewest || -1n, 0n].map((wanted) =>
      all.filter(({ count }) => count === wanted),
    );
    const leave = (name, cells, showsBoard) =>
      choose(`leaving ${name} open`, leavingOpen(base, cells), showsBoard);

    const entry = (month, day) => {
      const date = dates.get([month, day, ...weekday].map(keyOf).join(" "));
      if (!date) return element("td");
      const className = !date.count ? "impossible" : date.count === fewest ? "hardest" : "";
      const ariaLabel = `${date.name}: ${plural(date.count, "tiling")}${className && `, ${className}`}`;
      const ariaPressed = date.cells.every(isOpen);
      const properties = { className, ariaLabel, ariaPressed, tabIndex: className || ariaPressed ? 0 : -1 };
      return element(
        "td",
        {},
        button(grouped(date.count), () => leave(date.name, date.cells), properties),
      );
    };
    const heading = (cell) => element("th", {}, labels.get(keyOf(cell)));
    const rows = days.map((day) =>
      element("tr", {}, heading(day), ...months.map((month) => entry(month, day))),
    );
    const table = element("table", {}, element("tr", {}, element("td"), ...months.map(heading)), ...rows);

    const otherCells = (draft().without ?? []).filter((cell) => !keysOf(weekdays).has(keyOf(cell)));
    const weekdayButton = (cell) => {
      const name = labels.get(keyOf(cell));
      return button(name, () => leave(name, [...otherCells, cell], false), {
        ariaPressed: cell === weekday[0],
      });
    };
    const summary = [
      hardest.length ? `Hardest: ${named(hardest)}, with ${plural(fewest, "tiling")}.` : "",
      impossible.length ? `Impossible: ${named(impossible)}.` : "Every date has a tiling.",
    ];
    return [
      element("p", {}, summary.join(" ")),
      element("div", { className: "row small", hidden: !weekday.length }, ...weekdays.map(weekdayButton)),
      element("div", { className: "dates" }, table),
    ];
  },
};
