// What the server has said about one version of the puzzle.
//
// Views read only the answers of the version on show, so nothing that was asked about another can appear. Work
// for a version stops when the page leaves it; what was known is there again when Undo comes back to it.

import { isStale } from "./dom.js";
import { keyOf, keysOf } from "./lattice.js";
import { lacking, onRefresh, state, subject } from "./state.js";
import { keepPlace, keptPlace } from "./storage.js";
import { entryOf } from "./supply.js";
import { Tasks } from "./tasks.js";

const MOST_VERSIONS = 24;
const PAUSE = 150; // milliseconds: a drag, typing, or a held Undo makes many versions that nobody wants solved

class Answers extends Tasks {
  known = new Map();
  settlesAt = 0; // no request is sent before
  place = { page: 0, picked: null }; // among the tilings; `picked` is {solution, caption, remark}, off the pages

  constructor(question) {
    super();
    this.question = question;
  }

  /** The result of that name, or undefined. It is asked for, unless that is under way or has failed. */
  need(name, doing, work) {
    if (!this.known.has(name) && !this.running.has(name) && !this.notices.has(name)) {
      const pause = Math.max(0, this.settlesAt - performance.now());
      this.run(name, doing, work, (result) => this.known.set(name, result), pause);
    }
    return this.known.get(name);
  }
}

export const versions = new Map(); // the latest last
let current = { subject: null, answers: null };
let lastChange = -Infinity;

/** The keys of a puzzle file, without what a draft has only on the page: that bears on no answer. */
function fileKeysOf({ id, size, name, card, isExample, followsToday, cells, optional, ...keys }) {
  const painted = keysOf(cells);
  const isPainted = (cell) => painted.has(keyOf(cell));
  const hasValues = keys.goal === "most"; // under another goal they only wait
  const values = hasValues ? keys.values?.filter(({ cell }) => isPainted(cell)) : [];
  return {
    ...keys,
    board: { cells, optional },
    pieces: keys.pieces.map((piece) => entryOf(hasValues ? piece : { ...piece, value: undefined })),
    labels: keys.labels?.filter(({ cell }) => isPainted(cell)),
    values: values?.length ? values : undefined,
    choices: keys.choices?.map((group) => group.filter(isPainted)),
  };
}

/** A puzzle as a request brings it. */
export function sourceOf({ source, separable = false, ...draft }) {
  return source ? { ...source, separable } : { keys: { ...fileKeysOf(draft), separable } };
}

export const questionOf = (puzzle) => ({ source: sourceOf(puzzle), cardPieces: puzzle.card?.laid });

/** Let a reload come back to the place among the tilings, with these answers. */
export function keepThroughReload(...names) {
  const { key, answers } = current;
  const known = [...answers.known].filter(([name]) => names.includes(name));
  keepPlace({ key, place: answers.place, known });
}

function begun(key, question) {
  const kept = keptPlace?.key === key && { place: keptPlace.place, known: new Map(keptPlace.known) };
  return Object.assign(new Answers(question), kept);
}

export function answers() {
  const shown = subject();
  if (shown === current.subject) return current.answers;
  const question = questionOf(shown);
  const key = JSON.stringify(shown.source ? [shown.id, question.source.separable] : question);
  const found = versions.get(key) ?? begun(key, question);
  versions.delete(key);
  versions.set(key, found);
  if (versions.size > MOST_VERSIONS) versions.delete(versions.keys().next().value);
  if (found !== current.answers) {
    current.answers?.abandon();
    const now = performance.now();
    [found.settlesAt, lastChange] = [now - lastChange < PAUSE ? now + PAUSE : now, now];
  }
  current = { subject: shown, key, answers: found };
  return found;
}

onRefresh(answers);

/** The bare board, and what kind of puzzle this is. */
export function survey() {
  const pieces = Boolean(subject().source);
  return answers().need("survey", "Reading the puzzle", (ask) => ask("survey", { pieces }));
}

let surveyed = {}; // the last that was known of the puzzle on show, which serves until the next has come

/** Why the server would refuse that verb or setting (offers.py); undefined if it would not. */
export const refusalOf = (name) => surveyed.refusals?.[name];

onRefresh(() => {
  const { id } = subject();
  const isComing = surveyed.id === id && !lacking() && !answers().notices.has("survey");
  surveyed = { ...(answers().known.get("survey") ?? (isComing && surveyed)), id };
  if (isStale(state, JSON.stringify(surveyed.hues))) state.hues = surveyed.hues ?? {};
});
