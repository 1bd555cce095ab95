// Puzzles that come in: examples, files, and a new one.

import { keepContent } from "./contents.js";
import { $, button, onChoice, onClick, sentence } from "./dom.js";
import { onToday, today } from "./labels.js";
import { sizeFor } from "./shapes.js";
import { blankDraft, close, draft, load, refresh, state } from "./state.js";
import { pieceOf } from "./supply.js";
import { chores } from "./tasks.js";

/** `reading` gives the source. Of two that are opened at once, the later one stays. */
function open(name, reading) {
  const work = async (ask) => {
    const source = await reading();
    const found = await ask("open", { source });
    if (found.kind && source.base64) await keepContent(source.base64);
    return { source, ...found };
  };
  const opened = chores.run("open", `Opening ${name}`, work, (found) => {
    if (found.problems) return chooseProblem(found.problems, found.source, name);
    load(`opening ${name}`, prepared(found, name));
    if (found.keys && found.warnings.length)
      chores.tell("open", "warning", found.warnings.map(sentence).join(" "));
  });
  refresh();
  return opened;
}

/** BurrTools names a problem, not a puzzle, and often just "Problem". So there the file's name serves. */
function prepared({ source, keys, kind, about, separable, warnings, problemTitles }, stem) {
  const problem = problemTitles.length > 1 ? `: ${problemTitles[source.problem - 1]}` : "";
  const name = (!problemTitles.length && keys?.name) || stem + problem;
  const common = { name, isExample: Boolean(source.example) };
  if (!keys) return { source, kind, about, separable, warnings, ...common };
  const { board, pieces, ...others } = keys;
  const size = board.cells.length
    ? sizeFor(state.catalog.lattices[keys.lattice], board.cells)
    : blankDraft(keys.lattice).size;
  const draft = { ...others, ...board, pieces: pieces.map(pieceOf), ...common, size };
  if (draft.placed.length) draft.card = { laid: draft.placed.length, base: [] }; // it may be a saved challenge
  const hasNoDate = !draft.without && !draft.placed.length;
  return { ...draft, ...(hasNoDate && today(draft) && onToday(draft)) };
}

export function openExample(example) {
  const { title } = state.catalog.examples.find(({ name }) => name === example);
  return open(title, () => ({ example }));
}

function openFile(file) {
  open(file.name.replace(/\.\w+$/, ""), async () => {
    const { mostBytes } = state.catalog;
    if (file.size > mostBytes)
      throw new Error(
        `${file.name} is over this page's limit of ${mostBytes / 2 ** 20} MB; use the command line`,
      );
    const bytes = new Uint8Array(await file.arrayBuffer());
    return { name: file.name, base64: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")) };
  });
}

function chooseProblem(titles, source, name) {
  const choose = (problem) => {
    $("problem-dialog").close();
    open(name, () => ({ ...source, problem }));
  };
  $("problems").replaceChildren(...titles.map((title, index) => button(title, () => choose(index + 1))));
  $("problem-dialog").showModal();
}

export function listExamples() {
  $("example").replaceChildren(
    new Option("Examples…", ""),
    ...state.catalog.examples.map(({ name, title }) => new Option(title, name)),
  );
}

onChoice($("example"), openExample);
onClick($("open"), () => $("file").click());
onClick($("new"), () => {
  chores.running.get("open")?.controller.abort();
  if (draft()) return load("New", blankDraft(draft().lattice));
  close("New", "file");
  if (!draft().cells.length && !draft().pieces.length) return;
  chores.tell("open", "", "the file is closed, and this draft is as you left it. New again would empty it");
  refresh();
});
onClick($("problem-close"), () => $("problem-dialog").close());
$("file").addEventListener("change", ({ target }) => {
  if (target.files.length) openFile(target.files[0]);
  target.value = ""; // so that the same file can be opened again
});
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  openFile(event.dataTransfer.files[0]);
});
