// The field in which the groups of labels are stated, one to a line.

import { $, note, plural, typed } from "./dom.js";
import { allLabels, groupsOf, spareCells } from "./labels.js";
import { textOf, wordsIn } from "./marks.js";
import { draft, edit, lacking, onRefresh, refresh } from "./state.js";

/** @typedef {import("./marks.js").Label} Label */

const field = $("groups");

/** The words of the field that are on no cell. */
function unknownWords() {
  const known = new Set(allLabels(draft()).map((/** @type {Label} */ { text }) => text.toLowerCase()));
  return wordsIn(field.value).filter((word) => !known.has(word.toLowerCase()));
}

/**
 * A word that is on several cells means the one that is nearest to the other words of its line.
 * @param {string[]} words
 */
function cellsCalled(words) {
  /** @type {Label[]} */
  const labels = allLabels(draft());
  const places = words.map((word) =>
    labels.flatMap(({ text }, place) => (text.toLowerCase() === word.toLowerCase() ? [place] : [])),
  );
  const sure = places.filter((own) => own.length === 1).flat();
  /** @param {number} place */
  const distance = (place) => Math.min(labels.length, ...sure.map((other) => Math.abs(other - place)));
  const chosen = places.map((own) => own.toSorted((a, b) => distance(a) - distance(b))[0]);
  return [...new Set(chosen)].map((place) => labels[place].cell);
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
  if (lacking() || groups <= room) return [];
  const spare = plural(Math.max(room, 0), "cell");
  return ["warning", `The pieces leave ${spare} open, which is too few for ${plural(groups, "group")}`];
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
