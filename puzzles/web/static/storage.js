// A tab's history is kept in its own session storage, so a reload never shows another tab's. A copy of the
// latest goes into local storage, for a new tab to start from. The puzzles themselves are safe on the shelf.

import { dropUnnamedContents, keepContent, parsed, stringified } from "./contents.js";
import { History } from "./history.js";
import { shelve } from "./shelf.js";

const OWN = "dlx-puzzles.2.tab";
const LATEST = "dlx-puzzles.2.latest";
const EARLIER = "dlx-puzzles.2.earlier."; // and the key that a tab had in format 1
const PLACE = "dlx-puzzles.2.place";
const FORMAT_1 = "dlx-puzzles.1.";
const MOST_HISTORY = 500_000; // characters, beside the present
const MOST_BY_HAND = 100;

export const uniqueId = () => `${Date.now().toString(36)}${Math.random().toString(36).slice(2, 10)}`;

/** The result, or null where the browser forbids storage, has no more room, or holds something damaged. */
function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

function succeeds(action) {
  try {
    action();
    return true;
  } catch {
    return false;
  }
}

/** The record under that key, as {time, history, byHand}; null if there is none that can be read. */
async function read(storage, key) {
  try {
    return unpacked(await parsed(window[storage].getItem(key)));
  } catch {
    return null;
  }
}

const keysFrom = (prefix) =>
  attempt(() => Object.keys(localStorage).filter((key) => key.startsWith(prefix))) ?? [];

/**
 * Format 1 had a record for each tab in local storage, with the files' contents in it. Each of its puzzles goes
 * onto the shelf, also one that only Undo would bring back. The rest waits for that tab, which may still be open.
 */
async function migrate() {
  let latest = -Infinity;
  for (const key of keysFrom(FORMAT_1)) {
    const record = await read("localStorage", key);
    if (!record) continue;
    const { past, now, future } = record.history;
    const states = [
      ...past.map((step) => step.before),
      ...future.map((step) => step.after).toReversed(),
      now,
    ];
    const slots = states.flatMap((state) => Object.values(state.slots)).filter(Boolean);
    const puzzles = [...new Map(slots.map((puzzle) => [puzzle.id, puzzle])).values()];
    for (const { source } of puzzles) if (source?.base64) await keepContent(source.base64);
    const text = localStorage.getItem(key);
    localStorage.removeItem(key); // first, to make room
    const shelveAll = () => puzzles.forEach((puzzle) => shelve({ ...puzzle, id: uniqueId() }, record.time));
    if (!succeeds(shelveAll)) attempt(() => localStorage.setItem(key, text));
    const tab = { history: record.history, byHand: puzzles.filter(({ card }) => card).map(({ id }) => id) };
    write(tab, ["localStorage", EARLIER + key]);
    if (record.time > latest) write(tab, ["localStorage", LATEST]);
    latest = Math.max(latest, record.time);
  }
}

/** This tab's {history, byHand}; in a new tab, that of the latest one. A damaged draft is left out. */
export async function restored({ lattices, canvas }) {
  const fits = (size) => canvas.every((most, axis) => size[axis] >= 1 && size[axis] <= most);
  const isSound = ([name, slot]) =>
    attempt(() =>
      name === "file"
        ? slot.source.base64 || slot.source.example
        : slot.lattice in lattices && slot.pieces && fits(slot.size),
    );
  await migrate();
  const earlierKey = EARLIER + attempt(() => sessionStorage.getItem(FORMAT_1));
  const record =
    (await read("sessionStorage", OWN)) ??
    (await read("localStorage", earlierKey)) ??
    (await read("localStorage", LATEST));
  attempt(() => localStorage.removeItem(earlierKey));
  if (!record) return null;
  const { history, byHand = [] } = record;
  const { shown, slots, sketch } = history.now;
  const sound = Object.fromEntries(Object.entries(slots).filter(isSound));
  history.now = {
    shown: shown in lattices || shown in sound ? shown : Object.keys(lattices)[0],
    slots: sound,
    sketch: shown in lattices && attempt(() => fits(sketch.size)) ? sketch : null,
  };
  return { history, byHand: new Set(byHand) };
}

