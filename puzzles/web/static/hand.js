// The Lay by hand view: pieces go on and off the board, each move a step of the history.

import { answers, survey } from "./answers.js";
import { Cursor, onTap } from "./cells.js";
import { $, allow, isStale, note, onClick, picture, prompt } from "./dom.js";
import { followDrags } from "./dragging.js";
import { landing } from "./landing.js";
import { isSlid, keyOf } from "./lattice.js";
import { drawReason } from "./reasons.js";
import { standing } from "./standing.js";
import { draft, edit, lacking, lattice, mode, onRefresh, refresh } from "./state.js";
import { entryOf, range } from "./supply.js";
import { chores } from "./tasks.js";
import { showTiles } from "./tiles.js";

const MOTIONS = { r: "turn", t: "tip", f: "flip", o: "other" };

const table = $("table");
let held = null; // {piece, poses, pose}; until the poses have come, {piece, waiting}
let pointed = null; // the key of the cell under the pointer or the cursor
let refusal = null; // {text, puzzle, pose}: why the last click did nothing, for as long as those stay
let hints = { version: null, wanted: 0 }; // clicks on Hint that are still to be served, from that version on

const cursor = new Cursor(table, {
  onMove: point,
  onAct: act,
  describe: (key) => laidOn(key)?.piece ?? (held?.pose && !landingAt(key).fits ? "empty, no room" : "empty"),
});

const laidOn = (key) => draft().placed.find((laid) => laid.cells.some((cell) => keyOf(cell) === key));

const left = (piece) =>
  range(piece.count)[1] - draft().placed.filter((laid) => laid.piece === piece.name).length;

const landingAt = (key) => landing(lattice(), draft(), held.pose, key);

function point(key) {
  pointed = key;
  for (const polygon of table.querySelectorAll(".ghost")) polygon.classList.remove("ghost", "blocked");
  if (!key || !held?.pose || laidOn(key)) return;
  const { laid, fits } = landingAt(key);
  for (const cell of laid.cells)
    cursor.polygon(keyOf(cell))?.classList.add("ghost", ...(fits ? [] : ["blocked"]));
}

function refuse(text) {
  refusal = { text, puzzle: draft(), pose: held?.pose };
  refresh();
}

function act(key) {
  const { placed, pieces, card } = draft();
  const laid = laidOn(key);
  if (held && !held.pose) held.waiting.push(() => act(key));
  else if (laid && placed.indexOf(laid) < card?.laid) refuse(`The card's ${laid.piece} stays where it is`);
  else if (laid) {
    edit(`taking ${laid.piece} back`, { placed: placed.filter((other) => other !== laid) });
    pickUp(
      pieces.findIndex((piece) => piece.name === laid.piece),
      laid,
    );
  } else if (held) lay(key);
  else refuse("Pick a piece first");
}

function lay(key) {
  if (held && !held.pose) return held.waiting.push(() => lay(key));
  if (!held) return;
  const { name } = held.piece;
  const { laid, fits } = landingAt(key);
  const isTwice = draft().placed.some(
    (other) => other.piece === name && `${other.cells}` === `${laid.cells}`,
  );
  if (fits && !isTwice)
    return edit(`laying ${name}`, { placed: [...draft().placed, { piece: name, ...laid }] });
  pointed = key;
  refuse(`The piece ${name} does not fit there. Turn it, or try another place`);
}

/** Take a piece in the hand, lying as it was laid. What is done before its poses have come waits for them. */
function pickUp(index, { cells = [], colors = [] } = {}) {
  const piece = draft().pieces[index];
  const request = { lattice: draft().lattice, pieces: draft().pieces.map(entryOf), index };
  const taken = (held = { piece, waiting: [] });
  const hold = ({ poses }) => {
    if (held !== taken) return;
    Object.assign(held, {
      poses,
      pose:
        poses.find((pose) => isSlid(lattice(), pose.cells, cells) && `${pose.colors}` === `${colors}`) ??
        poses[0],
    });
    for (const action of taken.waiting) action();
  };
  chores.run("poses", "Picking up the piece", (ask) => ask("poses", request), hold);
  refresh();
}

function move(motion) {
  if (held && !held.pose) held.waiting.push(() => move(motion));
  if (!(motion in (held?.pose?.leads ?? {}))) return;
  held.pose = held.poses[held.pose.leads[motion]];
  refresh();
}

