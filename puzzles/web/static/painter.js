// A canvas on which a board or a piece is painted, on any lattice, and a solid layer by layer.

import { cellOf, corners, Cursor, keyAt, keyOf } from "./cells.js";
import { element, svgElement } from "./dom.js";
import { state } from "./state.js";

const SIDES = ["Layers", "Rows", "Columns"];

export class Painter {
  #lattice;
  #size; // layers, rows, and cells in a row
  #marks = new Map(); // the key of a cell → "cell" or "optional"
  #layer = 0;
  #tool = "cell";
  #stroke = null; // what a drag or Shift and the arrows paint: a mark, or null to erase
  #name;
  #onChange;
  #canvas;
  #cursor;
  #sides = SIDES.map((_, axis) =>
    element("input", { type: "number", min: 1, onchange: () => this.#resize(axis) }),
  );
  #layers = element("div", { className: "choice", role: "radiogroup", ariaLabel: "Layer" });

  constructor(box, name, { hasOptional = false, onChange = () => {} } = {}) {
    this.#name = name;
    this.#onChange = onChange;
    this.#canvas = element("div", {
      className: "canvas",
      tabIndex: 0,
      role: "application",
      ariaLabel: `Paint the ${name}`,
    });
    const tools = element(
      "div",
      { className: "choice", role: "radiogroup", ariaLabel: "Paint", hidden: !hasOptional },
      this.#radio("tool", "Cells", true, () => (this.#tool = "cell")),
      this.#radio("tool", "Optional", false, () => (this.#tool = "optional")),
    );
    tools.lastChild.title = "Cells that may stay empty, shown in yellow";
    box.className = "painter";
    box.append(
      this.#layers,
      this.#canvas,
      element("p", { className: "help" }, "Drag to paint or erase. Keys: arrows, Space, Shift+arrows."),
      element(
        "div",
        { className: "row spread" },
        tools,
        element(
          "div",
          { className: "row" },
          element("button", { onclick: () => this.#paintLayer(this.#tool) }, "Fill"),
          element("button", { onclick: () => this.#paintLayer(null) }, "Clear"),
        ),
      ),
      element(
        "div",
        { className: "fields" },
        ...this.#sides.map((input, axis) => element("label", {}, SIDES[axis], input)),
      ),
    );
    this.#followPointer();
    this.#cursor = new Cursor(this.#canvas, {
      onAct: (key) => this.#begin(key),
      onMove: (key, event) => event.shiftKey && this.#paint([key]),
      describe: (key) => this.#marks.get(key) ?? "empty",
    });
  }

  /** Show these cells, on a canvas that holds them and has at least the size `least`. */
  set(lattice, cells, optional, least) {
    this.#lattice = lattice;
    this.#marks = new Map(cells.map((cell) => [keyOf(cell), "cell"]));
    for (const cell of optional) this.#marks.set(keyOf(cell), "optional");
    const places = cells.map((cell) => this.#placeOf(cell));
    this.#size = least.map((side, axis) =>
      places.reduce((most, place) => Math.max(most, place[axis] + 1), side),
    );
    if (lattice.dimensions === 2) this.#size[0] = 1;
    this.#layer = 0;
    this.#stroke = this.#tool;
    this.#rebuild();
  }

  /** The painted cells, or only those with this mark. */
  cells(mark) {
    return [...this.#marks].filter(([, its]) => !mark || its === mark).map(([key]) => cellOf(key));
  }

  /** Hexagons lie on every other column. */
  get #stride() {
    return this.#lattice.checkered && this.#lattice.corners.length === 1 ? 2 : 1;
  }

  #placeOf(cell) {
    return [cell.at(-3) ?? 0, cell.at(-2), Math.floor(cell.at(-1) / this.#stride)];
  }

  #cellsOf(layer) {
    const [, rows, columns] = this.#size;
    return Array.from({ length: rows * columns }, (_, number) => {
      const row = Math.floor(number / columns);
      return [layer, row, this.#stride * (number % columns) + (row % this.#stride)].slice(
        -this.#lattice.dimensions,
      );
    });
  }

  #radio(group, text, checked, onchange) {
    return element(
      "label",
      {},
      element("input", { type: "radio", name: `${this.#name}-${group}`, checked, onchange }),
      text,
    );
  }

