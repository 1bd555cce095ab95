// Dragging a piece from the tray onto the board.

import { keyAt } from "./cells.js";
import { $ } from "./dom.js";

const LEAST_DISTANCE = 6; // pixels; a shorter move is a click

/** `onStart(index)` picks that piece up. `onMove` and `onDrop` get the key of the cell under the pointer. */
export function followDrags(tray, { onStart, onMove, onDrop }) {
  let drag = null;
  const end = () => {
    drag = null;
    $("dragged").hidden = true;
  };
  tray.addEventListener("pointerdown", ({ target, button, x, y }) => {
    const tile = target.closest("button");
    drag = tile && !button && tile.ariaDisabled !== "true" ? { tile, x, y, hasBegun: false } : null;
  });
  document.addEventListener("pointermove", ({ x, y }) => {
    if (!drag || (!drag.hasBegun && Math.hypot(x - drag.x, y - drag.y) < LEAST_DISTANCE)) return;
    if (!drag.hasBegun) onStart([...tray.children].indexOf(drag.tile));
    drag.hasBegun = true;
    $("dragged").hidden = Boolean(keyAt(x, y)); // on the board, its shadow shows where it goes
    $("dragged").style.translate = `${x}px ${y}px`;
    onMove(keyAt(x, y));
  });
  document.addEventListener("pointerup", ({ x, y }) => {
    if (drag?.hasBegun && keyAt(x, y)) onDrop(keyAt(x, y));
    end();
  });
  document.addEventListener("pointercancel", end);
}
