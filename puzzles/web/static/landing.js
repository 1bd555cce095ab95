// Where a piece in the hand goes when a cell is pointed at.

import {
  boxOf,
  cellOf,
  isTranslation,
  keyOf,
  keysOf,
  modulo,
  moved,
  sorted,
  spacing,
  stepBetween,
} from "./lattice.js";
import { colorsOf } from "./shapes.js";

/** What becomes of a cell past an edge that is joined to the opposite one. */
function folding(lattice, { cells, wrap }) {
  if (!wrap) return (cell) => cell;
  const [first, last] = boxOf(cells);
  const joined = first.length - (wrap === "torus" ? 2 : 1);
  const unit = (axis) => (lattice.square ? spacing(lattice)[axis + 1] : 1);
  const period = (axis) => Math.ceil((last[axis] - first[axis] + 1) / unit(axis)) * unit(axis);
  const folded = (place, axis) => first[axis] + modulo(place - first[axis], period(axis));
  return (cell) => cell.map((place, axis) => (axis < joined ? place : folded(place, axis)));
}

/**
 * {laid, fits}: the pose centered on that cell if there is room, or else shifted until there is. Under the goal
 * Cover it may lie on others, and what sticks out of the board is cut off.
 */
export function landing(lattice, draft, { cells: shape, colors }, key) {
  const [free, beneath, mayOverlap] = [keysOf(draft.cells), colorsOf(draft), draft.goal === "cover"];
  const taken = [...(mayOverlap ? [] : draft.placed.flatMap((laid) => laid.cells)), ...(draft.without ?? [])];
  for (const cell of taken) free.delete(keyOf(cell));
  const fold = folding(lattice, draft);
  const spread = (from) => shape.reduce((sum, cell) => sum + Math.hypot(...stepBetween(from, cell)), 0);
  const ways = shape
    .map((grip) => [spread(grip), stepBetween(grip, cellOf(key))])
    .sort(([a], [b]) => a - b)
    .filter(([, step]) => isTranslation(lattice, step))
    .map(([, step]) => shape.map((cell) => fold(moved(cell, step))));
  const isFree = (cell, k) =>
    free.has(keyOf(cell)) && (!colors[k] || colors[k] === (beneath.get(keyOf(cell)) ?? colors[k]));
  const isOpen = (cell) => keysOf(draft.without ?? []).has(keyOf(cell));
  const fits = (cells) =>
    keysOf(cells).size === cells.length &&
    (mayOverlap ? free.has(key) && !cells.some(isOpen) : cells.every(isFree));
  const way = ways.find(fits);
  const cells = sorted(way ? way.filter(isFree) : (ways[0] ?? []));
  const ownColors = way && colors.length ? { colors: cells.map((cell) => colors[way.indexOf(cell)]) } : {};
  return { laid: { cells, ...ownColors }, fits: Boolean(way) };
}
