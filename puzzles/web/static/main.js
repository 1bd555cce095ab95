// Starts the page. Each imported module wires up its own part, and they meet in state.js.

import { ask } from "./api.js";
import "./board.js";
import { $, complain } from "./dom.js";
import { openExample } from "./files.js";
import "./hand.js";
import "./pieces.js";
import "./solve.js";
import { changed, load, on, state } from "./state.js";

const FIRST_EXAMPLE = "pentominoes-6x10";

$("modes").addEventListener("change", ({ target }) => {
  state.mode = target.value;
  changed("mode");
});
$("name").addEventListener("input", ({ target }) => (state.draft.name = target.value));

on("loaded", () => {
  const { draft, file } = state;
  Object.assign($("name"), { value: (draft ?? file).name, readOnly: !draft });
  $("editor").hidden = $("modes").hidden = !draft;
  $("enlarge").hidden = file?.kind === "matrix";
  $("about").hidden = !file;
  $("about-text").textContent = file?.about ?? "";
});
on("loaded mode", () => {
  $("modes").querySelector(`[value="${state.mode}"]`).checked = true;
  for (const mode of ["solve", "hand"]) $(mode).hidden = mode !== state.mode;
});

// A reload does not lose the draft.
addEventListener(
  "pagehide",
  () => state.draft && sessionStorage.setItem("draft", JSON.stringify(state.draft)),
);

try {
  state.catalog = await ask("catalog");
  $("example").append(...state.catalog.examples.map(({ name, title }) => new Option(title, name)));
  const draft = JSON.parse(sessionStorage.getItem("draft"));
  if (draft) load(draft);
  else await openExample(FIRST_EXAMPLE);
} catch (error) {
  complain(error);
}
