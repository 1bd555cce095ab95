// A canvas on which a board or a piece is painted, on any lattice, and a solid layer by layer.
// It keeps only how the shape is looked at. The shape is given to `show`, and changes go to `onEdit`.

import { Brush, colorNumbered } from "./brush.js";
import { Cursor, keyAt, polygonsIn, writeOn } from "./cells.js";
import { allow, button, choose, element, isStale, radio, say, svgElement, typed } from "./dom.js";
import { cellOf, corners, keyOf } from "./lattice.js";
import { valuesOf } from "./marks.js";
import { canvasOf, colorsOf, largestSize, layerOf, marksOf, resized, withRoom } from "./shapes.js";
import { state } from "./state.js";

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
const ZOOMS = [1, 1.5, 2, 3, 4, 6, 8];
const SCALE = 40; // text is not drawn well at sizes under one

export class Painter {
  #lattice;
  #shape;
  #layer = 0;
  #zoom = 0;
  #brush = new Brush();
  #stroke; // the last one, which Shift and the arrows go on with
  #sizing = null; // {from, to}: sizes typed in a row all start from one shape, so a slip crops nothing for good
  #name;
  #options;
  #canvas;
  #cursor;
  #showSides;
  #sides = SIDES.map((side) => element("label", {}, side, element("input", { type: "number", min: 1 })));
  #layers = element("div", { className: "choice", role: "radiogroup", ariaLabel: "Layer" });
  #tools = element("div", { className: "choice", role: "radiogroup", ariaLabel: "Tool" });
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
    button("Fill layer", () => this.#paintAll("Fill layer", this.#cellsInSight(), true)),
    button("Clear layer", () => this.#paintAll("Clear layer", this.#cellsInSight(), false)),
  ];

  /** `onEdit(label, changes, gesture)` changes the shape, and `onOpen(key)` leaves a cell open. */
  constructor(box, name, options) {
    [this.#name, this.#options] = [name, options];
    const described = { role: "application", ariaLabel: `Paint the ${name}` };
    this.#canvas = element("div", { className: "canvas", tabIndex: 0, ...described });
    for (const [tool, text] of Object.entries(TOOLS))
      this.#tools.append(radio(`${name}-tool`, tool, text, () => this.#take(tool)));
    this.#tools.children[1].title = "Cells that may stay empty, shown in yellow";
    this.#showSides = this.#sides.map((label, axis) =>
      typed(label.lastChild, (text, gesture) => this.#resize(axis, Number(text), gesture)),
    );
    const row = (className, ...children) => element("div", { className }, ...children);
    const everywhere = () => canvasOf(this.#lattice, this.#shape.size);
    const fill = button("Fill", () => this.#paintAll("Fill", everywhere(), true));
    const clear = button("Clear", () => this.#paintAll("Clear", everywhere(), false));
    box.className = "painter";
    box.append(
      this.#tools,
      row("row brush", ...this.#brush.fields, row("row small zoom", ...this.#zoomers)),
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
      [this.#layer, this.#zoom, this.#stroke] = [0, 0, null];
      this.#brush.tool = shape.labels?.length && shape.goal !== "tile" ? "open" : "cell";
    }
    [this.#lattice, this.#shape] = [lattice, shape];
    this.#layer = Math.min(this.#layer, shape.size[0] - 1);
    this.#showControls();
    if (!isStale(this.#canvas, shape, this.#layer, state.hues)) return;
    if (isStale(this.#cursor, lattice, `${shape.size}`, this.#layer)) this.#drawCanvas();
    this.#drawShape();
  }

  #take(tool) {
    this.#set(() => ([this.#brush.tool, this.#stroke] = [tool, null]));
  }

  #set(change) {
    change();
    this.show(this.#lattice, this.#shape);
  }

  #colorAt(key, colors = colorsOf(this.#shape)) {
    return colors.has(key) ? colorNumbered(colors.get(key)) : undefined;
  }

  #cellsInSight() {
    return layerOf(this.#lattice, this.#shape.size, this.#layer);
  }

  #showControls() {
    const { size, optional: isBoard } = this.#shape;
    const offered = (tool) =>
      tool === "scroll" ? this.#zoom : isBoard || tool === "cell" || tool === "color";
    if (!offered(this.#brush.tool)) this.#brush.tool = "cell";
    Object.keys(TOOLS).forEach((tool, k) => (this.#tools.children[k].hidden = !offered(tool)));
    this.#brush.show(this.#shape);
    say(this.#help, ADVICE[this.#brush.tool] ?? this.#options.help);
    choose(this.#tools, this.#brush.tool);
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
    this.#canvas.dataset.tool = this.#brush.tool;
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
    const values = valuesOf(this.#shape);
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
      [last, this.#stroke] = [event, null];
      if (!key) return;
      this.#cursor.show(key);
      this.#begin(key);
    });
    this.#canvas.addEventListener("pointermove", (event) => {
      if (!last) return;
      const [dx, dy] = [event.x - last.x, event.y - last.y];
      last = event;
      if (this.#brush.tool === "scroll") return this.#canvas.scrollBy(-dx, -dy);
      // A quick hand crosses several cells between two events.
      const steps = Math.ceil(Math.hypot(dx, dy) / 3);
      const keys = Array.from({ length: steps }, (_, step) =>
        keyAt(event.x - (dx * step) / steps, event.y - (dy * step) / steps),
      );
      this.#paint([...new Set(keys.reverse())].filter((key) => key && this.#cursor.polygon(key)));
    });
    for (const end of ["pointerup", "pointercancel"]) this.#canvas.addEventListener(end, () => (last = null));
  }

  #begin(key) {
    if (this.#brush.tool === "open") return marksOf(this.#shape).has(key) && this.#options.onOpen(key);
    this.#stroke = this.#brush.strokeFrom(this.#shape, key);
    this.#paint([key]);
  }

  #paint(keys) {
    if (this.#brush.tool === "open" || this.#brush.tool === "scroll") return;
    const stroke = (this.#stroke ??= this.#brush.strokeFrom(this.#shape));
    this.#edit(stroke.mark ? "painting" : "erasing", this.#brush.changes(this.#shape, keys, stroke), stroke);
  }

  #paintAll(label, cells, fills) {
    const stroke = this.#brush.strokeOverAll(this.#shape, fills);
    if (fills && !stroke.mark) return; // nothing is typed
    this.#edit(label, this.#brush.changes(this.#shape, cells.map(keyOf), stroke));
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
