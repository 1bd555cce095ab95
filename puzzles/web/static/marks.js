// Labels and values on the cells of a board. Like those of shapes.js, each change gives the fields that change.

import { cellOf, keyOf } from "./lattice.js";

/** @typedef {{cell: number[], text: string}} Label */
/** @typedef {{cell: number[], value: number}} Value */
/** @typedef {{labels?: Label[], values?: Value[], goal?: string}} Board */

const NO_LABEL = ".";
const LONGEST_RANGE = 1000;

/**
 * The words that someone has typed, with a range such as 1..31 spelt out.
 * @param {string} text
 */
export const wordsIn = (text) =>
  text
    .split(/,?\s+|,$/)
    .filter(Boolean)
    .flatMap(speltOut);

/** @param {string} word */
function speltOut(word) {
  const [first, last] =
    word
      .match(/^(\d{1,9})\.\.(\d{1,9})$/)
      ?.slice(1)
      .map(Number) ?? [];
  const length = last - first + 1;
  return length > 0 && length <= LONGEST_RANGE ? Array.from({ length }, (_, k) => `${first + k}`) : [word];
}

/**
 * The reverse, with a range for three or more numbers in a row.
 * @param {string[]} words
 */
export function textOf(words) {
  /** @type {string[][]} */
  const runs = [];
  for (const word of words) {
    const run = runs.at(-1);
    const previous = run?.at(-1) ?? "";
    if (run && /^(0|[1-9]\d*)$/.test(previous) && word === `${Number(previous) + 1}`) run.push(word);
    else runs.push([word]);
  }
  return runs.flatMap((run) => (run.length > 2 ? `${run[0]}..${run.at(-1)}` : run)).join(" ");
}

/**
 * The k-th word goes on the k-th cell. A cell for which there is none loses its label.
 * @param {Board} board
 * @param {string[]} keys
 * @param {string[]} words
 */
export function labelled({ labels }, keys, words) {
  const added = keys.map((key, k) => ({ cell: cellOf(key), text: words[k] ?? NO_LABEL }));
  return replaced(
    "labels",
    labels,
    keys,
    added.filter(({ text }) => text !== NO_LABEL),
  );
}

/**
 * The key of each cell that is worth anything under the board's goal → its value.
 * @param {Board} board
 */
export function valuesOf({ values = [], goal }) {
  const stated = goal === "most" ? values.filter(({ value }) => value) : [];
  return new Map(stated.map(({ cell, value }) => [keyOf(cell), value]));
}

/**
 * @param {Board} board
 * @param {string[]} keys
 * @param {number} value 0 takes it away
 */
export const valued = ({ values }, keys, value) =>
  replaced("values", values, keys, value ? keys.map((key) => ({ cell: cellOf(key), value })) : []);

/**
 * The result is null if nothing changes.
 * @template {{cell: number[]}} Mark
 * @param {string} field
 * @param {Mark[] | undefined} marks
 * @param {string[]} keys the cells whose marks go
 * @param {Mark[]} added
 */
function replaced(field, marks = [], keys, added) {
  const changing = new Set(keys);
  const kept = marks.filter(({ cell }) => !changing.has(keyOf(cell)));
  const known = new Set(marks.map((mark) => JSON.stringify(mark)));
  const after = [...kept, ...added];
  if (after.length === marks.length && added.every((mark) => known.has(JSON.stringify(mark)))) return null;
  return { [field]: after.length ? after : undefined };
}
