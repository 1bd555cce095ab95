// What a painter's tool puts on the cells that a stroke reaches, and the fields in which that is chosen.

import { element, isStale } from "./dom.js";
import { keyOf, keysOf } from "./lattice.js";
import { labelled, textOf, valued, valuesOf, wordsIn } from "./marks.js";
import { colored, colorsOf, marksOf, painted } from "./shapes.js";
import { colorsOnShow } from "./state.js";
import { withGoal } from "./supply.js";

/** @typedef {import("./marks.js").Board & {cells: number[][]}} Shape as in shapes.js */
/** @typedef {import("./colors.js").Color & {letter: string}} Color */

/**
 * @typedef {object} Stroke a drag, Shift and the arrows, or Fill
 * @property {string | number | null} mark a kind of cell, the number of a color, a value, or "labels"; null erases
 * @property {boolean} adds whether it also paints the cells that are not yet part of the shape
 * @property {Set<string>} labelled the keys of the cells that get no further label from it
 */

/** @type {Record<string, string>} */
const COLORS = {
  r: "Red",
  g: "Green",
  u: "Blue",
  y: "Yellow",
  o: "Orange",
  p: "Purple",
  c: "Cyan",
  k: "Black",
  w: "White",
};

/**
 * A color goes by the name of the hue that it has in this puzzle.
 * @param {number} number
 */
export function colorNumbered(number) {
  /** @type {Color[]} */
  const colors = colorsOnShow();
  const { letter, hue } = colors[number - 1];
  const name = COLORS[colors.find(({ isFixed, usual }) => isFixed && usual === hue)?.letter ?? ""];
  return { letter, hue, name: name ? `${name} (${letter})` : `Color ${letter}` };
}

export class Brush {
  tool = "cell";
  #palette = element("select", { ariaLabel: "Color", onchange: () => this.#showHue() });
  #words = element("input", { ariaLabel: "Labels to write", placeholder: "Mo Tu We, or 1..31" });
  #value = element("input", { ariaLabel: "Value to paint", type: "number", step: "any", value: 1 });
  fields = [this.#palette, this.#words, this.#value];

  /** @param {Shape} shape */
  show(shape) {
    this.#showColors(shape);
    this.#palette.hidden = this.tool !== "color";
    this.#words.hidden = this.tool !== "label";
    this.#value.hidden = this.tool !== "value";
  }

  /**
   * The usual colors, and any others that the shape has.
   * @param {Shape} shape
   */
  #showColors(shape) {
    const letters = colorsOnShow().map((/** @type {Color} */ { letter }) => letter);
    const usual = Object.keys(COLORS).map((letter) => 1 + letters.indexOf(letter));
    const chosen = Number(this.#palette.value) || usual[0];
    const numbers = [...new Set([...usual, ...colorsOf(shape).values(), chosen])];
    const names = numbers.map((number) => colorNumbered(number).name);
    if (isStale(this.#palette, `${names}`))
      this.#palette.replaceChildren(...numbers.map((number, k) => new Option(names[k], number)));
    this.#palette.value = chosen;
    this.#showHue();
  }

  #showHue() {
    this.#palette.style.borderLeftColor = colorNumbered(Number(this.#palette.value)).hue;
  }

  get #mark() {
    if (this.tool === "color") return Number(this.#palette.value);
    if (this.tool === "value") return this.#value.valueAsNumber || null;
    if (this.tool === "label") return wordsIn(this.#words.value).length ? "labels" : null;
    return this.tool === "optional" ? "optional" : "cell";
  }

  /**
   * One that starts on a cell with the tool's own mark erases. One that starts beside the shape adds to it.
   * @param {Shape} shape
   * @param {string} [key] of the first cell, unless it starts between the cells
   * @returns {Stroke}
   */
  strokeFrom(shape, key) {
    const marksOn = { color: colorsOf, value: valuesOf }[this.tool] ?? marksOf;
    const mark = marksOn(shape).get(key) === this.#mark ? null : this.#mark;
    return { mark, adds: key ? !marksOf(shape).has(key) : !shape.cells.length, labelled: new Set() };
  }

  /**
   * That of Fill, which leaves the labels that are there, or else that of Clear.
   * @param {Shape} shape
   * @param {boolean} fills
   * @returns {Stroke}
   */
  strokeOverAll({ cells, labels = [] }, fills) {
    const mark = fills ? this.#mark : null;
    return { mark, adds: !cells.length, labelled: keysOf(labels.map(({ cell }) => cell)) };
  }

  /**
   * The fields of the shape that change as the stroke reaches these cells; null if none does.
   * @param {Shape} shape
   * @param {string[]} keys
   * @param {Stroke} stroke
   */
  changes(shape, keys, stroke) {
    const { mark, adds } = stroke;
    if (!["color", "value", "label"].includes(this.tool)) return painted(shape, keys, mark);
    const cells = new Set(shape.cells.map(keyOf));
    let reached = keys.filter((key) => cells.has(key) || (adds && mark));
    /** @type {string[]} */
    let words = [];
    if (mark === "labels") [reached, words] = this.#takeWords(reached, stroke);
    const added = painted(
      shape,
      reached.filter((key) => !cells.has(key)),
      "cell",
    );
    const marked = this.#marked({ ...shape, ...added }, reached, mark, words);
    return (added || marked) && { ...added, ...marked };
  }

  /**
   * Values count only under the goal Most, so a new one brings that goal with it.
   * @param {Shape} shape
   * @param {string[]} keys
   * @param {Stroke["mark"]} mark
   * @param {string[]} words
   */
  #marked(shape, keys, mark, words) {
    if (this.tool === "color") return colored(shape, keys, mark);
    if (this.tool === "label") return labelled(shape, keys, words);
    const values = valued(shape, keys, Number(mark));
    return mark && keys.length && shape.goal !== "most" ? { ...values, ...withGoal(shape, "most") } : values;
  }

  /**
   * The cells that get a label now, and their words, which leave the field.
   * @param {string[]} keys
   * @param {Stroke} stroke
   */
  #takeWords(keys, stroke) {
    const words = wordsIn(this.#words.value);
    const next = keys.filter((key) => !stroke.labelled.has(key)).slice(0, words.length);
    for (const key of next) stroke.labelled.add(key);
    if (next.length) this.#words.value = textOf(words.slice(next.length));
    return [next, words];
  }
}
