// A canvas on which a board or a piece is painted, on any lattice, and a solid layer by layer.
// It keeps only how the shape is looked at. The shape is given to `show`, and changes go to `onEdit`.

import { Cursor, keyAt, polygonsIn, writeOn } from "./cells.js";
import { allow, button, choose, element, isStale, radio, say, svgElement, typed } from "./dom.js";
import { cellOf, corners, keyOf, keysOf } from "./lattice.js";
import { labelled, textOf, valued, wordsIn } from "./marks.js";
import {
  canvasOf,
  colored,
  colorsOf,
  largestSize,
  layerOf,
  marksOf,
  painted,
  resized,
  withRoom,
} from "./shapes.js";
import { colorsOnShow, state } from "./state.js";

const SIDES = ["Layers", "Rows", "Columns"];
const ROOMS = [
  ["←", "to the left", 2, true],
  ["↑", "above", 1, true],
  ["↓", "below", 1, false],
  ["→", "to the right", 2, false],
  ["Beneath", "beneath", 0, true],
];
const TOOLS = {
  cell: "Cells",
  optional: "Optional",
  color: "Colors",
  label: "Labels",
  value: "Values",
  open: "Leave open",
  scroll: "Scroll",
};
const ADVICE = {
  label: "Type some labels, then click or drag to put each on a cell. With none typed, a click erases one.",
  value: "Each cell that you paint gets this value. Values count under the goal Most, which is then set.",
  open: "Click a painted cell to leave it open, or to cover it again.",
};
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
const ZOOMS = [1, 1.5, 2, 3, 4, 6, 8];
const SCALE = 40; // text is not drawn well at sizes under one

/** {letter, hue, name}. A color goes by the name of the hue that it has in this puzzle. */
function colorNumbered(number) {
  const colors = colorsOnShow();
  const { letter, hue } = colors[number - 1];
  const name = COLORS[colors.find(({ isFixed, usual }) => isFixed && usual === hue)?.letter];
  return { letter, hue, name: name ? `${name} (${letter})` : `Color ${letter}` };
}

