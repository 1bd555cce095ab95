// Cells and steps. All that is known here of a lattice is its entry in the catalog.

export const keyOf = (cell) => cell.join(",");

export const cellOf = (key) => key.split(",").map(Number);

export const keysOf = (cells) => new Set(cells.map(keyOf));

export const moved = (cell, step) => cell.map((place, axis) => place + step[axis]);

export const stepBetween = (from, to) => to.map((place, axis) => place - from[axis]);

export const sorted = (cells) => cells.toSorted((a, b) => stepBetween(b, a).find(Boolean) ?? 0);

export const modulo = (number, by) => ((number % by) + by) % by;

/** Which of the lattice's kinds of cell this is, or -1 where it has none. */
export const kindOf = ({ pattern }, cell) =>
  cell.reduce((table, place) => table[modulo(place, table.length)], pattern);

export const isTranslation = (lattice, step) => kindOf(lattice, moved(lattice.firstCell, step)) === 0;

/** The least translation along one axis. */
export function strideAlong(lattice, axis) {
  const along = (length) => Array.from({ length: lattice.dimensions }, (_, each) => (each === axis) * length);
  for (let length = 1; ; length++) if (isTranslation(lattice, along(length))) return along(length);
}

/** The layers, rows and columns in one unit of a canvas's size: a cell, or a square of quarters or of sticks. */
export function spacing({ pattern, dimensions, square }) {
  if (square) return [1, ...square];
  const row = dimensions === 3 ? pattern[0][0] : pattern[0];
  return [1, 1, row.length / row.filter((kind) => kind >= 0).length];
}

/** The units of a canvas's width that are about as wide as a square. */
export const cellsPerUnit = ({ corners, square }) => (square ? 1 : corners.length);

/** The last row and column, which close the squares of a canvas of sticks. */
export const rimOf = ({ bars }) => [0, Number(bars), Number(bars)];

/** Whether one shape is the other, slid. */
export function isSlid(lattice, first, second) {
  const [from, to] = [sorted(first), sorted(second)];
  if (from.length !== to.length) return false;
  const step = stepBetween(from[0], to[0]);
  return isTranslation(lattice, step) && from.every((cell, k) => keyOf(moved(cell, step)) === keyOf(to[k]));
}

/** The outline of a cell within its layer; of a ball, a polygon that passes for a circle. */
export function corners(lattice, cell) {
  const [row, column] = cell.slice(-2);
  const { pitch, unit, balls } = lattice;
  const place = ([x, y]) => [(column * pitch[0] + x) * unit[0], (row * pitch[1] + y) * unit[1]];
  const round = (_, k) => [Math.cos, Math.sin].map((wave) => 0.5 + 0.5 * wave((k * Math.PI) / 12));
  return (balls ? Array.from({ length: 24 }, round) : lattice.corners[kindOf(lattice, cell)]).map(place);
}

/** The least and the greatest coordinate along each axis. */
export function boxOf(cells) {
  const end = (pick) => cells.reduce((ends, cell) => ends.map((place, axis) => pick(place, cell[axis])));
  return [end(Math.min), end(Math.max)];
}
