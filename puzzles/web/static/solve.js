// The Solve view: a first solution at once, then the others, or a random one.

import { answers, refusalOf, survey } from "./answers.js";
import { Cursor, onTap, polygonsIn, writeOn } from "./cells.js";
import { knownCount } from "./counts.js";
import {
  $,
  allow,
  button,
  capitalized,
  element,
  grouped,
  isStale,
  note,
  offer,
  onClick,
  picture,
  plural,
  prompt,
  say,
} from "./dom.js";
import { labelsOf, toggleOpen } from "./labels.js";
import { keysOf } from "./lattice.js";
import { drawReason, reason, reasonLines } from "./reasons.js";
import { showSolid, takeApart } from "./solid.js";
import { draft, lacking, mode, onRefresh, refresh, subject } from "./state.js";
import { mayVary } from "./supply.js";

const box = $("picture");
const noun = () => ({ matrix: "solution", holes: "best filling" })[subject().kind] ?? "tiling";
let picturedLabels = null; // a picture that is out of date can still be clicked, if it has the same
const cursor = new Cursor(box, {
  onAct: (key) => draft() && labelsOf(draft()).has(key) && toggleOpen(key),
  describe: (key) => labelsOf(subject()).get(key) ?? "no label",
});

/** The solution on show: null if there is none at all, and undefined until that is known. */
export function solutionOnShow() {
  const { place, known } = answers();
  return place.picked?.solution ?? known.get(`page ${place.page}`);
}

/** Fetch a page if need be, and go there. A page after the last tells how many there are. */
function turnTo(page) {
  const version = answers();
  const { known } = version;
  const request = { index: page, first: known.get("page 0")?.key };
  const keepsBest = page === 0 && known.get("survey")?.goal === "most";
  const fetched = (ask) =>
    known.get(`page ${page}`)
      ? { solution: known.get(`page ${page}`) }
      : ask("solution", request, { keepsBest });
  version.run("finding", "Searching", fetched, ({ solution, stopped }) => {
    if (stopped)
      return pick(version, { solution, stopped }, "", `It covers ${plural(solution.cells, "cell")}`);
    known.set(`page ${page}`, solution);
    if (solution) version.place = { page, picked: null };
    else known.set("count all", `${page}`);
  });
}

/** Show a solution that is on no page. That of a search which was stopped never passes for the best. */
function pick(version, { solution, stopped }, caption, remark) {
  const warning = `The search was stopped, so there may be a better one${remark ? `. ${remark}` : ""}`;
  const words = stopped
    ? { caption: "The best so far", remark: warning, tone: "warning" }
    : { caption, remark };
  version.place = { ...version.place, picked: { solution, ...words } };
}

/** Ask for a special solution. `describe` gives its caption and a remark, and `none` acts if there is none. */
function seek(action, doing, describe, none) {
  const version = answers();
  const work = (ask) => ask(action, {}, { keepsBest: action === "cheapest" || action === "highest-level" });
  version.run("finding", doing, work, (found) => {
    if (found.solution) pick(version, found, ...describe(found));
    else if (none) none(version);
    else version.known.set("page 0", null).set("count all", "0");
  });
}

const hasCosts = () => !draft() || draft().pieces.some((piece) => piece.cost !== undefined);

function seekCheapest() {
  const describe = ({ cost, solution }) =>
    hasCosts()
      ? ["The cheapest", `It costs ${Number(cost.toPrecision(15))}`]
      : ["The fewest pieces", `It has ${plural(solution.pieces, "piece")}`];
  seek("cheapest", "Seeking the cheapest", describe);
}

/** Ask for an assembly that comes apart, and show its steps. */
function seekSeparable(action, doing, caption) {
  const describe = ({ solution }) => {
    takeApart(solution);
    return [caption];
  };
  const none = (version) => version.known.set("none comes apart", true);
  seek(action, doing, describe, none);
}

const otherAssembly = element(
  "p",
  {},
  button("Show one that does", () =>
    seekSeparable("separable", "Seeking one that comes apart", "One that comes apart"),
  ),
);

