// Changes to what is painted: a draft's board, or the sketch of a piece.
//
// A shape has `cells` and the `size` of its canvas, as [layers, rows, cells in a row], and may have `colors`.
// A board also has `optional` and `placed`, and may have `labels`, `without` and `wrap`.
// Each function gives the fields that change.

import {
  boxOf,
  cellOf,
  keyOf,
  keysOf,
  kindOf,
  moved,
  rimOf,
  sorted,
  spacing,
  strideAlong,
} from "./lattice.js";
import { state } from "./state.js";

export const largestSize = (lattice) =>
  state.catalog.canvas.map((side, axis) =>
    Math.floor((side - rimOf(lattice)[axis]) / spacing(lattice)[axis]),
  );

/** The size of a canvas that holds these cells, and is no smaller than `least`. */
export function sizeFor(lattice, cells, least = [1, 1, 1]) {
  const last = cells.length ? boxOf(cells)[1] : [0, 0];
  const ends = [last.at(-3) ?? 0, last.at(-2), last.at(-1)].map(
    (place, axis) => place + 1 - rimOf(lattice)[axis],
  );
  return ends.map((end, axis) => Math.max(Math.ceil(end / spacing(lattice)[axis]), least[axis]));
}

export function layerOf(lattice, size, layer) {
  const [, rows, width] = size.map((side, axis) => side * spacing(lattice)[axis] + rimOf(lattice)[axis]);
  const position = (_, k) => [layer, Math.floor(k / width), k % width].slice(-lattice.dimensions);
  return Array.from({ length: rows * width }, position).filter((cell) => kindOf(lattice, cell) >= 0);
}

export const canvasOf = (lattice, size) =>
  Array.from({ length: size[0] }, (_, layer) => layerOf(lattice, size, layer)).flat();

/** The key of each painted cell → "cell", "optional" or "open". */
export function marksOf({ cells, optional = [], without = [] }) {
  const marked = (mark) => (cell) => [keyOf(cell), mark];
  return new Map([
    ...cells.map(marked("cell")),
    ...optional.map(marked("optional")),
    ...without.map(marked("open")),
  ]);
}

/** Give these cells a mark, or with null, erase them. The result is null if they have it already. */
export function painted(shape, keys, mark) {
  const marks = marksOf(shape);
  const changing = new Set(keys.filter((key) => (marks.get(key) ?? null) !== mark));
  if (!changing.size) return null;
  const others = (cells = []) => cells.filter((cell) => !changing.has(keyOf(cell)));
  const added = [...changing].map(cellOf);
  return withCells(shape, {
    cells: sorted([...others(shape.cells), ...(mark ? added : [])]),
    optional: sorted([...others(shape.optional), ...(mark === "optional" ? added : [])]),
    without: others(shape.without),
  });
}

/** The key of each cell that has a color → its number. */
export const colorsOf = ({ colors = [] }) => new Map(colors.map(({ cell, color }) => [keyOf(cell), color]));

const orNothing = (list) => (list?.length ? list : undefined);

/** As `painted`, with a color. Laid pieces that have colors of their own come off those cells. */
export function colored(shape, keys, color) {
  const [marks, before] = [marksOf(shape), colorsOf(shape)];
  const changing = new Set(keys.filter((key) => marks.has(key) && (before.get(key) ?? null) !== color));
  if (!changing.size) return null;
  const others = (shape.colors ?? []).filter(({ cell }) => !changing.has(keyOf(cell)));
  const added = color ? [...changing].map((key) => ({ cell: cellOf(key), color })) : [];
  const stays = (laid) => !laid.colors || !laid.cells.some((cell) => changing.has(keyOf(cell)));
  return { colors: orNothing([...others, ...added]), placed: shape.placed?.filter(stays) };
}

/** What lies off the new cells goes, except labels, which are there again if their cell is painted again. */
export function withCells(shape, { cells, optional = shape.optional, without = shape.without }) {
  const keys = keysOf(cells);
  const isOn = (cell) => keys.has(keyOf(cell));
  const colors = orNothing(shape.colors?.filter(({ cell }) => isOn(cell)));
  if (!shape.placed) return { cells, colors };
  // Under the goal Cover a piece may be cut off by the edge, which has moved.
  const isWhole = (laid) =>
    shape.pieces.find(({ name }) => name === laid.piece).cells.length === laid.cells.length;
  const seamsMoved =
    shape.wrap && shape.placed.length && `${cells.length && boxOf(cells)}` !== `${boxOf(shape.cells)}`;
  return {
    cells,
    colors,
    optional: optional.filter(isOn),
    without: without?.length ? without.filter(isOn) : undefined,
    placed: seamsMoved ? [] : shape.placed.filter((laid) => laid.cells.every(isOn) && isWhole(laid)),
  };
}

/** A canvas that was full stays full, so that typing a size gives a box. */
export function resized(lattice, shape, size) {
  const wasFull = shape.cells.length === canvasOf(lattice, shape.size).length;
  const keys = keysOf(shape.cells);
  const cells = canvasOf(lattice, size).filter((cell) => wasFull || keys.has(keyOf(cell)));
  return { ...withCells(shape, { cells }), size };
}

/** Empty room at the start or the end of an axis of the size; null if the canvas can grow no more. */
export function withRoom(lattice, shape, axis, atStart) {
  const step = strideAlong(lattice, axis - 3 + lattice.dimensions);
  const more = atStart ? Math.max(...step) / spacing(lattice)[axis] : 1;
  const size = shape.size.with(axis, shape.size[axis] + more);
  if (size[axis] > largestSize(lattice)[axis]) return null;
  if (!atStart) return { size };
  const slid = (cells) => cells?.map((cell) => moved(cell, step));
  const canvas = keysOf(canvasOf(lattice, size));
  const slidMarks = (marks) =>
    marks
      ?.map((mark) => ({ ...mark, cell: moved(mark.cell, step) }))
      .filter(({ cell }) => canvas.has(keyOf(cell)));
  return {
    size,
    cells: slid(shape.cells),
    optional: slid(shape.optional),
    without: slid(shape.without),
    labels: slidMarks(shape.labels),
    values: slidMarks(shape.values),
    choices: shape.choices?.map(slid),
    colors: slidMarks(shape.colors),
    placed: shape.placed?.map((laid) => ({ ...laid, cells: slid(laid.cells) })),
  };
}
