// Cutting the painted board into pieces that go together in only one way.

import { $, allow, element, onClick, plural } from "./dom.js";
import { draft, lattice, onRefresh } from "./state.js";
import { uniqueId } from "./storage.js";
import { begin } from "./studies.js";
import { pieceOf } from "./supply.js";

/** @typedef {{cut: number, holes: number, highestLevel: boolean, id: string}} Wishes */
/** @typedef {{name: string, pieces: object[], holes: number[][], isFinal?: boolean}} Invention */

// With any of these, the new pieces might have no tiling, or more than one.
const CONDITIONS = ["colors", "values", "rules", "wrap", "symmetric", "followsToday"];

const dialog = $("invent-dialog");

const inventing = {
  title: () => "Invention",
  doing: "Inventing",
  base: (/** @type {object} */ puzzle) => puzzle,

  /**
   * @param {import("./showing.js").Ask} ask
   * @param {{lattice: string, cells: number[][]}} puzzle
   * @param {Wishes} wishes
   */
  async work(ask, { lattice: name, cells }, wishes) {
    const best = await ask("invent", { ...wishes, lattice: name, cells }, { keepsBest: true });
    return { ...best, isFinal: true };
  },

  /**
   * The best so far is the puzzle on show, so nothing is lost however the search ends. It has an id of its own,
   * which leaves the puzzle that had the board on the shelf.
   * @param {Invention} invention
   * @param {Wishes} wishes
   */
  changes({ name, pieces, holes }, { id }) {
    const cleared = Object.fromEntries(CONDITIONS.map((key) => [key, undefined]));
    const board = { without: holes.length ? holes : undefined, optional: [], placed: [] };
    return { ...cleared, ...board, id, name, goal: "tile", pieces: pieces.map(pieceOf) };
  },

  /** @param {Invention} invention */
  draw({ name, holes, isFinal }) {
    const what = holes.length ? `${name}, with ${plural(holes.length, "cell")} left open` : name;
    const standing = isFinal
      ? "Undo brings back the puzzle that you had."
      : "This is the best so far. The search goes on until you press Stop or change the puzzle.";
    return [element("p", {}, `${what}. Up to symmetry, the pieces go together in only one way. ${standing}`)];
  },
};

onClick($("invent"), () => {
  $("invent-level").parentNode.hidden = !lattice().slides;
  dialog.showModal();
});
onClick($("invent-close"), () => dialog.close());
dialog.querySelector("form").addEventListener("submit", () =>
  begin(inventing, {
    cut: $("invent-cut").valueAsNumber,
    holes: $("invent-holes").valueAsNumber,
    highestLevel: lattice().slides && $("invent-level").checked,
    id: uniqueId(),
  }),
);
onRefresh(() => allow($("invent"), draft()?.cells.length > 1));
