// Two studies for teaching: one search step by step, and the methods side by side.

import { button, element, picture, sentence } from "./dom.js";
import { save } from "./saving.js";

/** @typedef {(action: string, request: object, how?: {keepsBest: boolean}) => Promise<object>} Ask */
/** @typedef {{name: string}} Puzzle */

const SEARCHES = { links: "Dancing Links", naive: "Naive backtracking" };

const ofAnyPuzzle = { isWide: true, isOffered: () => true, base: (/** @type {Puzzle} */ puzzle) => puzzle };

export const trace = {
  ...ofAnyPuzzle,
  verb: "trace",
  title: () => "The search, step by step",
  doing: "Recording the search",
  options: () => "links",

  /**
   * @param {Ask} ask
   * @param {Puzzle} puzzle
   * @param {string} engine
   */
  work: async (ask, { name }, engine) => ({ ...(await ask("trace", { title: name, engine })), engine }),

  /**
   * @param {{html: string, engine: string}} result
   * @param {Puzzle} _puzzle
   * @param {unknown} _choose
   * @param {(engine: string) => void} again
   */
  draw({ html, engine }, _puzzle, _choose, again) {
    const frame = element("iframe", { title: "The search, step by step", srcdoc: html });
    frame.addEventListener("load", () => frame.contentWindow.focus()); // for its keys
    const searches = Object.entries(SEARCHES).map(([name, text]) =>
      button(text, () => again(name), { ariaPressed: name === engine }),
    );
    const saving = button("Save as a page", () => save("-trace.html", () => ({ content: html })));
    return [element("div", { className: "row small" }, ...searches, saving), frame];
  },
};

export const compare = {
  ...ofAnyPuzzle,
  verb: "compare",
  title: () => "Backtracking and Dancing Links compared",
  doing: "Timing each method",

  /**
   * @param {Ask} ask
   * @param {Puzzle} puzzle
   */
  work: (ask, { name }) => ask("compare", { title: name }, { keepsBest: true }),

  /** @param {{table: string[][], chart: string, warnings: string[], stopped?: string}} result */
  draw({ table, chart, warnings, stopped }) {
    const rows = table.map((cells, row) =>
      element("tr", {}, ...cells.map((text) => element(row ? "td" : "th", {}, text))),
    );
    const remarks = [
      "Each method counts all the solutions, on one thread and for 10 s at most",
      ...warnings,
      ...(stopped ? ["The comparison was stopped before every method had its turn"] : []),
    ];
    const saving = button("Save the chart", () => save("-comparison.svg", () => ({ content: chart })));
    return [
      element("div", { className: "comparison" }, picture(chart), element("table", {}, ...rows)),
      element("p", { className: "help" }, remarks.map(sentence).join(" "), " ", saving),
    ];
  },
};
