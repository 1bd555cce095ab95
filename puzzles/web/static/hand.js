// The Lay by hand view: pieces go on and off the board, and the server says how many tilings remain.

import { ask } from "./api.js";
import { cellOf, Cursor, keyOf, kindOf } from "./cells.js";
import {
  $,
  allow,
  complain,
  grouped,
  note,
  onClick,
  picture,
  plural,
  prompt,
  refill,
  sentence,
} from "./dom.js";
import { tile } from "./pieces.js";
import { changed, lacking, lattice, on, range, source, state } from "./state.js";
import { pauseAfter, Task } from "./task.js";

const MOTIONS = { r: "turn", t: "tip", f: "flip" };

const checking = new Task($("checking"), (...fault) => note($("remaining"), ...fault));
let held = null; // {piece, poses, pose}
let pointed = null; // the key of the cell under the pointer or the cursor
let history = []; // earlier lists of laid pieces

const cursor = new Cursor($("table"), {
  onMove: point,
  onAct: act,
  describe: (key) => laidOn(key)?.piece ?? (held && !landing(key).fits ? "empty, no room" : "empty"),
});

const laidOn = (key) => state.draft.placed.find((laid) => laid.cells.some((cell) => keyOf(cell) === key));

const left = (piece) =>
  range(piece.count)[1] - state.draft.placed.filter((laid) => laid.piece === piece.name).length;

/** Where the held piece goes from this cell: centered on it if there is room, or else shifted until there is. */
function landing(key) {
  const { cells, placed } = state.draft;
  const open = new Set(cells.map(keyOf));
  for (const laid of placed) for (const cell of laid.cells) open.delete(keyOf(cell));
  const shape = held.pose.cells;
  const spread = (from) =>
    shape.reduce((sum, cell) => sum + Math.hypot(...cell.map((x, axis) => x - from[axis])), 0);
  const ways = shape
    .toSorted((a, b) => spread(a) - spread(b))
    .map((grip) => cellOf(key).map((place, axis) => place - grip[axis]))
    .filter((step) => kindOf(lattice(), step) === 0)
    .map((step) => shape.map((cell) => cell.map((place, axis) => place + step[axis])));
  const way = ways.find((cells) => cells.every((cell) => open.has(keyOf(cell))));
  return { cells: way ?? ways[0] ?? [], fits: Boolean(way) };
}

function point(key) {
  pointed = key;
  for (const polygon of $("table").querySelectorAll(".ghost")) polygon.removeAttribute("class");
  if (!key || !held || laidOn(key)) return;
  const { cells, fits } = landing(key);
  for (const cell of cells)
    cursor.polygon(keyOf(cell))?.setAttribute("class", fits ? "ghost" : "ghost blocked");
}

function act(key) {
  const { placed, pieces } = state.draft;
  const laid = laidOn(key);
  if (laid) {
    lay(placed.filter((other) => other !== laid));
    pickUp(
      pieces.find((piece) => piece.name === laid.piece),
      laid.cells,
    );
  } else if (held) {
    const { cells, fits } = landing(key);
    if (fits) lay([...placed, { piece: held.piece.name, cells }]);
    else point(key);
  }
}

function lay(placed) {
  history.push(state.draft.placed);
  state.draft.placed = placed;
  changed("placed");
}

/** Take a piece in the hand, lying as `cells` do. */
async function pickUp(piece, cells = piece.cells) {
  const { lattice: name, pieces } = state.draft;
  try {
    const { poses } = await ask("poses", {
      lattice: name,
      cells,
      moves: piece.moves,
      index: pieces.indexOf(piece),
    });
    if (pieces === state.draft?.pieces) held = { piece, poses, pose: poses[0] };
    showHand();
  } catch (error) {
    complain(error);
  }
}

function move(motion) {
  if (!(motion in (held?.pose.leads ?? {}))) return;
  held.pose = held.poses[held.pose.leads[motion]];
  showHand();
}

function showHand() {
  if (state.mode !== "hand") return;
  const { pieces, placed } = state.draft;
  if (held && !left(held.piece)) held = null;
  $("held").replaceChildren(...(held ? [picture(held.pose.picture)] : []));
  $("table").style.setProperty("--held", $("held").querySelector("path")?.getAttribute("fill") ?? "");
  for (const motion of Object.values(MOTIONS)) allow($(motion), motion in (held?.pose.leads ?? {}));
  $("tip").hidden = lattice().dimensions === 2;
  allow($("hint"), !lacking());
  allow($("undo"), history.length > 0);
  allow($("take-all"), placed.length > 0);
  refill($("tray"), pieces.map(trayTile));
  point(pointed);
}

function trayTile(piece, index) {
  const copies = left(piece);
  const button = tile(index, copies === Infinity ? "any" : String(copies || 1), async (event) => {
    if (!copies) return;
    await pickUp(piece);
    if (event.detail > 0) return;
    $("table").focus(); // by keyboard, the next step is on the board
    point(cursor.key);
  });
  button.ariaPressed = piece === held?.piece;
  allow(button, copies > 0);
  return button;
}

function refresh(kind) {
  checking.drop();
  if (state.mode !== "hand") return;
  showHand();
  note($("remaining"));
  if (lacking()) $("table").replaceChildren(prompt(lacking()));
  else checking.run("Counting", showTable, pauseAfter(kind));
}

async function showTable(ask) {
  $("table").replaceChildren(picture((await ask("view", { source: source() })).picture));
  cursor.show();
  point(pointed);
  const { count } = await ask("count", { source: source() });
  if (count === "0") return explain(ask);
  const { cells, pieces, placed } = state.draft;
  const isFull = placed.reduce((sum, laid) => sum + laid.cells.length, 0) === cells.length;
  if (isFull || pieces.every((piece) => !left(piece))) return note($("remaining"), "good", "Solved!");
  const many =
    count.length > 40 ? `A ${grouped(count.length)}-digit number of tilings` : plural(count, "tiling");
  note($("remaining"), "good", `${many} ${count === "1" ? "remains" : "remain"}`);
}

async function explain(ask) {
  const isBare = !state.draft.placed.length;
  note($("remaining"), "warning", "No tiling remains");
  const { proof, hints } = await ask("reason", { source: source() });
  note(
    $("remaining"),
    "warning",
    `No tiling remains${proof ? `. ${sentence(proof)}` : ""}`,
    ...(isBare ? hints : []),
  );
}

function hint() {
  checking.run("Looking for a hint", async (ask) => {
    const { solvable, placement } = await ask("hint", { source: source() });
    if (placement) lay([...state.draft.placed, placement]);
    else if (solvable) note($("remaining"), "good", "Solved!");
    else await explain(ask);
  });
}

$("table").addEventListener("pointerover", ({ target }) => point(target.dataset.cell));
$("table").addEventListener("pointerleave", () => point(null));
$("table").addEventListener("click", ({ target }) => {
  const key = target.dataset.cell;
  if (!key) return;
  cursor.show(key);
  act(key);
});
document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input:not([type=radio]), select, dialog *");
  if (state.mode === "hand" && !isTyping && !event.ctrlKey && !event.metaKey)
    move(MOTIONS[event.key.toLowerCase()]);
});
for (const motion of Object.values(MOTIONS)) onClick($(motion), () => move(motion));
onClick($("hint"), hint);
onClick($("take-all"), () => lay([]));
onClick($("undo"), () => {
  state.draft.placed = history.pop();
  changed("placed");
});
on("loaded board pieces", () => ([held, pointed, history] = [null, null, []]));
on("loaded board pieces placed mode", refresh);
on("thumbnails", showHand);
