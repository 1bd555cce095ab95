// Questions about many versions of a puzzle at once. One is open at a time, in a card above the editor, and it
// stays for as long as the puzzle is one of those versions.
//
// A study has a `title`, what it is `doing`, and: `isOffered(puzzle)`; `base(puzzle)`, the puzzle that it asks
// about; `work(ask, base)`; and `draw(result, base, choose)`, where `choose` is an `edit` that keeps it open.

import { questionOf } from "./answers.js";
import { challenges } from "./challenges.js";
import { dates } from "./dates.js";
import { $, allow, element, isStale, onClick, refill, say } from "./dom.js";
import { sets } from "./sets.js";
import { draft, edit, lacking, onRefresh, refresh } from "./state.js";
import { chores } from "./tasks.js";

const STUDIES = { challenges, dates, sets };

let open = null; // {study, base, keys, result}

const keyFor = (study, puzzle) => JSON.stringify(questionOf(study.base(puzzle)));

function begin(study) {
  const base = study.base(draft());
  const opened = (open = { study, base, keys: new Set([keyFor(study, draft())]) });
  const work = (ask) => study.work((action, more) => ask(action, { ...questionOf(base), ...more }), base);
  chores.run("study", study.doing, work, (result) => {
    opened.result = result;
    refresh();
    $("study").scrollIntoView();
  });
  refresh();
}

function choose(label, changes, showsBoard = true) {
  open.keys.add(keyFor(open.study, { ...draft(), ...changes }));
  edit(label, { card: undefined, ...changes });
  if (showsBoard) $("stage").scrollIntoView({ block: "nearest" });
}

function show() {
  const puzzle = draft();
  const isCurrent = Boolean(open && puzzle && open.keys.has(keyFor(open.study, puzzle)));
  if (!isCurrent) chores.running.get("study")?.controller.abort();
  for (const [name, study] of Object.entries(STUDIES)) {
    $(name).hidden = !puzzle || !study.isOffered(puzzle);
    allow($(name), !lacking() && !(isCurrent && open.study === study && chores.running.has("study")));
  }
  $("study").hidden = !isCurrent || !open.result;
  if ($("study").hidden || !isStale($("study"), open.result, puzzle)) return;
  say($("study-title"), open.study.title);
  const leavesOut = puzzle.placed.length > 0 && open.study !== challenges;
  const proviso = leavesOut
    ? [element("p", { className: "help" }, "This is for the board without laid pieces.")]
    : [];
  refill($("study-body"), [...proviso, ...open.study.draw(open.result, open.base, choose)]);
}

for (const [name, study] of Object.entries(STUDIES)) onClick($(name), () => begin(study));
onClick($("study-close"), () => {
  open = null;
  refresh();
});
onRefresh(show);
