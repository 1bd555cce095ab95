// Every puzzle with work in it has a record in the browser's local storage, until its owner removes it.
//
// A record never changes. An edit adds a new one, and takes away the one that this tab had for that puzzle.
// If another tab still shows the earlier version, that tab adds it again. So no tab overwrites another's work.

import { keepContent, stringified } from "./contents.js";

/**
 * @typedef {object} Puzzle a draft, or a file with its `source`
 * @property {string} id
 * @property {boolean} [isExample]
 * @property {{base64?: string}} [source]
 * @property {unknown[]} [cells]
 * @property {unknown[]} [pieces]
 */

/** @typedef {{text: string, time: number, keys: string[]}} Entry a puzzle, and the records that have it */

export const SHELF = "dlx-puzzles.2.puzzle.";

/** @type {Map<string, string>} the id of each puzzle that this tab has shown → the key of its record */
const ownKeys = new Map();

/** @param {Puzzle} puzzle */
const hasWork = ({ isExample, source, cells, pieces }) =>
  !isExample && Boolean(source?.base64 || cells?.length || pieces?.length);

/** @param {Puzzle} puzzle */
const textOf = (puzzle) => stringified({ ...puzzle, id: undefined });

/**
 * It throws where the browser forbids storage or has no more room, and then the earlier record stays.
 * @param {Puzzle} puzzle
 */
export function shelve(puzzle, time = Date.now()) {
  if (!hasWork(puzzle)) return;
  const [text, ownKey] = [textOf(puzzle), ownKeys.get(puzzle.id) ?? ""];
  const before = localStorage.getItem(ownKey);
  if (before === text) return;
  const found = before === null ? entries().find((entry) => entry.text === text) : undefined;
  ownKeys.set(puzzle.id, found?.keys[0] ?? add(text, time));
  localStorage.removeItem(ownKey);
  if (puzzle.source?.base64 && !found) keepContent(puzzle.source.base64); // another tab may have dropped it
}

/**
 * @param {string} text
 * @param {number} time
 */
export function add(text, time) {
  const key = `${SHELF}${time}.${Math.random().toString(36).slice(2)}`;
  localStorage.setItem(key, text);
  return key;
}

/** The latest first. */
export function entries() {
  /** @type {Map<string, Entry>} */
  const byText = new Map();
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(SHELF));
  for (const key of keys.toSorted((a, b) => timeOf(b) - timeOf(a))) {
    const text = localStorage.getItem(key) ?? "";
    const entry = byText.get(text) ?? { text, time: timeOf(key), keys: [] };
    entry.keys.push(key);
    byText.set(text, entry);
  }
  return [...byText.values()];
}

/** @param {string} key */
const timeOf = (key) => parseInt(key.slice(SHELF.length));

/**
 * Whether the entry is what this tab keeps of that puzzle.
 * @param {Entry} entry
 * @param {Puzzle} puzzle
 */
export const holds = ({ keys }, { id }) => keys.includes(ownKeys.get(id) ?? "");

/** @param {Entry} entry */
export function remove({ keys }) {
  for (const key of keys) localStorage.removeItem(key);
}