/** Those from which other tabs would start. They have no puzzle that is not on the shelf. */
export function dropCopies() {
  for (const key of [...keysFrom(LATEST), ...keysFrom(EARLIER)]) localStorage.removeItem(key);
}

/** Whether these puzzles could be put on the shelf. */
export function storePuzzles(puzzles) {
  const shelveAll = () => puzzles.forEach((puzzle) => shelve(puzzle));
  if (succeeds(shelveAll)) return true;
  dropCopies();
  return succeeds(shelveAll);
}

/** For each place, a storage and a key, whether the tab could be kept there. Where room is short, the steps go. */
function write(tab, ...places) {
  const whole = packed(tab, MOST_HISTORY);
  return places.map(
    ([storage, key]) =>
      succeeds(() => window[storage].setItem(key, whole)) ||
      succeeds(() => window[storage].setItem(key, packed(tab, 0))),
  );
}

/** Whether it could be kept for a reload. */
export const storeTab = (tab) => write(tab, ["sessionStorage", OWN], ["localStorage", LATEST])[0];

export const dropRemovedFiles = () =>
  dropUnnamedContents(() => [localStorage, sessionStorage].flatMap(Object.values)).catch(() => {});

/**
 * The states share most of their parts, so each part is written once, and named by its number. A puzzle is a part,
 * or {fields} with the number of each. Where room is short, the nearest steps are kept, back and forth alike.
 */
function packed({ history: { now, past, future }, byHand }, room) {
  const [texts, numbers, parts] = [new Map(), new Map(), []];
  const number = (part, written = () => part) => {
    if (!texts.has(part)) texts.set(part, stringified(written()) ?? "null");
    if (!numbers.has(texts.get(part))) numbers.set(texts.get(part), parts.push(texts.get(part)) - 1);
    return numbers.get(texts.get(part));
  };
  const fieldsOf = (puzzle) =>
    Object.fromEntries(Object.entries(puzzle).filter(([, value]) => value !== undefined));
  const puzzleNumber = (puzzle) =>
    number(puzzle, () => puzzle && { fields: mapped(fieldsOf(puzzle), number) });
  const state = ({ shown, slots, sketch }) => ({
    shown,
    slots: mapped(slots, puzzleNumber),
    sketch: puzzleNumber(sketch),
  });
  const states = { now: state(now), past: [], future: [] };
  for (let distance = 1; room > 0 && distance <= Math.max(past.length, future.length); distance++) {
    for (const [kept, steps] of [
      [states.past, past],
      [states.future, future],
    ]) {
      if (room <= 0 || distance > steps.length) continue;
      const [{ label, before, after }, known] = [steps.at(-distance), parts.length];
      const step = { label, before: state(before), after: state(after) };
      room -= parts.slice(known).reduce((sum, part) => sum + part.length, JSON.stringify(step).length);
      if (room < 0) parts.length = known;
      else kept.unshift(step);
    }
  }
  const ids = JSON.stringify([...byHand].slice(-MOST_BY_HAND));
  return `{"byHand":${ids},"states":${JSON.stringify(states)},"parts":[${parts}]}`;
}

function unpacked({ states, parts, ...others }) {
  const whole = parts.map((part) => (part?.fields ? mapped(part.fields, (number) => parts[number]) : part));
  const part = (number) => whole[number];
  const state = ({ shown, slots, sketch }) => ({ shown, slots: mapped(slots, part), sketch: part(sketch) });
  const step = ({ label, before, after }) => ({ label, before: state(before), after: state(after) });
  return {
    ...others,
    history: new History(state(states.now), states.past.map(step), states.future.map(step)),
  };
}

/** Where this tab stands in a puzzle's answers, for the next load only. */
export const keepPlace = (place) => attempt(() => sessionStorage.setItem(PLACE, JSON.stringify(place)));

export const keptPlace = attempt(() => JSON.parse(sessionStorage.getItem(PLACE)));
attempt(() => sessionStorage.removeItem(PLACE));

const mapped = (table, change) =>
  Object.fromEntries(Object.entries(table).map(([key, value]) => [key, change(value)]));