function show() {
  if (mode() !== "solve") return;
  const { running, notices } = answers();
  const board = lacking() ? undefined : survey();
  const solution = solutionOnShow();
  if (board && solution === undefined && !running.has("finding") && !notices.has("finding")) turnTo(0);
  const why = solution === null ? reason() : undefined;
  showPaging(solution, board);
  // For a moment the last picture stays, paled, so that the empty board does not flash up at every edit.
  const isWaiting =
    solution === undefined && ["survey", "finding"].some((name) => running.get(name)?.isSlow === false);
  for (const part of [box, $("solid")]) part.classList.toggle("stale", isWaiting);
  if (isWaiting) {
    allow($("take-apart"), false);
    return note($("verdict"));
  }
  showPicture(solution, board);
  drawReason(box.querySelector("svg"), why);
  const apart = showSolid(solution, board?.slides, otherAssembly);
  if (solution === null) note($("verdict"), "warning", ...reasonLines(`There is no ${noun()}`, why));
  else {
    const { remark, tone = "" } = answers().place.picked ?? {};
    note($("verdict"), tone, ...(remark ? [remark] : solution ? coverage(solution, board) : []), ...apart);
  }
}

function showPicture(solution, board) {
  const svg = solution ? solution.picture : board?.picture;
  picturedLabels = draft()?.labels;
  if (!isStale(box, lacking(), svg, solution?.text)) return;
  const text = solution?.text && element("pre", { tabIndex: 0 }, solution.text);
  box.replaceChildren(lacking() ? prompt(lacking()) : svg ? picture(svg) : (text ?? ""));
  const labels = draft() ? labelsOf(draft()) : new Map();
  box.classList.toggle("labelled", labels.size > 0);
  if (!labels.size) return box.removeAttribute("tabindex");
  box.tabIndex = 0;
  const covered = keysOf((solution?.placements ?? draft().placed).flatMap((laid) => laid.cells));
  for (const polygon of polygonsIn(box)) {
    const key = polygon.dataset.cell;
    if (labels.has(key) && covered.has(key)) writeOn(polygon, labels.get(key), "covered", 0.82);
  }
  cursor.show();
}

function coverage({ cells, value }, { goal, laid } = {}) {
  if (goal !== "most" && subject().kind !== "holes") return [];
  if (value !== undefined) return [`${laid ? "With what is laid, the" : "The"} greatest worth is ${value}`];
  return [`${laid ? "With what is laid, the" : "The"} most that can be covered is ${plural(cells, "cell")}`];
}

function showPaging(solution, board) {
  const { page, picked } = answers().place;
  const total = Number(knownCount("all"));
  const among = total < 1e9 ? ` of ${grouped(total)}` : "";
  say($("page"), picked?.caption ?? (solution ? `${capitalized(noun())} ${grouped(page + 1)}${among}` : ""));
  const isOpen = !lacking() && solution !== null;
  allow($("previous"), Boolean(solution) && (page > 0 || Boolean(picked)));
  allow($("next"), isOpen && (!solution || page + 1 !== total));
  offer($("random"), refusalOf("sample"), isOpen);
  offer($("cheapest"), refusalOf("cheapest"), isOpen);
  allow($("highest"), isOpen);
  const hasChoice = draft()?.pieces.some(mayVary);
  $("cheapest").hidden = !(draft() ? hasChoice : subject().kind === "packing");
  say($("cheapest"), hasCosts() ? "Cheapest" : "Fewest pieces");
  if (board || lacking()) $("highest").hidden = !board?.slides;
}

function step(by) {
  const { place, known } = answers();
  turnTo(!known.has("page 0") ? 0 : place.picked && by < 0 ? place.page : place.page + by);
  refresh();
}

onClick($("previous"), () => step(-1));
onClick($("next"), () => step(1));
onClick($("random"), () => seek("random", "Drawing at random", () => [`A random ${noun()}`]));
onClick($("cheapest"), seekCheapest);
onClick($("highest"), () =>
  seekSeparable("highest-level", "Taking every assembly apart", "The highest level"),
);
onTap(box, (key) => {
  if (!picturedLabels || picturedLabels !== draft()?.labels || !labelsOf(draft()).has(key)) return;
  cursor.show(key);
  toggleOpen(key);
});
onRefresh(show);
