// The pieces of a draft: their counts, moves and names, and what a change to them does to those that are laid.

import { isSlid, keyOf, keysOf } from "./lattice.js";
import { lattice } from "./state.js";

export const MOVES = { free: "Turn and mirror", "one-sided": "Turn only", fixed: "As drawn" };
export const MOST_COPIES = 1e9;
export const COUNT_ADVICE = "A count is a number, a range such as 0..3, or any.";

/** A piece as an entry of a puzzle file. Earlier pages stored a list of groups as `sharedGroups`. */
export const entryOf = ({ cells, sharedGroups, ...keys }) => ({
  group: sharedGroups,
  ...keys,
  shape: { cells },
});

/** The reverse. The painter finds the `cells` of a piece where it finds those of a board. */
export const pieceOf = ({ shape, ...keys }) => ({ ...keys, ...shape });

/** [fewest, most] for a count such as 2, 0..3 or any; null for anything else. */
export function range(count) {
  const text = count.trim().toLowerCase();
  if (text === "any") return [0, Infinity];
  const [, low, dots, high] = text.match(/^(\d+) *(?:(\.\.) *(\d+|any|))?$/) ?? [];
  const most = !dots ? Number(low) : /\d/.test(high) ? Number(high) : Infinity;
  const isWithin = (most === Infinity ? Number(low) : most) <= MOST_COPIES && !/\d{19}/.test(text);
  return Number(low) <= most && isWithin ? [Number(low), most] : null;
}

/** Whether a tiling may have more or fewer copies of the piece. */
export const mayVary = ({ count }) => range(count)[0] !== range(count)[1];

export function countOf([low, high]) {
  if (high === Infinity) return low ? `${low}..any` : "any";
  return low === high ? `${low}` : `${low}..${high}`;
}

/** The fewest and the most cells that the pieces cover. */
export function areaRange({ pieces, goal }) {
  const area = (end) => pieces.reduce((sum, piece) => sum + piece.cells.length * range(piece.count)[end], 0);
  return [goal === "most" ? 0 : area(0), area(1)];
}

export function cellsToCover({ goal, cells, optional, without = [] }) {
  const spared = keysOf([...optional, ...without]);
  return goal === "tile" || goal === "cover" ? cells.filter((cell) => !spared.has(keyOf(cell))).length : 0;
}

/** Pieces that are laid under the goal Cover may overlap, or be cut off. */
export const withGoal = (draft, goal) => ({ goal, placed: draft.goal === "cover" ? [] : draft.placed });

export const freedom = (moves) => -Object.keys(MOVES).indexOf(moves);

/** The draft's pieces after `change`, which gives null to remove one. A laid copy stays if it is still allowed. */
export function withPieces(draft, change) {
  const after = new Map(draft.pieces.map((piece, index) => [piece.name, change(piece, index)]));
  const room = new Map();
  for (const piece of draft.pieces) {
    const next = after.get(piece.name);
    const isAlike = next && isSlid(lattice(), piece.cells, next.cells) && next.colors === piece.colors;
    const liesSo = isAlike && freedom(next.moves) >= freedom(piece.moves);
    room.set(piece.name, liesSo ? range(next.count)[1] : 0);
  }
  const placed = draft.placed
    .filter(({ piece }) => room.set(piece, room.get(piece) - 1).get(piece) >= 0)
    .map((laid) => ({ ...laid, piece: after.get(laid.piece).name }));
  return { pieces: [...after.values()].filter(Boolean), placed };
}

export function freeName(wishes, pieces) {
  const isFree = (name) => pieces.every((piece) => piece.name !== name);
  for (let round = 1; ; round++) {
    const name = wishes.map((wish) => (round > 1 ? `${wish}${round}` : wish)).find(isFree);
    if (name) return name;
  }
}
