// Cutting the painted board into pieces that go together in only one way.

import { $, allow, element, onClick, picture, plural } from "./dom.js";
import { blankDraft, draft, lattice, onRefresh } from "./state.js";
import { uniqueId } from "./storage.js";
import { begin } from "./studies.js";
import { pieceOf } from "./supply.js";

/** @typedef {{cut: number, holes: number, highestLevel: boolean}} Wishes */
/** @typedef {{about: string, picture: string, pieces: object[], holes: number[][], isFinal?: boolean}} Invention */

// With any of these, the new pieces might have no tiling, or more than one.
const CONDITIONS = ["colors", "values", "rules", "wrap", "symmetric", "followsToday"];

const dialog = $("invent-dialog");

const inventing = {
  title: () => "Invention",
  doing: "Inventing",

  /** @param {{lattice: string, cells: number[][]}} puzzle */
  base: ({ lattice: name, cells }) => ({ ...blankDraft(name), cells }),

  /**
   * @param {import("./showing.js").Ask} ask
   * @param {unknown} _board
   * @param {Wishes} wishes
   */
  work: async (ask, _board, wishes) => ({
    ...(await ask("invent", wishes, { keepsBest: true })),
    isFinal: true,
  }),

  /** @param {Invention} invention */
  draw({ about, picture: svg, holes, isFinal }) {
    const what = holes.length ? `${about}, with ${plural(holes.length, "cell")} left open` : about;
    const standing = isFinal
      ? "They go together in only one way. Undo brings back the puzzle that you had."
      : "This is the best so far. Press Stop to keep it.";
    return [
      element("p", {}, `${what}. ${standing}`),
      element("div", { className: "invention" }, picture(svg)),
    ];
  },

  /**
   * It has an id of its own, so the puzzle that had the board stays on the shelf.
   * @param {Invention} invention
   * @param {(label: string, changes: object, showsBoard: boolean) => void} choose
   */
  finish({ about, pieces, holes }, choose) {
    const cleared = Object.fromEntries(CONDITIONS.map((key) => [key, undefined]));
    const board = { without: holes.length ? holes : undefined, optional: [], placed: [] };
    const puzzle = { id: uniqueId(), name: about, goal: "tile", pieces: pieces.map(pieceOf) };
    choose("the invention", { ...cleared, ...board, ...puzzle }, false);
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
  }),
);
onRefresh(() => allow($("invent"), draft()?.cells.length > 1));