function choose(index, event) {
  pickUp(index);
  if (event.detail > 0) return;
  table.focus(); // by keyboard, the next step is on the board
  point(cursor.key);
}

/** Lay one piece, and then as many more as there were clicks meanwhile. Any other edit calls them off. */
function hint() {
  const version = answers();
  if (hints.version === version && version.running.has("hint")) return hints.wanted++;
  hints = { version, wanted: 0 };
  const work = (ask) => askForHint(version, ask);
  version.run("hint", "Looking for a hint", work, (found) => {
    const { wanted } = hints;
    version.known.set("hint", found);
    if (!found.placement) return;
    edit("the hint", { placed: [...draft().placed, found.placement] });
    for (let click = 0; click < wanted; click++) hint();
  });
}

/** A hint leads to a tiling. Under the goal Most, the best from here may fall short of one. */
async function askForHint(version, ask) {
  const { solved, breach, best, reach } = version.known.get("standing") ?? (await ask("standing"));
  return solved || breach || reach < best ? {} : await ask("hint");
}

function showHand() {
  const { pieces, placed } = draft();
  const isLost = held && !held.pose && !chores.running.has("poses");
  if (held && (isLost || !pieces.includes(held.piece) || !left(held.piece))) held = null;
  if (isStale($("held"), held?.pose)) {
    for (const id of ["held", "dragged"]) $(id).replaceChildren(held?.pose ? picture(held.pose.picture) : "");
    table.style.setProperty(
      "--held",
      $("held").querySelector(":is(path, circle)[fill]")?.getAttribute("fill") ?? "",
    );
  }
  for (const motion of Object.values(MOTIONS))
    allow($(motion), Boolean(held) && (!held.pose || motion in held.pose.leads));
  $("tip").hidden = lattice().dimensions === 2;
  $("other").hidden = !lattice().balls;
  allow($("take-all"), placed.length > (draft().card?.laid ?? 0));
  if (refusal?.puzzle !== draft() || refusal.pose !== held?.pose) refusal = null;
  note($("refusal"), "warning", ...(refusal ? [refusal.text] : []));
  const copies = (piece) => (left(piece) === Infinity ? "any" : `${left(piece) || 1}`);
  showTiles($("tray"), copies, choose).forEach((tile, index) => {
    tile.ariaPressed = pieces[index] === held?.piece;
    allow(tile, left(pieces[index]) > 0);
  });
}

function show() {
  if (mode() !== "hand") return;
  showHand();
  const board = lacking() ? undefined : survey();
  const isWaiting = answers().running.has("survey");
  table.classList.toggle("stale", isWaiting);
  if (!isWaiting && isStale(table, lacking(), board)) {
    table.replaceChildren(board ? picture(board.picture) : prompt(lacking() ?? ""));
    cursor.show();
  }
  const { tone, lines, why, isOver } = board ? standing() : { lines: [] };
  note($("remaining"), tone, ...lines);
  drawReason(table.querySelector("svg"), why);
  allow($("hint"), !lacking() && !isOver);
  point(pointed);
}

onTap(table, (key) => {
  cursor.show(key);
  act(key);
});
followDrags($("tray"), {
  onStart: (index) => draft().pieces[index] === held?.piece || pickUp(index), // which keeps it as it was turned
  onMove: point,
  onDrop: lay,
});
table.addEventListener("pointerover", ({ target }) => point(target.dataset.cell));
// A finger leaves as it lifts, and the piece that did not fit should stay in sight.
table.addEventListener(
  "pointerleave",
  ({ pointerType }) => (pointerType === "mouse" || !refusal) && point(null),
);
document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches(
    "input:not([type=radio], [type=checkbox]), textarea, select, dialog *",
  );
  const motion = MOTIONS[event.key.toLowerCase()];
  if (motion && mode() === "hand" && !isTyping && !event.ctrlKey && !event.metaKey) move(motion);
});
for (const motion of Object.values(MOTIONS)) onClick($(motion), () => move(motion));
onClick($("hint"), hint);
onClick($("take-all"), () =>
  edit("taking all off", { placed: draft().placed.slice(0, draft().card?.laid ?? 0) }),
);
onRefresh(show);
