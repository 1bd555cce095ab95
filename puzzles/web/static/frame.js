// What surrounds the views: the name, the mode, the choice of lattice, Enlarge, and Undo and Redo.

import { refusalOf, survey } from "./answers.js";
import {
  $,
  allow,
  capitalized,
  choose,
  isStale,
  note,
  offer,
  onClick,
  picture,
  radio,
  say,
  speak,
  typed,
} from "./dom.js";
import {
  draft,
  edit,
  lattice,
  look,
  mode,
  onRefresh,
  refresh,
  setMode,
  state,
  subject,
  workspace,
} from "./state.js";

const showName = typed($("name"), (name, gesture) => edit("the change of name", { name }, gesture));

/** The step that Undo or Redo would take. In a piece's dialog, they keep to that piece. */
function nextStep(way) {
  const step = state.history[way === "undo" ? "past" : "future"].at(-1);
  const { sketch } = workspace();
  return !sketch || (step?.before.sketch?.id === sketch.id && step.after.sketch?.id === sketch.id)
    ? step
    : null;
}

function travel(way) {
  const label = nextStep(way) && state.history[way]();
  if (label) speak(`${capitalized(way)}: ${label}`);
  refresh();
}

function enlarge(isEnlarged) {
  $("enlarge").ariaPressed = document.body.classList.toggle("enlarged", isEnlarged);
}

function showSlots() {
  const { shown, slots } = workspace();
  if (isStale($("lattice"), state.catalog)) {
    const slot = (name) => radio("lattice", name, capitalized(name), () => look({ shown: name }));
    $("lattice").append(...[...Object.keys(state.catalog.lattices), "file"].map(slot));
  }
  $("lattice").lastChild.hidden = !slots.file;
  choose($("lattice"), shown);
  $("editor").hidden = $("modes").hidden = !draft();
  $("about").hidden = Boolean(draft());
  if (draft()) return;
  say($("about-text"), subject().about);
  note($("about-warnings"), "warning", ...(subject().warnings ?? []));
  const pieces = survey()?.pieces;
  if (isStale($("about-pieces"), pieces)) $("about-pieces").replaceChildren(pieces ? picture(pieces) : "");
}

function showHistory() {
  for (const way of ["undo", "redo"]) {
    for (const button of [$(way), $(`piece-${way}`)]) {
      allow(button, Boolean(nextStep(way)));
      button.title = `${capitalized(way)} ${nextStep(way)?.label ?? ""} (Ctrl+${way === "undo" ? "Z" : "Y"})`;
    }
  }
}

$("modes").addEventListener("change", ({ target }) => {
  setMode(target.value);
  refresh();
});
$("separable").addEventListener("change", ({ target }) =>
  edit("the choice of those that come apart", { separable: target.checked }),
);
onClick($("enlarge"), () => enlarge($("enlarge").ariaPressed !== "true"));
for (const way of ["undo", "redo"]) for (const id of [way, `piece-${way}`]) onClick($(id), () => travel(way));
document.addEventListener("keydown", (event) => {
  if (document.querySelector("dialog[open]:not(#piece-dialog)")) return;
  if (event.key === "Escape" && !workspace().sketch) enlarge(false);
  const way = { z: event.shiftKey ? "redo" : "undo", y: "redo" }[event.key.toLowerCase()];
  if (!way || !(event.ctrlKey || event.metaKey) || event.altKey) return;
  event.preventDefault();
  travel(way);
});

onRefresh(() => {
  const { name, id, separable } = subject();
  showName(name, id);
  if (isStale(document.body, id)) enlarge(false); // which would hide the editor of a new puzzle
  showSlots();
  showHistory();
  choose($("modes"), mode());
  for (const each of ["solve", "hand"]) $(each).hidden = each !== mode();
  $("separable").checked = Boolean(separable);
  $("separable").parentNode.hidden = !separable && !(draft() ? lattice().slides : survey()?.slides);
  offer($("separable"), refusalOf("separable"));
});
