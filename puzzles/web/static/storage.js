// Each tab's history is kept in the browser, under a key of its own, so that no tab overwrites another's.

import { History } from "./history.js";

const PREFIX = "dlx-puzzles.1.";
const MOST_RECORDS = 8;
const PLACE = `${PREFIX}place`;
const MOST_HISTORY = 500_000; // characters, beside the present

export const uniqueId = () => `${Date.now().toString(36)}${Math.random().toString(36).slice(2, 10)}`;

let ownKey = attempt(() => sessionStorage.getItem(PREFIX)) ?? PREFIX + uniqueId();

/** The result, or null where the browser forbids storage, has no more room, or holds something damaged. */
function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

/** The tabs' records as {key, time, history}, the latest first. */
function records() {
  const keys = attempt(() => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX))) ?? [];
  const read = (key) => attempt(() => ({ key, ...unpacked(JSON.parse(localStorage.getItem(key))) }));
  return keys
    .map(read)
    .filter(Boolean)
    .sort((a, b) => b.time - a.time);
}

export const otherRecords = () => records().filter(({ key }) => key !== ownKey);

/** The puzzles of a history that could not be had again from the menu, each by a text that tells it from others. */
export function workIn({ now }) {
  const isWork = (puzzle) =>
    !puzzle.isExample && (puzzle.source || puzzle.cells?.length || puzzle.pieces?.length);
  const puzzles = attempt(() => Object.values(now.slots).filter(isWork)) ?? [];
  return new Map(puzzles.map((puzzle) => [JSON.stringify({ ...puzzle, id: null }), puzzle]));
}

/** The other records, those to let go first at the start: any whose work is all in a later one, then the oldest. */
function byWorth(own) {
  const seen = new Set(workIn(own).keys());
  const [needed, spare] = [[], []];
  for (const { key, history } of otherRecords()) {
    const work = [...workIn(history).keys()];
    (work.every((text) => seen.has(text)) ? spare : needed).unshift(key);
    for (const text of work) seen.add(text);
  }
  return [...spare, ...needed];
}

/** This tab's history; in a new tab, that of the tab which was worked in last. A damaged draft is left out. */
export function restored({ lattices, canvas }) {
  const fits = (size) => canvas.every((most, axis) => size[axis] >= 1 && size[axis] <= most);
  const isSound = ([name, slot]) =>
    attempt(() =>
      name === "file" ? slot.source : slot.lattice in lattices && slot.pieces && fits(slot.size),
    );
  const all = records();
  const { history } = all.find(({ key }) => key === ownKey) ?? all[0] ?? {};
  if (!history) return null;
  const { shown, slots, sketch } = history.now;
  const sound = Object.fromEntries(Object.entries(slots).filter(isSound));
  history.now = {
    shown: shown in lattices || shown in sound ? shown : Object.keys(lattices)[0],
    slots: sound,
    sketch: shown in lattices && attempt(() => fits(sketch.size)) ? sketch : null,
  };
  return history;
}

/** Whether it could be kept. Where room is short, the steps go first, and then other records. */
export function store(history) {
  attempt(() => sessionStorage.setItem(PREFIX, ownKey));
  const isNew = attempt(() => localStorage.getItem(ownKey)) === null;
  for (const key of isNew ? byWorth(history).slice(0, 1 - MOST_RECORDS) : []) localStorage.removeItem(key);
  const written = (text) => attempt(() => (localStorage.setItem(ownKey, text), true));
  if (written(packed(history, MOST_HISTORY))) return true;
  const bare = packed(history, 0);
  if (written(bare)) return true;
  const others = byWorth(history).map((key) => [key, localStorage.getItem(key)]);
  for (const [key] of others) {
    localStorage.removeItem(key);
    if (written(bare)) return true;
  }
  for (const [key, text] of others) attempt(() => localStorage.setItem(key, text)); // they went in vain
  return false;
}

/**
 * The states share most of their parts, so each part is written once, and named by its number. A puzzle is a part,
 * or {fields} with the number of each. Where room is short, the nearest steps are kept, back and forth alike.
 */
function packed({ now, past, future }, room) {
  const [texts, numbers, parts] = [new Map(), new Map(), []];
  const number = (part, written = () => part) => {
    if (!texts.has(part)) texts.set(part, JSON.stringify(written()) ?? "null");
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
  return `{"time":${Date.now()},"states":${JSON.stringify(states)},"parts":[${parts}]}`;
}

function unpacked({ time, states, parts }) {
  const whole = parts.map((part) => (part?.fields ? mapped(part.fields, (number) => parts[number]) : part));
  const part = (number) => whole[number];
  const state = ({ shown, slots, sketch }) => ({ shown, slots: mapped(slots, part), sketch: part(sketch) });
  const step = ({ label, before, after }) => ({ label, before: state(before), after: state(after) });
  return { time, history: new History(state(states.now), states.past.map(step), states.future.map(step)) };
}

/** Where this tab stands in a puzzle's answers, for the next load only. */
export const keepPlace = (place) => attempt(() => sessionStorage.setItem(PLACE, JSON.stringify(place)));

export const keptPlace = attempt(() => JSON.parse(sessionStorage.getItem(PLACE)));
attempt(() => sessionStorage.removeItem(PLACE));

const mapped = (table, change) =>
  Object.fromEntries(Object.entries(table).map(([key, value]) => [key, change(value)]));

/** A tab that was duplicated starts with its twin's key. Once the twin writes there, this one moves. */
export function onOverwritten(action) {
  addEventListener("storage", ({ key, newValue }) => {
    if (key !== ownKey || newValue === null) return;
    ownKey = PREFIX + uniqueId();
    action();
  });
}
