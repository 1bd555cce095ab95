// The Solve view: a first solution at once, then the others, a random one, and the counts.

import { $, allow, element, grouped, note, onClick, picture, plural, prompt, sentence } from "./dom.js";
import { lacking, on, source, state } from "./state.js";
import { pauseAfter, Task } from "./task.js";

const BLINK = 300; // milliseconds: the empty board does not flash up before a quick first solution
const COUNTS = { "count-all": null, "count-rotation": "rotation", "count-symmetry": "symmetry" };

const finding = new Task($("finding"), (...fault) => {
  if ($("picture").classList.contains("stale")) setPicture();
  note($("verdict"), ...fault);
});
const counting = new Task($("counting"), (...fault) => note($("verdict"), ...fault));
let pages = []; // the solutions fetched so far
let page = -1; // the one on show, or the last before a random one
let isRandom = false;
let total = null; // the number of solutions, once it is known
let blink;

const noun = () => ({ matrix: "solution", holes: "best filling" })[state.file?.kind] ?? "tiling";

function restart(kind) {
  clearTimeout(blink);
  finding.drop();
  counting.drop();
  [pages, page, isRandom, total, state.picture] = [[], -1, false, null, null];
  for (const id of Object.keys(COUNTS)) showCount(id, null);
  note($("verdict"));
  showPaging();
  $("picture").classList.add("stale");
  if (lacking()) setPicture(prompt(lacking()));
  else if (state.mode === "solve") finding.run("Searching", findFirst, pauseAfter(kind));
}

async function findFirst(ask) {
  const { picture: board } = await ask("view", { source: source() });
  blink = setTimeout(() => (board ? setPicture(picture(board)) : setPicture()), BLINK);
  await fetchPage(ask, 0);
}

function setPicture(...content) {
  clearTimeout(blink);
  $("picture").classList.remove("stale");
  $("picture").replaceChildren(...content);
}

function turnTo(index) {
  if (!pages[index]) return finding.run("Searching", (ask) => fetchPage(ask, index));
  finding.drop();
  [page, isRandom] = [index, false];
  show(pages[index]);
}

async function fetchPage(ask, index) {
  const { solution } = await ask("solution", { source: source(), index, first: pages[0]?.key });
  if (!solution) return index ? setTotal(index) : explain(ask);
  [pages[index], page, isRandom] = [solution, index, false];
  show(solution);
}

function drawRandom() {
  finding.run("Drawing at random", async (ask) => {
    const { solution } = await ask("random", { source: source() });
    if (!solution) return explain(ask);
    isRandom = true;
    show(solution);
  });
}

async function explain(ask) {
  for (const id of Object.keys(COUNTS)) showCount(id, 0);
  setTotal(0);
  const verdict = `There is no ${noun()}`;
  note($("verdict"), "warning", verdict);
  const { proof, hints } = await ask("reason", { source: source() });
  note(
    $("verdict"),
    "warning",
    `${verdict}. ${sentence(proof ?? "a complete search found none")}`,
    ...hints,
    ...laidByHand(),
  );
}

function laidByHand() {
  const laid = state.draft?.placed.length;
  return laid ? [`With ${plural(laid, "piece")} laid by hand`] : [];
}

function show(solution) {
  state.picture = solution.picture;
  setPicture(solution.picture ? picture(solution.picture) : element("pre", { tabIndex: 0 }, solution.text));
  const isBest = state.draft?.goal === "most" || state.file?.kind === "holes";
  const covered = isBest ? [`The most that can be covered is ${plural(solution.cells, "cell")}`] : [];
  note($("verdict"), "", ...covered, ...laidByHand());
  showPaging();
}

function showPaging() {
  const name = noun()[0].toUpperCase() + noun().slice(1);
  const among = total !== null && total < 1e9 ? ` of ${grouped(total)}` : "";
  $("page").value = isRandom ? `A random ${noun()}` : page < 0 ? "" : `${name} ${grouped(page + 1)}${among}`;
  allow($("previous"), page > 0 || (isRandom && page === 0));
  allow($("next"), !lacking() && page + 1 !== total);
  allow($("random"), !lacking() && total !== 0);
}

function setTotal(count) {
  total = Number(count);
  showCount("count-all", count);
  showPaging();
}

function showCount(id, count) {
  const [button, output] = $(id).parentNode.children;
  const hadFocus = document.activeElement === button;
  output.value = count === null ? "" : grouped(count);
  Object.assign(output, { className: output.value.length > 14 ? "long" : "", tabIndex: -1 });
  button.hidden = count !== null;
  button.parentNode.hidden = Boolean(COUNTS[id] && state.file && state.file.kind !== "packing");
  allow(button, !lacking());
  if (hadFocus && button.hidden) output.focus();
}

for (const [id, upTo] of Object.entries(COUNTS)) {
  $(id).ariaLabel = `Count ${$(id).parentNode.lastChild.textContent}`;
  onClick($(id), () =>
    counting.run("Counting", async (ask) => {
      if ($("verdict").textContent.startsWith("Cancelled")) note($("verdict"));
      const { count } = await ask("count", { source: source(), upTo });
      if (upTo) showCount(id, count);
      else setTotal(count);
    }),
  );
}
onClick($("previous"), () => turnTo(isRandom ? page : page - 1));
onClick($("next"), () => turnTo(page + 1));
onClick($("random"), drawRandom);
onClick($("enlarge"), () => ($("enlarge").ariaPressed = $("picture").classList.toggle("enlarged")));
on("loaded board pieces placed mode", restart);
