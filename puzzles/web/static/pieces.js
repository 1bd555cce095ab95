// The pieces' card: sets, and the count and the moves of all pieces at once.

import { $, element, isStale, note, onChoice, onClick, plural, say, typed } from "./dom.js";
import { sketchPiece } from "./sketch.js";
import { draft, edit, lattice, onRefresh, refresh, state } from "./state.js";
import {
  COUNT_ADVICE,
  countOf,
  entryOf,
  freeName,
  MOST_COPIES,
  MOVES,
  pieceOf,
  range,
  withPieces,
} from "./supply.js";
import { chores } from "./tasks.js";
import { showTiles } from "./tiles.js";

let remarks = { pieces: null, lines: [] }; // on the last set added, for as long as those are the pieces
let typing = { gesture: null, from: null }; // a count is typed through others: 12 through 1

/** The value that all pieces have for `key`, or "" if they differ. */
function shared(key) {
  const values = new Set(draft().pieces.map((piece) => piece[key]));
  return values.size === 1 ? [...values][0] : "";
}

function addSet(set) {
  const { id, lattice: name } = draft();
  const askUntilCurrent = async (ask) => {
    while (draft()?.id === id) {
      const { pieces } = draft();
      const { members } = await ask("additions", { lattice: name, set, pieces: pieces.map(entryOf) });
      if (pieces === draft()?.pieces) return members;
    }
    return null;
  };
  chores.run(`set ${set}`, `Adding the ${set}`, askUntilCurrent, (members) => members && add(set, members));
}

const oneMore = (copies) => (copies === MOST_COPIES ? copies : copies + 1);

/** A member that is there already gets one more copy: as a piece of its own, it would multiply every count. */
function add(set, members) {
  const before = draft().pieces;
  const pieces = [...before];
  for (const { piece, twin } of members) {
    if (twin === null)
      pieces.push({ ...pieceOf(piece), name: freeName([piece.name, `${set}.${piece.name}`], pieces) });
    else pieces[twin] = { ...pieces[twin], count: countOf(range(pieces[twin].count).map(oneMore)) };
  }
  const { mostPieces } = state.catalog;
  if (pieces.length > mostPieces) throw new Error(`the editor holds ${mostPieces} different pieces`);
  remarks = { pieces, lines: remarksOn(set, members, before) };
  edit(`adding the ${set}`, { pieces });
}

function remarksOn(set, members, before) {
  const added = members.filter(({ twin }) => twin === null);
  const [twins, alike] = [members.length - added.length, added.filter((each) => each.resembles).length];
  const moves = added[0]?.piece.moves;
  return [
    twins &&
      `${plural(twins, "piece")} of the ${set} ${twins > 1 ? "were" : "was"} here already, and got one more copy`,
    alike &&
      `Tilings tell ${plural(alike, "added piece")} from earlier ones of the same shape, which move otherwise`,
    moves &&
      before.some((piece) => piece.moves !== moves) &&
      `The added pieces have the moves “${MOVES[moves]}”`,
  ].filter(Boolean);
}

const showCount = typed($("count"), (text, gesture) => {
  if (typing.gesture !== gesture || typing.to !== draft()) typing = { gesture, from: draft() };
  const counted = (piece) => ({ ...piece, count: countOf(range(text)) });
  if (range(text)) edit("the change of counts", withPieces(typing.from, counted), gesture);
  else state.history.retract(gesture); // 3..1 was 3 and 3.. on its way
  typing.to = draft();
  refresh();
});

function showRemarks() {
  const text = $("count").value;
  const isWrong = text.trim() !== "" && !range(text);
  $("count").ariaInvalid = isWrong;
  if (isWrong) note($("pieces-note"), "bad", COUNT_ADVICE);
  else note($("pieces-note"), "warning", ...(remarks.pieces === draft().pieces ? remarks.lines : []));
}

for (const select of document.querySelectorAll("select.moves"))
  select.append(...Object.entries(MOVES).map(([value, text]) => new Option(text, value)));
$("moves").append(element("option", { value: "", hidden: true }, "Mixed"));
$("moves").addEventListener("change", ({ target }) => {
  const changes = withPieces(draft(), (piece) => ({ ...piece, moves: target.value }));
  edit("the change of moves", changes);
});
$("count").addEventListener(
  "change",
  ({ target }) => (target.value = target.value.trim() || shared("count")),
);
onClick($("draw"), () => sketchPiece(null));
onClick($("remove-all"), () => edit("Remove all", { pieces: [], placed: [] }));
onChoice($("add-set"), addSet);

onRefresh(() => {
  if (!draft()) return;
  const { pieces } = draft();
  if (isStale($("add-set"), lattice()))
    $("add-set").replaceChildren(
      new Option("Add a set…", ""),
      ...lattice().sets.map((set) => new Option(set)),
    );
  showTiles($("pieces"), (piece) => piece.count, sketchPiece);
  say($("pieces-help"), pieces.length ? "Choose a piece to change or remove it." : "None yet.");
  $("supply").hidden = !pieces.length;
  showCount(shared("count"), pieces);
  if (isStale($("moves"), pieces)) $("moves").value = shared("moves");
  showRemarks();
});
