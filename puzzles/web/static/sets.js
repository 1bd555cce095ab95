// Where pieces are optional: the choices of them that have a tiling.

import { button, element, grouped, plural } from "./dom.js";
import { draft } from "./state.js";
import { mayVary } from "./supply.js";

/** The pieces that have one of these names, each with as many copies as it is named. */
function chosen(pieces, names) {
  const copies = (piece) => names.filter((name) => name === piece.name).length;
  return pieces.filter(copies).map((piece) => ({ ...piece, count: `${copies(piece)}` }));
}

const spelt = (pieces) =>
  pieces.map(({ name, count }) => (count === "1" ? name : `${name} ×${count}`)).join(", ");

export const sets = {
  verb: "count_by_set",
  leavesOutLaid: true,
  title: () => "Sets that work",
  doing: "Counting each set",
  isOffered: ({ pieces = [] }) => pieces.length > 1 && pieces.some(mayVary),
  base: (puzzle) => ({ ...puzzle, placed: [], card: undefined }),
  work: (ask) => ask("count-by-set"),

  draw({ sets, total }, base, choose) {
    const entry = ({ pieces: names, count }) => {
      const pieces = chosen(base.pieces, names);
      const text = [spelt(pieces) || "No piece", element("b", {}, plural(count, "tiling"))];
      const open = () => choose("opening a set", { pieces, placed: base.placed });
      const made = button("", open, { ariaPressed: spelt(pieces) === spelt(draft().pieces) });
      made.append(...text);
      return made;
    };
    const part = sets.length < total ? `These are the ${grouped(sets.length)} with` : "First come those with";
    const summary = `${plural(total, "set")} can be laid. ${part} the fewest tilings, up to symmetry. To open one removes the other pieces, until Undo.`;
    const list = element("div", { className: "list sets small" }, ...sets.map(entry));
    return total
      ? [element("p", {}, summary), list]
      : [element("p", {}, "No set of these pieces can be laid.")];
  },
};
