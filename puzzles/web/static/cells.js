// Cells on the screen: polygons with a `data-cell`, reached by pointer or by keyboard.

import { speak, svgElement } from "./dom.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export const keyOf = (cell) => cell.join(",");

export const cellOf = (key) => key.split(",").map(Number);

export const keyAt = (x, y) => document.elementFromPoint(x, y)?.dataset.cell;

/** Which of the lattice's kinds of cell this is. Only steps of kind 0 slide a shape onto its like. */
export const kindOf = (lattice, cell) => (lattice.checkered ? Math.abs(cell[0] + cell[1]) % 2 : 0);

export function corners(lattice, cell) {
  const [row, column] = cell.slice(-2);
  const { pitch, unit } = lattice;
  const place = ([x, y]) => [(column * pitch[0] + x) * unit[0], (row * pitch[1] + y) * unit[1]];
  return lattice.corners[kindOf(lattice, cell)].map(place);
}

/** The keyboard's place among the cells in a box. Arrows move it, and Space or Enter acts there. */
export class Cursor {
  key = null;
  #box;
  #ring = svgElement("polygon", { class: "cursor" });

  constructor(box, { onMove, onAct, describe }) {
    this.#box = box;
    box.addEventListener("keydown", (event) => {
      const acts = event.key === " " || event.key === "Enter";
      if (!this.key || !(acts || event.key in ARROWS) || event.altKey || event.metaKey) return;
      event.preventDefault();
      if (acts) onAct(this.key);
      else {
        this.show(this.#toward(...ARROWS[event.key]));
        onMove(this.key, event);
      }
      const [column, row, layer] = cellOf(this.key)
        .reverse()
        .map((place) => place + 1);
      speak(`${layer ? `layer ${layer}, ` : ""}row ${row}, column ${column}: ${describe(this.key)}`);
    });
  }

  polygon(key) {
    return this.#box.querySelector(`[data-cell="${key}"]`);
  }

  /** Go to a cell, or to the first if that is gone. Call this again after the cells are redrawn. */
  show(key = this.key) {
    const polygon = this.polygon(key) ?? this.#box.querySelector("[data-cell]");
    this.key = polygon?.dataset.cell ?? null;
    this.#ring.setAttribute("points", polygon?.getAttribute("points") ?? "");
    polygon?.parentNode.append(this.#ring);
  }

  /** The nearest cell that way on the screen, which serves every lattice and leaps over holes. */
  #toward(dx, dy) {
    const here = this.polygon(this.key).getBoundingClientRect();
    let best = { key: this.key, cost: Infinity };
    for (const polygon of this.#box.querySelectorAll("[data-cell]")) {
      const there = polygon.getBoundingClientRect();
      const [x, y] = [there.x - here.x, there.y - here.y];
      const [along, across] = [x * dx + y * dy, Math.abs(x * dy + y * dx)];
      const cost = along + 4 * across;
      if (along > 1 && across < along && cost < best.cost) best = { key: polygon.dataset.cell, cost };
    }
    return best.key;
  }
}
