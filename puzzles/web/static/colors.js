// In a file, the hue of a letter may depend on the other colors: b is blue, but black beside white. An edit
// must not turn one color into another, so such a letter gives way to one that always has its present hue.

/** @typedef {{cell: number[], color: number}[] | undefined} Marks */
/** @typedef {{colors?: Marks, pieces?: {colors?: Marks}[], placed?: {colors?: number[]}[]}} Puzzle */
/** @typedef {{hue: string, usual: string, isFixed: boolean}} Color the one that has the number k is at k - 1 */

/** @param {Puzzle} puzzle */
const colorsIn = (puzzle) =>
  new Set([puzzle, ...(puzzle.pieces ?? [])].flatMap(({ colors = [] }) => colors.map(({ color }) => color)));

/**
 * The puzzle `after` an edit, with other letters if the edit has added a color or taken one away.
 * @param {Puzzle} before
 * @param {Puzzle} after
 * @param {() => Color[]} colorsOnShow before the edit
 * @returns {Puzzle}
 */
export function withSteadyColors(before, after, colorsOnShow) {
  const [had, has] = [colorsIn(before), colorsIn(after)];
  if (had.size === has.size && [...had].every((color) => has.has(color))) return after;
  const palette = colorsOnShow();
  /** @param {number} color */
  const steady = (color) => {
    const index = palette.findIndex(({ isFixed, usual }) => isFixed && usual === palette[color - 1]?.hue);
    return index < 0 ? color : index + 1;
  };
  const wouldMerge = new Set([...had].map(steady)).size < had.size; // until the server has told their hues
  if (wouldMerge || [...has].every((color) => steady(color) === color)) return after;

  /** @param {{colors?: Marks}} shape */
  const renamed = (shape) => ({
    ...shape,
    colors: shape.colors?.map(({ cell, color }) => ({ cell, color: steady(color) })),
  });
  return {
    ...renamed(after),
    pieces: after.pieces?.map(renamed),
    placed: after.placed?.map((laid) => ({ ...laid, colors: laid.colors?.map(steady) })),
  };
}
