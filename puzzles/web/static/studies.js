// Questions whose answer is more than a tiling or a count. One is open at a time, in a card above the editor,
// and it stays for as long as the puzzle is one of those that it is about.
//
// A study has a `title(base)`, what it is `doing`, and:
//   base(puzzle, options)              the puzzle that it asks about
//   work(ask, base, options)           its result; what the server has so far is drawn meanwhile
//   draw(result, base, choose, again)  `choose` is an `edit` that keeps it open; `again(options)` starts anew
// It may have its usual `options(puzzle)`, and the `changes(result, options)` that each result makes to the
// puzzle. It may say that it `isWide`, or `leavesOutLaid` pieces. One with a button has `isOffered(puzzle)`, its
// `verb` in offers.py, and may have the text of that `button(puzzle)`.

import { questionOf, refusalOf } from "./answers.js";
import { challenges } from "./challenges.js";
import { dates } from "./dates.js";
import { $, element, isStale, offer, onClick, refill, say } from "./dom.js";
import { sets } from "./sets.js";
import { compare, trace } from "./showing.js";
import { edit, lacking, onRefresh, refresh, subject } from "./state.js";
import { chores } from "./tasks.js";

const STUDIES = { challenges, dates, sets, trace, compare };

let open = null; // {study, options, base, keys, result, adopted}

function keyFor({ study, options }, puzzle) {
  if (puzzle.source) return `${puzzle.id} ${puzzle.separable}`;
  return JSON.stringify(questionOf(study.base(puzzle, options)));
}

export function begin(study, options = study.options?.(subject())) {
  const base = study.base(subject(), options);
  const opened = (open = { study, options, base, keys: new Set([keyFor({ study, options }, subject())]) });
  const asking = (ask) => (action, more, how) => ask(action, { ...questionOf(base), ...more }, how);
  const work = (ask) => study.work(asking(ask), base, options);
  chores.run("study", study.doing, work, (result) => (opened.result = result));
  refresh();
}

function change(label, changes, gesture) {
  open.keys.add(keyFor(open, { ...subject(), card: undefined, ...changes }));
  edit(label, { card: undefined, ...changes }, gesture);
}

function choose(label, changes, showsBoard = true) {
  change(label, changes);
  if (showsBoard) $("stage").scrollIntoView({ block: "nearest" });
}

/** From now on the study is about the puzzle that this result makes, and no other. All results are one step. */
function adopt(result) {
  const { study, options } = open;
  Object.assign(open, { adopted: result, keys: new Set() });
  change(study.title().toLowerCase(), study.changes(result, options), options);
}

function showButtons(running) {
  for (const [name, study] of Object.entries(STUDIES)) {
    $(name).hidden = !study.isOffered(subject());
    if (study.button && !$(name).hidden) say($(name), study.button(subject()));
    offer($(name), refusalOf(study.verb), !lacking() && running !== study);
  }
}

function show() {
  const [puzzle, card, task] = [subject(), $("study"), chores.running.get("study")];
  const isCurrent = Boolean(open?.keys.has(keyFor(open, puzzle)));
  if (!isCurrent) task?.controller.abort();
  showButtons(isCurrent && task && open.study);
  const result = isCurrent && (open.result ?? task?.soFar);
  card.hidden = !result;
  if (result && open.study.changes && open.adopted !== result) return adopt(result); // which refreshes
  if (!isStale(card, result, result && !open.study.isWide && puzzle)) return;
  if (!result) return $("study-body").replaceChildren(); // or a trace would play on
  const { study, base } = open;
  say($("study-title"), study.title(base));
  const leavesOut = study.leavesOutLaid && puzzle.placed.length > 0;
  const proviso = leavesOut
    ? [element("p", { className: "help" }, "This is for the board without laid pieces.")]
    : [];
  const isNew = isStale(show, open);
  if (isNew) (study.isWide ? $("stage").parentNode : $("side")).prepend(card);
  refill($("study-body"), [
    ...proviso,
    ...study.draw(result, base, choose, (options) => begin(study, options)),
  ]);
  if (isNew) card.scrollIntoView();
}

for (const [name, study] of Object.entries(STUDIES)) onClick($(name), () => begin(study));
onClick($("study-close"), () => {
  open = null;
  refresh();
});
onRefresh(show);
