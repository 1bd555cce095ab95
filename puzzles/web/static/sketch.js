// The dialog of one piece. The sketch in it is part of the workspace, so it has Undo and outlasts a reload,
// and whatever replaces the draft takes the sketch away with it.

import { $, isStale, onClick, say, typed } from "./dom.js";
import { cellsPerUnit, isSlid } from "./lattice.js";
import { Painter } from "./painter.js";
import { sizeFor } from "./shapes.js";
import { draft, edit, lattice, look, onRefresh, state, step, workspace } from "./state.js";
import { uniqueId } from "./storage.js";
import { COUNT_ADVICE, countOf, freeName, range, withGoal, withPieces } from "./supply.js";

const dialog = $("piece-dialog");
const sketch = () => workspace().sketch;
const change = (label, changes, gesture) =>
  step(label, { sketch: { ...sketch(), ...changes, isChanged: true } }, gesture);

const painter = new Painter($("piece-shape"), "piece", {
  onEdit: change,
  actKeys: [" "],
  help: "Drag to paint or erase; or arrows, Space, Shift+arrows. Enter keeps the piece.",
});
const fields = ["name", "count", "cost", "value"].map((key) => [
  key,
  typed($(`piece-${key}`), (text, gesture) => change(`the change of ${key}`, { [key]: text }, gesture)),
]);
let refused = null; // the id of a sketch that Keep has turned down, and whose fault shows until it is mended

/** Open the dialog on the draft's `index`th piece, or with null on a new one. */
export function sketchPiece(index) {
  const { pieces } = draft();
  const [{ dimensions, square, moves }, across] = [lattice(), cellsPerUnit(lattice())];
  const fresh = { name: freeName([..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"], pieces), cells: [], count: "1", moves };
  const piece = pieces[index] ?? fresh;
  const least = dimensions === 3 ? [3, 4, 4 * across] : square ? [1, 3, 4] : [1, 5, 7 * across];
  const size = sizeFor(lattice(), piece.cells, least);
  const numbers = { cost: `${piece.cost ?? ""}`, value: `${piece.value ?? ""}` };
  look({ sketch: { ...piece, ...numbers, id: uniqueId(), index, size } });
}

const costOf = (text = "") => (`${text}`.trim() ? Number(text) : undefined);

function faultOf({ name, cells, count, cost, value, index }) {
  const others = draft().pieces.filter((_, each) => each !== index);
  if (others.length >= state.catalog.mostPieces) return `The editor holds ${others.length} different pieces.`;
  if (!cells.length) return "Paint at least one cell.";
  if (!name.trim()) return "Give the piece a name.";
  if (others.some((piece) => piece.name === name.trim())) return "Another piece has that name.";
  if (!(Math.abs(costOf(cost) ?? 0) < 1e300)) return "A cost is a number, such as 3 or 2.5.";
  if (!(Math.abs(costOf(value) ?? 0) < 1e300)) return "A value is a number, such as 3 or 2.5.";
  return range(count) ? "" : COUNT_ADVICE;
}

/** The strokes of a sketch are steps only while it is open. */
function forgetStrokes() {
  const { id, isChanged } = sketch();
  if (isChanged) state.history.forget(({ after }) => after.sketch?.id === id);
}

function finish(label, changes) {
  forgetStrokes();
  look({ sketch: null });
  if (changes) edit(label, changes);
}

function keep() {
  if (faultOf(sketch())) {
    refused = sketch().id;
    return show();
  }
  const { name, count, cost, value, moves, cells, colors, index } = sketch();
  const { pieces } = draft();
  const old = pieces[index];
  const kept = old && !colors && isSlid(lattice(), old.cells, cells) ? old.cells : cells;
  const supply = { count: countOf(range(count)), cost: costOf(cost), value: costOf(value), moves };
  const piece = { ...old, name: name.trim(), cells: kept, colors, ...supply };
  // Values count only under the goal Most, so a new one brings that goal with it.
  const goal = piece.value !== undefined && piece.value !== old?.value ? withGoal(draft(), "most") : {};
  if (!old) return finish(`drawing ${piece.name}`, { ...goal, pieces: [...pieces, piece] });
  const isSame = Object.keys(piece).every((key) => piece[key] === old[key]);
  finish(
    `the change to ${old.name}`,
    !isSame && { ...goal, ...withPieces({ ...draft(), ...goal }, (each) => (each === old ? piece : each)) },
  );
}

/** Undo brings back a drawing that was given up. To give that up again is no new step, so Undo can go on. */
function cancel() {
  const next = state.history.future.at(-1);
  const wasBroughtBack = next?.before.sketch === sketch() && !next.after.sketch;
  if (!sketch().isChanged || wasBroughtBack) return look({ sketch: null });
  forgetStrokes();
  step("Cancel", { sketch: null });
}

function show() {
  if (!sketch()) return dialog.open && dialog.close();
  const { id, index, moves } = sketch();
  painter.show(lattice(), sketch());
  for (const [key, showValue] of fields) showValue(sketch()[key] ?? "", id);
  if (isStale($("piece-moves"), sketch())) $("piece-moves").value = moves;
  say($("piece-title"), index === null ? "Draw a piece" : "Change a piece");
  say($("piece-fault"), refused === id ? faultOf(sketch()) : "");
  $("piece-remove").hidden = index === null;
  if (dialog.open) return;
  dialog.showModal();
  dialog.querySelector(".canvas").focus();
}

$("piece-moves").addEventListener("change", ({ target }) =>
  change("the change of moves", { moves: target.value }),
);
onClick($("piece-keep"), keep);
onClick($("piece-close"), cancel);
onClick($("piece-remove"), () => {
  const old = draft().pieces[sketch().index];
  finish(
    `removing ${old.name}`,
    withPieces(draft(), (piece) => (piece === old ? null : piece)),
  );
});
dialog.addEventListener("close", () => sketch() && !dialog.open && cancel()); // by Escape
dialog.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || event.target.matches("button")) return;
  event.preventDefault();
  keep();
});
onRefresh(show);
