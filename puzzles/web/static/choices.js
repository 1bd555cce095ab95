// The field in which the groups of labels are stated, one to a line.

import { $, note, plural, typed } from "./dom.js";
import { allLabels, groupsOf, spareCells } from "./labels.js";
import { keyOf } from "./lattice.js";
import { textOf, wordsIn } from "./marks.js";
import { draft, edit, lacking, onRefresh, refresh } from "./state.js";
import { areaRange, cellsToCover } from "./supply.js";

/** @typedef {import("./marks.js").Label} Label */

const field = $("groups");

/** The words of the field that are on no cell. */
function unknownWords() {
  const known = new Set(allLabels(draft()).map((/** @type {Label} */ { text }) => text.toLowerCase()));
  return wordsIn(field.value).filter((word) => !known.has(word.toLowerCase()));
}

/**
 * Of the cells that have a word, it means one that its line has not yet named: by choice from the present group
 * that is most like the line, and then one on which it is spelt just so.
 * @param {string[]} words
 */
function cellsCalled(words) {
  /** @param {Label[]} group */
  const unlikeness = (group) =>
    group.length + words.length - 2 * group.filter(({ text }) => words.includes(text)).length;
  /** @type {Label[][]} */
  const groups = groupsOf(draft());
  const [likest = []] = groups.toSorted((a, b) => unlikeness(a) - unlikeness(b));
  /** @type {Map<string, Label>} */
  const unused = new Map([...likest, ...allLabels(draft())].map((label) => [keyOf(label.cell), label]));
  return words.flatMap((word) => {
    const fitting = [...unused.values()].filter(({ text }) => text.toLowerCase() === word.toLowerCase());
    const label = fitting.find(({ text }) => text === word) ?? fitting[0];
    return label && unused.delete(keyOf(label.cell)) ? [label.cell] : [];
  });
}

const showGroups = typed(field, (/** @type {string} */ text, /** @type {object} */ gesture) => {
  if (unknownWords().length) return refresh();
  const lines = text.split("\n").map(wordsIn);
  const choices = lines.filter((words) => words.length).map(cellsCalled);
  edit("the change of groups", { choices: choices.length ? choices : undefined }, gesture);
});

/** What is wrong with the groups, if anything. */
function remarks() {
  const [unknown] = unknownWords();
  if (unknown) return ["bad", `No cell has the label ${unknown}`];
  const [groups, room] = [groupsOf(draft()).length, spareCells(draft())];
  const uncovered = cellsToCover({ ...draft(), without: [] }) - areaRange(draft())[1];
  if (lacking() || (uncovered <= groups && groups <= room)) return [];
  const spare = plural(groups > room ? Math.max(room, 0) : uncovered, "cell");
  return ["warning", `The pieces leave ${spare} open, but the labels are in ${plural(groups, "group")}`];
}

onRefresh(() => {
  if (!draft()) return;
  /** @type {Label[][]} */
  const groups = groupsOf(draft());
  $("grouping").hidden = !groups.length;
  const lines = groups.map((group) => textOf(group.map(({ text }) => text)));
  showGroups(lines.join("\n"), draft().id);
  field.rows = field.value.split("\n").length + 1;
  note($("groups-note"), ...(groups.length ? remarks() : []));
});
