// Cells on the screen: polygons with a `data-cell`, reached by pointer or by keyboard.

import { speak, svgElement } from "./dom.js";
import { cellOf } from "./lattice.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const DOUBLE_TAP = 350; // milliseconds

export const keyAt = (x, y) => document.elementFromPoint(x, y)?.dataset?.cell;

export const polygonsIn = (box) => [...box.querySelectorAll("[data-cell]")];

/**
 * Call `action` with the key of each cell that is clicked or tapped; a double click counts once. The picture may be
 * redrawn between the press and the release, which for the browser is no click on the cell.
 */
export function onTap(box, action) {
  let [pressed, clicks, last] = [null, 0, {}];
  box.addEventListener(
    "pointerdown",
    ({ target, button }) => (pressed = button ? null : target.dataset.cell),
  );
  box.addEventListener("mousedown", ({ detail }) => (clicks = detail));
  box.addEventListener("pointerup", ({ x, y, pointerType, timeStamp }) => {
    const key = pressed;
    pressed = null;
    if (!key || key !== keyAt(x, y)) return;
    const isQuick = pointerType === "mouse" ? clicks > 1 : timeStamp - last.timeStamp < DOUBLE_TAP;
    if (isQuick && key === last.key) return;
    last = { key, timeStamp };
    action(key);
  });
}

/** Text on a cell's polygon, at that share of its height. */
export function writeOn(polygon, text, className, level = 0.5) {
  const points = [...polygon.points];
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const [width, height] = [Math.max(...xs) - left, Math.max(...ys) - top];
  const size = width * Math.min(level === 0.5 ? 0.4 : 0.19, 1.4 / text.length);
  const place = { x: left + width / 2, y: top + height * level + 0.35 * size };
  const label = svgElement("text", {
    ...place,
    "font-size": size,
    "text-anchor": "middle",
    class: className,
  });
  label.textContent = text;
  polygon.after(label);
}

/** The keyboard's place among the cells in a box. Arrows move it, and Space or Enter acts there. */
export class Cursor {
  key = null;
  #box;
  #ring = svgElement("polygon", { class: "cursor" });

  constructor(box, { onMove = () => {}, onAct, describe, actKeys = [" ", "Enter"] }) {
    this.#box = box;
    box.addEventListener("keydown", (event) => {
      const acts = actKeys.includes(event.key);
      if (!this.polygon(this.key) || !(acts || event.key in ARROWS) || event.altKey || event.metaKey) return;
      event.preventDefault();
      if (acts) onAct(this.key);
      else {
        this.show(this.#toward(...ARROWS[event.key]));
        this.polygon(this.key).scrollIntoView({ block: "nearest", inline: "nearest" });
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
    for (const polygon of polygonsIn(this.#box)) {
      const there = polygon.getBoundingClientRect();
      const [x, y] = [there.x - here.x, there.y - here.y];
      const [along, across] = [x * dx + y * dy, Math.abs(x * dy + y * dx)];
      const cost = along + 4 * across;
      if (along > 1 && across < along && cost < best.cost) best = { key: polygon.dataset.cell, cost };
    }
    return best.key;
  }
}