  #rebuild() {
    const solid = this.#lattice.dimensions === 3;
    this.#sides.forEach((input, axis) => {
      input.value = this.#size[axis];
      input.max = state.catalog.canvas[axis] / (axis === 2 ? this.#stride : 1);
    });
    this.#layers.hidden = this.#sides[0].parentNode.hidden = !solid;
    this.#layers.replaceChildren(
      ...Array.from({ length: this.#size[0] }, (_, layer) =>
        this.#radio("layer", layer ? `${layer + 1}` : "Layer 1 (bottom)", layer === this.#layer, () => {
          this.#layer = layer;
          this.#draw();
        }),
      ),
    );
    this.#draw();
  }

  #draw() {
    const svg = svgElement("svg", { class: Math.max(...this.#size) > 24 ? "dense" : "" });
    let [width, height] = [0, 0];
    for (const cell of this.#cellsOf(this.#layer)) {
      const points = corners(this.#lattice, cell);
      for (const [x, y] of points) [width, height] = [Math.max(width, x), Math.max(height, y)];
      svg.append(svgElement("polygon", { points: points.join(" "), "data-cell": keyOf(cell) }));
    }
    svg.setAttribute("viewBox", `-0.05 -0.05 ${width + 0.1} ${height + 0.1}`);
    this.#canvas.replaceChildren(svg);
    this.#tint();
    this.#cursor.show();
  }

  #tint() {
    for (const polygon of this.#canvas.querySelectorAll("[data-cell]")) {
      const key = polygon.dataset.cell;
      const beneath = this.#layer > 0 && this.#marks.has(key.replace(/^\d+/, this.#layer - 1));
      polygon.setAttribute("class", this.#marks.get(key) ?? (beneath ? "beneath" : ""));
    }
  }

  #followPointer() {
    let last = null;
    this.#canvas.addEventListener("pointerdown", (event) => {
      const key = event.target.dataset.cell;
      if (!key || event.button) return;
      this.#canvas.setPointerCapture(event.pointerId);
      last = event;
      this.#cursor.show(key);
      this.#begin(key);
    });
    this.#canvas.addEventListener("pointermove", (event) => {
      if (!last) return;
      // A quick hand crosses several cells between two events.
      const [dx, dy] = [event.x - last.x, event.y - last.y];
      const steps = Math.ceil(Math.hypot(dx, dy) / 3);
      const keys = Array.from({ length: steps }, (_, step) =>
        keyAt(event.x - (dx * step) / steps, event.y - (dy * step) / steps),
      );
      this.#paint(keys.filter((key) => key && this.#cursor.polygon(key)));
      last = event;
    });
    this.#canvas.addEventListener("lostpointercapture", () => (last = null));
  }

  /** A stroke that starts on a cell with the tool's own mark erases. */
  #begin(key) {
    this.#stroke = this.#marks.get(key) === this.#tool ? null : this.#tool;
    this.#paint([key]);
  }

  #paintLayer(mark) {
    this.#stroke = mark;
    this.#paint(this.#cellsOf(this.#layer).map(keyOf));
  }

  #paint(keys) {
    const changing = keys.filter((key) => (this.#marks.get(key) ?? null) !== this.#stroke);
    for (const key of changing) this.#stroke ? this.#marks.set(key, this.#stroke) : this.#marks.delete(key);
    if (!changing.length) return;
    this.#tint();
    this.#onChange();
  }

  /** A canvas that was full stays full, so that typing a size gives a box. */
  #resize(axis) {
    const input = this.#sides[axis];
    const wasFull = this.#marks.size === this.#size.reduce((product, side) => product * side);
    this.#size[axis] = Math.max(1, Math.min(input.max, Math.round(input.valueAsNumber) || this.#size[axis]));
    this.#layer = Math.min(this.#layer, this.#size[0] - 1);
    const keys = Array.from({ length: this.#size[0] }, (_, layer) => this.#cellsOf(layer).map(keyOf)).flat();
    const kept = keys.filter((key) => wasFull || this.#marks.has(key));
    this.#marks = new Map(kept.map((key) => [key, this.#marks.get(key) ?? "cell"]));
    this.#rebuild();
    this.#onChange();
  }
}
