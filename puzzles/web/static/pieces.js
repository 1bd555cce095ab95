// The pieces' card: sets, drawn pieces, their counts and moves, and the goal.

import { ask } from "./api.js";
import { $, complain, element, onChoice, onClick, picture, refill } from "./dom.js";
import { Painter } from "./painter.js";
import { changed, lattice, on, range, state } from "./state.js";

const MOVES = { free: "Turn and mirror", "one-sided": "Turn only", fixed: "As drawn" };
const COUNT_ADVICE = "A count is a number, a range such as 0..3, or any.";
const CANVAS = { square: [1, 5, 7], hex: [1, 5, 6], triangle: [1, 4, 11], cube: [3, 4, 4] };

const painter = new Painter($("piece-shape"), "piece");
let editing = null; // the piece in the dialog; null for a new one

/** A button that shows the draft's `index`th piece. */
export function tile(index, count, onclick) {
  const { name } = state.draft.pieces[index];
  const text = { 1: name, any: `${name} (any)` }[count] ?? `${name} (×${count})`;
  const thumb = element("div", { className: "thumb", ariaHidden: "true" });
  if (state.thumbnails[index]) thumb.append(picture(state.thumbnails[index]));
  return element("button", { onclick, title: text }, thumb, element("span", {}, text));
}

/** The value that all pieces have for `key`, or "" if they differ. */
function shared(key) {
  const values = new Set(state.draft.pieces.map((piece) => piece[key]));
  return values.size === 1 ? [...values][0] : "";
}

const usualMoves = () => shared("moves") || lattice().moves;

/** Make these the pieces. Those that were changed or removed come off the board. */
function setPieces(pieces) {
  const { draft, catalog } = state;
  if (pieces.length > catalog.mostPieces)
    return complain(new Error(`the editor holds ${catalog.mostPieces} different pieces`));
  const same = new Set(pieces.filter((piece) => draft.pieces.includes(piece)).map((piece) => piece.name));
  Object.assign(draft, { pieces, placed: draft.placed.filter((laid) => same.has(laid.piece)) });
  changed("pieces");
}

function freeName(wishes, pieces = state.draft.pieces) {
  const isFree = (name) => pieces.every((piece) => piece.name !== name);
  for (let round = 1; ; round++) {
    const name = wishes.map((wish) => (round > 1 ? `${wish}${round}` : wish)).find(isFree);
    if (name) return name;
  }
}

async function addSet(set) {
  const { draft } = state;
  const members = (await ask("set", { lattice: draft.lattice, set, moves: usualMoves() })).pieces;
  if (draft !== state.draft) return;
  const pieces = [...draft.pieces];
  for (const member of members)
    pieces.push({ ...member, name: freeName([member.name, `${set}.${member.name}`], pieces) });
  setPieces(pieces);
}

function edit(piece) {
  editing = piece;
  painter.set(lattice(), piece?.cells ?? [], [], CANVAS[state.draft.lattice]);
  $("piece-title").textContent = piece ? "Change a piece" : "Draw a piece";
  $("piece-name").value = piece?.name ?? freeName([..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"]);
  $("piece-count").value = piece?.count ?? "1";
  $("piece-moves").value = piece?.moves ?? usualMoves();
  $("piece-remove").hidden = !piece;
  $("piece-fault").textContent = "";
  $("piece-dialog").showModal();
}

function faultOf({ name, cells, count }) {
  if (!cells.length) return "Paint at least one cell.";
  if (!name) return "Give the piece a name.";
  if (state.draft.pieces.some((piece) => piece !== editing && piece.name === name))
    return "Another piece has that name.";
  return range(count) ? "" : COUNT_ADVICE;
}

function keep() {
  const [name, count, moves] = ["name", "count", "moves"].map((key) => $(`piece-${key}`).value.trim());
  const piece = { name, cells: painter.cells(), count, moves };
  $("piece-fault").textContent = faultOf(piece);
  if ($("piece-fault").textContent) return;
  $("piece-dialog").close();
  const { pieces } = state.draft;
  setPieces(editing ? pieces.with(pieces.indexOf(editing), piece) : [...pieces, piece]);
}

function showPieces() {
  const tiles = state.draft.pieces.map((piece, index) => tile(index, piece.count, () => edit(piece)));
  const help = tiles.length ? "Choose a piece to change or remove it." : "None yet.";
  refill($("pieces"), [...tiles, element("p", { className: "help" }, help)]);
}

async function fetchThumbnails() {
  const { lattice: name, pieces } = state.draft;
  const { pictures } = await ask("thumbnails", { lattice: name, shapes: pieces.map((piece) => piece.cells) });
  if (pieces !== state.draft?.pieces) return;
  state.thumbnails = pictures;
  changed("thumbnails");
}

for (const select of document.querySelectorAll("select.moves")) {
  select.append(...Object.entries(MOVES).map(([value, text]) => new Option(text, value)));
}
$("moves").append(element("option", { value: "", hidden: true }, "Mixed"));

onClick($("draw"), () => edit(null));
onClick($("remove-all"), () => setPieces([]));
onClick($("piece-keep"), keep);
onClick($("piece-close"), () => $("piece-dialog").close());
onClick($("piece-remove"), () => {
  $("piece-dialog").close();
  setPieces(state.draft.pieces.filter((piece) => piece !== editing));
});
onChoice($("add-set"), (set) => addSet(set).catch(complain));
$("count").addEventListener("input", ({ target }) =>
  target.setCustomValidity(range(target.value) ? "" : COUNT_ADVICE),
);
for (const key of ["count", "moves"]) {
  $(key).addEventListener("change", ({ target }) => {
    if (target.reportValidity())
      setPieces(state.draft.pieces.map((piece) => ({ ...piece, [key]: target.value.trim() })));
  });
}
$("goal").addEventListener("change", ({ target }) => {
  state.draft.goal = target.value;
  changed("pieces");
});

on("loaded", () => {
  if (!state.draft) return;
  $("add-set").replaceChildren(new Option("Add a set…", ""), ...lattice().sets.map((set) => new Option(set)));
});
on("loaded pieces", () => {
  if (!state.draft) return;
  for (const key of ["count", "moves"]) $(key).value = shared(key);
  $("count").setCustomValidity("");
  $("goal").value = state.draft.goal;
  $("supply").hidden = !state.draft.pieces.length;
  showPieces();
  fetchThumbnails().catch(complain);
});
on("thumbnails", showPieces);
