// A solid tiling in the viewer, where it can be turned, pulled apart, and played through its disassembly.

import { answers, keepThroughReload } from "./answers.js";
import { $, allow, choose, isStale, onClick } from "./dom.js";
import { refresh, subject } from "./state.js";
import { Viewer } from "./viewer.js";

let viewer = null;
let view = "turn"; // or "layers"
let shown = null; // the solution
let stepped = null; // the plan in the viewer, which remembers its `step` when it leaves

const nameOf = (solution) => `apart ${solution.key}`;

export const needPlan = (solution) =>
  answers().need(nameOf(solution), "Taking it apart", (ask) =>
    ask("disassembly", { placements: solution.placements }),
  );

export function takeApart(solution) {
  view = "turn";
  answers().notices.delete(nameOf(solution));
  needPlan(solution);
}

const noteStep = () => stepped && (stepped.step = Math.round(viewer.state.step));

/** Show a solution if it is a solid, and its plan once that is asked for. The result is what to say of it. */
export function showSolid(solution, slides, otherAssembly) {
  shown = solution;
  const isSolid = Boolean(solution?.model);
  const plan = isSolid && (subject().separable ? needPlan(solution) : answers().known.get(nameOf(solution)));
  $("views").hidden = !isSolid;
  $("solid").hidden = !isSolid || view !== "turn";
  $("picture").hidden = !$("solid").hidden;
  $("take-apart").hidden = !isSolid || !slides;
  choose($("views"), view);
  if (!isSolid) return [];
  allow($("take-apart"), !plan && !answers().running.has(nameOf(solution)));
  const model = plan?.model ?? solution.model;
  if (isStale($("solid"), model)) {
    noteStep();
    if (viewer) viewer.load(model);
    else viewer = new Viewer($("solid"), model);
    if (isStale(viewer, subject().id)) viewer.reset();
    stepped = plan?.model ? plan : null;
    if (stepped?.step) viewer.goTo(stepped.step);
  }
  if (answers().known.has("none comes apart")) return ["No assembly comes apart by sliding"];
  if (!plan) return [];
  if (!plan.model) return ["This assembly does not come apart by sliding", otherAssembly];
  return [
    plan.level.length
      ? `It comes apart by sliding, at level ${plan.level.join(".")}`
      : "No piece has to be parted",
  ];
}

$("views").addEventListener("change", ({ target }) => {
  view = target.value;
  refresh();
});
onClick($("take-apart"), () => {
  takeApart(shown);
  refresh();
});
addEventListener("pagehide", () => {
  if (!stepped || !shown) return;
  noteStep();
  keepThroughReload("page 0", `page ${answers().place.page}`, nameOf(shown));
});
