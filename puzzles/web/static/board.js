// The board's card: its cells, its seams and rules, and its area against that of the pieces.

import { refusalOf } from "./answers.js";
import { $, grouped, isStale, note, offer, plural } from "./dom.js";
import { labelsToOpen, toggleOpen } from "./labels.js";
import { keyOf, keysOf } from "./lattice.js";
import { Painter } from "./painter.js";
import { draft, edit, lattice, onRefresh, state } from "./state.js";
import { areaRange, cellsToCover, withGoal } from "./supply.js";

const painter = new Painter($("board"), "board", {
  onEdit: edit,
  onOpen: toggleOpen,
  help: "Drag to paint or erase; or arrows, Space, Shift+arrows. A full canvas stays full as its size is typed.",
});
const rules = [...$("rules").querySelectorAll("input")];

$("goal").addEventListener("change", ({ target }) =>
  edit("the change of goal", withGoal(draft(), target.value)),
);
$("wrap").addEventListener("change", ({ target }) => {
  const placed = draft().wrap || draft().goal === "cover" ? [] : draft().placed; // at a seam, or cut off
  edit("the change of edges", { wrap: target.value || undefined, placed });
});
$("symmetric").addEventListener("change", ({ target }) =>
  edit("the change of symmetry", { symmetric: target.value || undefined }),
);
$("rules").addEventListener("change", () => {
  const chosen = rules.filter((box) => box.checked).map((box) => box.value);
  edit("the change of rules", { rules: chosen.length ? chosen.sort() : undefined });
});

onRefresh(() => {
  const puzzle = draft();
  if (!puzzle) return;
  if (isStale($("board"), puzzle, state.hues)) showBoard(puzzle);
  for (const key of ["goal", "wrap", "symmetric"])
    for (const option of $(key).options) offer(option, refusalOf(`${key} ${option.value}`));
  for (const box of rules) offer(box, refusalOf(`rule ${box.value}`));
});

function showBoard(puzzle) {
  painter.show(lattice(), puzzle);
  note($("areas"), ...compareAreas(puzzle));
  $("goal").value = puzzle.goal;
  $("wrap").value = puzzle.wrap ?? "";
  $("symmetric").value = puzzle.symmetric ?? "";
  for (const option of [...$("symmetric").options].slice(1))
    option.hidden = !option.selected && !lattice().motions.includes(option.value);
  for (const box of rules) {
    box.checked = Boolean(puzzle.rules?.includes(box.value));
    box.parentNode.hidden = !box.checked && !lattice().rules.includes(box.value);
  }
}

function compareAreas(puzzle) {
  const { pieces, goal, without = [] } = puzzle;
  const open = keysOf(without);
  const cells = puzzle.cells.length - open.size;
  const optional = puzzle.optional.filter((cell) => !open.has(keyOf(cell))).length;
  const [least, most] = areaRange(puzzle);
  const needed = cellsToCover(puzzle);
  const remark = `${optional ? ` (${optional} optional)` : ""}${open.size ? ` and ${open.size} left open` : ""}`;
  const both = `Board ${plural(cells, "cell")}${remark}, pieces ${span(least, most)}`;
  if (!cells || !pieces.length) return ["", both];
  if (least > cells && goal !== "cover") return ["warning", `${both}: ${grouped(least - cells)} too many`];
  if (labelsToOpen(puzzle)) return ["", `${both}: leave ${plural(labelsToOpen(puzzle), "more label")} open`];
  if (most < needed) return ["warning", `${both}: ${grouped(needed - most)} too few`];
  if (least !== most || least > cells) return ["good", both];
  return ["good", `${both}: ${least === cells ? "they match" : `${grouped(cells - least)} to spare`}`];
}

function span(least, most) {
  if (most === Infinity) return least ? `${grouped(least)} or more` : "without limit";
  return least === most ? grouped(least) : `${grouped(least)} to ${grouped(most)}`;
}