export class Painter {
  #lattice;
  #shape;
  #layer = 0;
  #zoom = 0;
  #tool = "cell";
  #stroke = { mark: "cell" }; // a drag, or Shift and the arrows: what it paints, or null to erase
  #sizing = null; // {from, to}: sizes typed in a row all start from one shape, so a slip crops nothing for good
  #name;
  #options;
  #canvas;
  #cursor;
  #showSides;
  #sides = SIDES.map((side) => element("label", {}, side, element("input", { type: "number", min: 1 })));
  #layers = element("div", { className: "choice", role: "radiogroup", ariaLabel: "Layer" });
  #tools = element("div", { className: "choice", role: "radiogroup", ariaLabel: "Tool" });
  #palette = element("select", { ariaLabel: "Color", onchange: () => this.#showControls() });
  #words = element("input", { ariaLabel: "Labels to write", placeholder: "Mo Tu We, or 1..31" });
  #value = element("input", { ariaLabel: "Value to paint", type: "number", step: "any", value: 1 });
  #help = element("p", { className: "help" });
  #zoomers = [
    button("−", () => this.#zoomBy(-1), { ariaLabel: "Zoom out", title: "Zoom out" }),
    button("+", () => this.#zoomBy(1), { ariaLabel: "Zoom in", title: "Zoom in" }),
  ];
  #rooms = ROOMS.map(([sign, where, axis, atStart]) => {
    const add = () => this.#edit("adding room", withRoom(this.#lattice, this.#shape, axis, atStart));
    return button(sign, add, { ariaLabel: `Add room ${where}`, title: `Add room ${where}` });
  });
  #forLayers = [
    button("Fill layer", () => this.#paintAll("Fill layer", this.#cellsInSight(), this.#mark)),
    button("Clear layer", () => this.#paintAll("Clear layer", this.#cellsInSight(), null)),
  ];

  /** `onEdit(label, changes, gesture)` changes the shape, and `onOpen(key)` leaves a cell open. */
  constructor(box, name, options) {
    [this.#name, this.#options] = [name, options];
    const described = { role: "application", ariaLabel: `Paint the ${name}` };
    this.#canvas = element("div", { className: "canvas", tabIndex: 0, ...described });
    for (const [tool, text] of Object.entries(TOOLS))
      this.#tools.append(radio(`${name}-tool`, tool, text, () => this.#set(() => (this.#tool = tool))));
    this.#tools.children[1].title = "Cells that may stay empty, shown in yellow";
    this.#showSides = this.#sides.map((label, axis) =>
      typed(label.lastChild, (text, gesture) => this.#resize(axis, Number(text), gesture)),
    );
    const row = (className, ...children) => element("div", { className }, ...children);
    const everywhere = () => canvasOf(this.#lattice, this.#shape.size);
    const fill = button("Fill", () => this.#paintAll("Fill", everywhere(), this.#mark));
    const clear = button("Clear", () => this.#paintAll("Clear", everywhere(), null));
    box.className = "painter";
    box.append(
      this.#tools,
      row("row brush", this.#palette, this.#words, this.#value, row("row small zoom", ...this.#zoomers)),
      this.#layers,
      this.#canvas,
      row(
        "row spread small",
        row("row", fill, clear, ...this.#forLayers),
        row("row", "Add room", ...this.#rooms),
      ),
      row("fields", ...this.#sides),
      this.#help,
    );
    this.#followPointer();
    this.#cursor = new Cursor(this.#canvas, {
      actKeys: options.actKeys,
      onAct: (key) => this.#begin(key),
      onMove: (key, event) => event.shiftKey && this.#paint([key]),
      describe: (key) =>
        this.#colorAt(key)?.letter.concat(" color") ?? marksOf(this.#shape).get(key) ?? "empty",
    });
  }

  show(lattice, shape) {
    if (shape.id !== this.#shape?.id) {
      [this.#layer, this.#zoom, this.#stroke] = [0, 0, { mark: "cell" }];
      this.#tool = shape.labels?.length && shape.goal !== "tile" ? "open" : "cell";
    }
    [this.#lattice, this.#shape] = [lattice, shape];
    this.#layer = Math.min(this.#layer, shape.size[0] - 1);
    this.#showControls();
    if (!isStale(this.#canvas, shape, this.#layer, state.hues)) return;
    if (isStale(this.#cursor, lattice, `${shape.size}`, this.#layer)) this.#drawCanvas();
    this.#drawShape();
  }

  #set(change) {
    change();
    this.show(this.#lattice, this.#shape);
  }

  /** What the tool paints: a kind of cell, the number of a color, a value, or labels. Null erases. */
  get #mark() {
    if (this.#tool === "color") return Number(this.#palette.value);
    if (this.#tool === "value") return this.#value.valueAsNumber || null;
    if (this.#tool === "label") return wordsIn(this.#words.value).length ? "labels" : null;
    return this.#tool === "optional" ? "optional" : "cell";
  }

  #colorAt(key, colors = colorsOf(this.#shape)) {
    return colors.has(key) ? colorNumbered(colors.get(key)) : undefined;
  }

  /** The key of each cell that is worth anything → its value. */
  #values() {
    const { values = [], goal } = this.#shape;
    const stated = goal === "most" ? values.filter(({ value }) => value) : [];
    return new Map(stated.map(({ cell, value }) => [keyOf(cell), value]));
  }

  /** The usual colors, and any others that the shape has. */
  #showPalette() {
    const { colors } = state.catalog;
    const usual = Object.keys(COLORS).map((own) => 1 + colors.findIndex(({ letter }) => letter === own));
    const chosen = Number(this.#palette.value) || usual[0];
    const numbers = [...new Set([...usual, ...colorsOf(this.#shape).values(), chosen])];
    const names = numbers.map((number) => colorNumbered(number).name);
    if (isStale(this.#palette, `${names}`))
      this.#palette.replaceChildren(...numbers.map((number, k) => new Option(names[k], number)));
    this.#palette.value = chosen;
    this.#palette.style.borderLeftColor = colorNumbered(chosen).hue;
    this.#palette.hidden = this.#tool !== "color";
  }

  #cellsInSight() {
    return layerOf(this.#lattice, this.#shape.size, this.#layer);
  }

  #showControls() {
    const { size, optional: isBoard } = this.#shape;
    const offered = (tool) => (tool === "scroll" ? this.#zoom : isBoard || tool === "cell" || tool === "color");
    if (!offered(this.#tool)) this.#tool = "cell";
    Object.keys(TOOLS).forEach((tool, k) => (this.#tools.children[k].hidden = !offered(tool)));
    this.#showPalette();
    this.#words.hidden = this.#tool !== "label";
    this.#value.hidden = this.#tool !== "value";
    say(this.#help, ADVICE[this.#tool] ?? this.#options.help);
    choose(this.#tools, this.#tool);
    for (const part of [this.#layers, this.#sides[0], this.#rooms.at(-1), ...this.#forLayers])
      part.hidden = this.#lattice.dimensions === 2;
    size.forEach((side, axis) => {
      this.#sides[axis].lastChild.max = largestSize(this.#lattice)[axis];
      this.#showSides[axis](side, this.#shape.id);
      ROOMS.forEach(
        (room, k) => room[2] === axis && allow(this.#rooms[k], side < this.#sides[axis].lastChild.max),
      );
    });
    if (isStale(this.#layers, size[0])) {
      const one = (_, layer) =>
        radio(`${this.#name}-layer`, layer, layer ? `${layer + 1}` : "Layer 1 (bottom)", () =>
          this.#set(() => (this.#layer = layer)),
        );
      this.#layers.replaceChildren(...Array.from({ length: size[0] }, one));
    }
    choose(this.#layers, this.#layer);
    allow(this.#zoomers[0], this.#zoom > 0);
    allow(this.#zoomers[1], this.#zoom < ZOOMS.length - 1);
    this.#canvas.style.setProperty("--zoom", ZOOMS[this.#zoom]);
    this.#canvas.dataset.tool = this.#tool;
  }

  /** About the middle of what is in sight. */
  #zoomBy(steps) {
    const canvas = this.#canvas;
    const factor = ZOOMS[this.#zoom + steps] / ZOOMS[this.#zoom];
    const [x, y] = [canvas.scrollLeft + canvas.clientWidth / 2, canvas.scrollTop + canvas.clientHeight / 2];
    this.#set(() => (this.#zoom += steps));
    canvas.scrollTo(factor * x - canvas.clientWidth / 2, factor * y - canvas.clientHeight / 2);
  }

  #outline(cell, [right, down] = [0, 0]) {
    return corners(this.#lattice, cell).map(([x, y]) => [SCALE * (x + right), SCALE * (y + down)]);
  }

  #drawCanvas() {
    const svg = svgElement("svg", { class: Math.max(...this.#shape.size) > 24 ? "dense" : "" });
    svg.append(svgElement("g")); // for the layer beneath, where that lies out of line
    let [width, height] = [0, 0];
    let [left, top] = this.#lattice.rise.map((length) => SCALE * length);
    for (const cell of this.#cellsInSight()) {
      const points = this.#outline(cell);
      for (const [x, y] of points)
        [left, top, width, height] = [
          Math.max(left, -x),
          Math.max(top, -y),
          Math.max(width, x),
          Math.max(height, y),
        ];
      svg.append(svgElement("polygon", { points: points.join(" "), "data-cell": keyOf(cell) }));
    }
    svg.setAttribute("viewBox", [-left - 2, -top - 2, width + left + 4, height + top + 4].join(" "));
    this.#canvas.replaceChildren(svg);
    this.#cursor.show();
  }

  #drawShape() {
    const [marks, colors] = [marksOf(this.#shape), colorsOf(this.#shape)];
    const labels = new Map(this.#shape.labels?.map(({ cell, text }) => [keyOf(cell), text]));
    const values = this.#values();
    const back = this.#lattice.rise.slice(0, 2).map((length) => -length);
    const isInLine = !back.some(Boolean);
    const shadows = [];
    for (const text of this.#canvas.querySelectorAll("text")) text.remove();
    for (const polygon of polygonsIn(this.#canvas)) {
      const key = polygon.dataset.cell;
      const beneath = this.#layer > 0 && marks.has(key.replace(/^\d+/, this.#layer - 1));
      polygon.setAttribute("class", marks.get(key) ?? (beneath && isInLine ? "beneath" : "empty"));
      if (labels.has(key) && marks.has(key)) writeOn(polygon, labels.get(key), "label");
      if (values.has(key) && marks.has(key))
        writeOn(polygon, `${values.get(key)}`, "value", labels.has(key) || colors.has(key) ? 0.82 : 0.5);
      const color = this.#colorAt(key, colors);
      polygon.style.fill = color?.hue ?? "";
      if (color && !labels.has(key)) writeOn(polygon, color.letter, "color");
      if (beneath && !isInLine)
        shadows.push(
          svgElement("polygon", { class: "beneath", points: this.#outline(cellOf(key), back).join(" ") }),
        );
    }
    this.#canvas.querySelector("g").replaceChildren(...shadows);
  }

  #followPointer() {
    let last = null;
    this.#canvas.addEventListener("pointerdown", (event) => {
      const key = event.target.dataset.cell;
      if (event.button || event.target === this.#canvas) return; // the canvas itself: a scroll bar
      this.#canvas.setPointerCapture(event.pointerId);
      [last, this.#stroke] = [event, { mark: this.#mark, adds: !this.#shape.cells.length }];
      if (!key) return;
      this.#cursor.show(key);
      this.#begin(key);
    });
    this.#canvas.addEventListener("pointermove", (event) => {
      if (!last) return;
      const [dx, dy] = [event.x - last.x, event.y - last.y];
      last = event;
      if (this.#tool === "scroll") return this.#canvas.scrollBy(-dx, -dy);
      // A quick hand crosses several cells between two events.
      const steps = Math.ceil(Math.hypot(dx, dy) / 3);
      const keys = Array.from({ length: steps }, (_, step) =>
        keyAt(event.x - (dx * step) / steps, event.y - (dy * step) / steps),
      );
      this.#paint([...new Set(keys.reverse())].filter((key) => key && this.#cursor.polygon(key)));
    });
    for (const end of ["pointerup", "pointercancel"]) this.#canvas.addEventListener(end, () => (last = null));
  }

  /** A stroke that starts on a cell with the tool's own mark erases. One that starts beside the shape adds to it. */
  #begin(key) {
    const cells = marksOf(this.#shape);
    if (this.#tool === "open") return cells.has(key) && this.#options.onOpen(key);
    const marks = { color: colorsOf(this.#shape), value: this.#values() }[this.#tool] ?? cells;
    this.#stroke = { mark: marks.get(key) === this.#mark ? null : this.#mark, adds: !cells.has(key) };
    this.#paint([key]);
  }

  #painted(keys, stroke) {
    const { mark, adds } = stroke;
    if (!["color", "value", "label"].includes(this.#tool)) return painted(this.#shape, keys, mark);
    const cells = marksOf(this.#shape);
    const reached = keys.filter((key) => cells.has(key) || (adds && mark));
    const marked = this.#tool === "label" && mark ? this.#toLabel(reached, stroke) : reached;
    const added = painted(
      this.#shape,
      marked.filter((key) => !cells.has(key)),
      "cell",
    );
    const changes = this.#marked({ ...this.#shape, ...added }, marked, mark);
    return (added || changes) && { ...added, ...changes };
  }

  /** A stroke gives a cell one label, however long it stays there, and ends with the words. */
  #toLabel(keys, stroke) {
    stroke.done ??= new Set();
    const next = keys.filter((key) => !stroke.done.has(key)).slice(0, wordsIn(this.#words.value).length);
    for (const key of next) stroke.done.add(key);
    return next;
  }

  #marked(shape, keys, mark) {
    if (this.#tool === "color") return colored(shape, keys, mark);
    if (this.#tool === "value") return valued(shape, keys, mark);
    const words = mark ? wordsIn(this.#words.value) : [];
    if (mark && keys.length) this.#words.value = textOf(words.slice(keys.length));
    return labelled(shape, keys, words);
  }

  #paint(keys) {
    if (this.#tool === "open" || this.#tool === "scroll") return;
    this.#edit(this.#stroke.mark ? "painting" : "erasing", this.#painted(keys, this.#stroke), this.#stroke);
  }

  /** Fill writes labels only on the cells that have none. */
  #paintAll(label, cells, mark) {
    const done = keysOf((this.#shape.labels ?? []).map(({ cell }) => cell));
    this.#edit(label, this.#painted(cells.map(keyOf), { mark, adds: !this.#shape.cells.length, done }));
  }

  #resize(axis, side, gesture) {
    if (!Number.isInteger(side) || side < 1) return;
    const size = this.#shape.size.with(axis, Math.min(side, largestSize(this.#lattice)[axis]));
    if (size[axis] === this.#shape.size[axis]) return;
    const from = this.#sizing?.to === this.#shape ? this.#sizing.from : this.#shape;
    this.#edit("the change of size", resized(this.#lattice, from, size), gesture);
    this.#sizing = { from, to: this.#shape };
  }

  #edit(label, changes, gesture) {
    if (changes) this.#options.onEdit(label, changes, gesture);
  }
}
