// Why there is no tiling, in the page's own words and on its own picture.

import { answers } from "./answers.js";
import { polygonsIn } from "./cells.js";
import { button, element, isStale, sentence } from "./dom.js";
import { labelsToOpen } from "./labels.js";
import { keysOf } from "./lattice.js";
import { withCells } from "./shapes.js";
import { draft, edit } from "./state.js";
import { areaRange, cellsToCover, freedom, MOVES, withPieces } from "./supply.js";

const slipLines = new WeakMap();

/** {proof, marked, dark, slips}, once it is known. With pieces laid, they are the likely slip. */
export function reason() {
  const slips = !draft()?.placed.length;
  return answers().need("why", "Looking for the reason", (ask) => ask("why", { slips }));
}

export const reasonText = (verdict, why) =>
  `${verdict}. ${sentence(why.proof ?? "a complete search found none")}`;

/** The lines of a note that begins with `verdict`. */
export function reasonLines(verdict, why) {
  if (!why) return [verdict];
  if (!slipLines.has(why)) slipLines.set(why, [...shortage(), ...(why.slips ?? []).map(slipLine)]);
  return [reasonText(verdict, why), ...slipLines.get(why)];
}

/** Pieces that are too few were often meant without limit, whether or not there is a tiling then. */
function shortage() {
  if (!draft() || areaRange(draft())[1] >= cellsToCover(draft())) return [];
  if (labelsToOpen(draft())) return ["Click one label of each group, to leave its cell open"];
  const offer = "Set the count to any";
  const mend = () =>
    edit(
      `“${offer}”`,
      withPieces(draft(), (piece) => ({ ...piece, count: "any" })),
    );
  return [element("p", {}, "The pieces are too few. ", button(offer, mend))];
}

function slipLine(slip) {
  const [text, offer, changes] = mending(slip);
  const mend = button(offer, () => edit(`“${offer}”`, changes(draft())));
  return element("p", {}, `There is one ${text}. `, draft() ? mend : "");
}

function mending({ goal, moves, cells }) {
  if (goal) return ["if cells may stay empty", "Set the goal to Fit", () => ({ goal })];
  if (cells) {
    const swap = (puzzle) => withCells(puzzle, { cells });
    return ["if the painted and the empty cells change places", "Swap them", swap];
  }
  const freed = (piece) => (freedom(piece.moves) < freedom(moves) ? { ...piece, moves } : piece);
  const how = moves === "free" ? "mirrored" : "turned";
  return [
    `if the pieces may be ${how}`,
    `Set the moves to ${MOVES[moves]}`,
    (puzzle) => withPieces(puzzle, freed),
  ];
}

/** Mark the cells of which a proof speaks, or draw its coloring, on the picture of a board. */
export function drawReason(svg, why) {
  if (!svg || !isStale(svg, why)) return;
  const [marked, dark] = [keysOf(why?.marked ?? []), keysOf(why?.dark ?? [])];
  for (const polygon of polygonsIn(svg)) {
    polygon.classList.toggle("marked", marked.has(polygon.dataset.cell));
    polygon.classList.toggle("dark", dark.has(polygon.dataset.cell));
  }
}
