// Which labels belong together, so that a player leaves one of each group open. Where a puzzle does not say,
// this guesses. It knows the months and the weekdays in every language that the browser knows.

/** @typedef {import("./marks.js").Label} Label */
/** @typedef {{long: string, short?: string}} Name */
/** @typedef {{months?: Label[], days?: Label[], weekdays?: Label[], others: Label[]}} Calendar */

const ALPHABET = [..."abcdefghijklmnopqrstuvwxyz"];
const DATES = {
  month: Array.from({ length: 12 }, (_, month) => new Date(2000, month, 15)),
  weekday: Array.from({ length: 7 }, (_, day) => new Date(2000, 0, 2 + day)), // from a Sunday
};

/** @type {Map<string, Name[]>} */
const namesKnown = new Map();
/** @type {string[] | undefined} */
let languages;

/** @param {string} text */
const plain = (text) =>
  text
    .normalize("NFD")
    .replace(/[\p{M}.\s]/gu, "")
    .toLowerCase();

/** @param {Label} label */
const isNumber = ({ text }) => /^\d+$/.test(text);

/** @param {number} last */
const numbersTo = (last) => Array.from({ length: last }, (_, index) => ({ long: `${index + 1}` }));

/**
 * @param {keyof DATES} unit
 * @param {string} language
 */
function namesOf(unit, language) {
  const key = `${unit} ${language}`;
  if (!namesKnown.has(key)) {
    const [long, short] = ["long", "short"].map(
      (length) => new Intl.DateTimeFormat(language, { [unit]: length, calendar: "gregory" }),
    );
    const names = DATES[unit].map((date) => ({
      long: plain(long.format(date)),
      short: plain(short.format(date)),
    }));
    namesKnown.set(key, names);
  }
  return namesKnown.get(key) ?? [];
}

/**
 * @param {string} word
 * @param {string} name
 */
const beginsName = (word, name) => word.length >= 2 && name.startsWith(word);

/**
 * Such as Mrz for März. Weekdays are too much alike for that: Su would stand for Saturday.
 * @param {string} word
 * @param {string} name
 */
function abridgesName(word, name) {
  let place = -1;
  const isInOrder = [...word].every((letter) => (place = name.indexOf(letter, place + 1)) >= 0);
  return word.length >= 3 && word[0] === name[0] && isInOrder;
}

/**
 * A different label for each name, or undefined. Of two that fit, it takes the nearer one before the next name's,
 * since Spanish has Mar among both its months and its weekdays.
 * @param {Name[]} names
 * @param {Label[]} labels in reading order
 * @param {(word: string, name: string) => boolean} standsFor besides the name itself and its usual short form
 */
function matched(names, labels, standsFor = () => false) {
  /** @type {Label[]} */
  const found = [];
  let left = labels;
  for (const { long, short } of names.toReversed()) {
    const place = left.findLastIndex(({ text }) => {
      const word = plain(text).replace(/^0(?=\d)|(?<=\d)[日일]$/g, "");
      return word === long || word === short || standsFor(word, long);
    });
    if (place < 0) return undefined;
    found.unshift(left[place]);
    left = [...left.slice(place + 1), ...left.slice(0, place)];
  }
  return found;
}

/**
 * @param {keyof DATES} unit
 * @param {Label[]} labels
 */
function inAnyLanguage(unit, labels) {
  const words = labels.filter((label) => !isNumber(label));
  if (words.length < DATES[unit].length) return undefined;
  const codes = ALPHABET.flatMap((first) => ALPHABET.map((second) => first + second));
  languages ??= Intl.DateTimeFormat.supportedLocalesOf([...navigator.languages, "en", ...codes]);
  for (const language of languages) {
    const found = matched(namesOf(unit, language), words, unit === "month" ? abridgesName : beginsName);
    if (found) return found;
  }
  return undefined;
}

/**
 * Each part is there only if it is whole, and is then in the order of `Date`.
 * @param {Label[]} labels in reading order
 * @returns {Calendar}
 */
export function calendarIn(labels) {
  let others = labels;
  /** @param {Label[] | undefined} part */
  const taken = (part) => {
    others = others.filter((label) => !part?.includes(label));
    return part;
  };
  const days = taken(matched(numbersTo(31), others));
  const months = taken(inAnyLanguage("month", others) ?? (days && matched(numbersTo(12), others)));
  const weekdays = taken(inAnyLanguage("weekday", others));
  return { months, days, weekdays, others };
}

/**
 * The parts of a calendar, the other numbers and the other words. If just so many cells stay open that each
 * row of words can have one, those rows are groups.
 * @param {Label[]} labels in reading order
 * @param {number} room how many cells the pieces leave open
 * @returns {Label[][]}
 */
export function guessedGroups(labels, room) {
  const { months = [], days = [], weekdays = [], others } = calendarIn(labels);
  const parts = [months, days, weekdays].filter((part) => part.length);
  if (parts.length && parts.length >= room) return parts;
  const known = [...parts, others.filter(isNumber)].filter((group) => group.length);
  const words = others.filter((label) => !isNumber(label));
  /** @param {Label} label */
  const rowOf = ({ cell }) => `${cell.slice(0, -1)}`;
  const rows = [...new Set(words.map(rowOf))].map((row) => words.filter((label) => rowOf(label) === row));
  const groups = [...known, ...(known.length + rows.length === room ? rows : [words])];
  return groups.filter((group) => group.length);
}
