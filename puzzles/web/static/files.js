// Puzzles in and out: examples, files, a new puzzle, and saving.

import { ask } from "./api.js";
import { $, allow, complain, element, onChoice, onClick } from "./dom.js";
import { blankDraft, lacking, load, on, source, state } from "./state.js";

let opening = null; // the source asked for last

async function open(source, name) {
  opening = source;
  const { problems, draft, kind, about } = await ask("open", { source });
  if (opening !== source) return;
  complain(null);
  if (problems) chooseProblem(problems, source, name);
  else if (draft) load({ ...draft, name: draft.name || name });
  else load(null, { source, kind, about, name });
}

export const openExample = (example) => open({ example }, example);

async function openFile(file) {
  const { mostBytes } = state.catalog;
  if (file.size > mostBytes) {
    throw new Error(
      `${file.name} is over this page's limit of ${mostBytes / 2 ** 20} MB; use the command line`,
    );
  }
  const bytes = new Uint8Array(await file.arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  await open({ name: file.name, base64 }, file.name.replace(/\.\w+$/, ""));
}

function chooseProblem(titles, source, name) {
  const choose = (problem) => {
    $("problem-dialog").close();
    open({ ...source, problem }, name).catch(complain);
  };
  $("problems").replaceChildren(
    ...titles.map((title, index) => element("button", { onclick: () => choose(index + 1) }, title)),
  );
  $("problem-dialog").showModal();
}

function download(text, ending, type) {
  const name =
    (state.draft ?? state.file).name.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "") || "puzzle";
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href, download: `${name}.${ending}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  complain(null);
}

async function saveToml() {
  download((await ask("toml", { source: source() })).text, "toml", "application/toml");
}

/** The solution on show, or else the board and its pieces. */
async function saveSvg() {
  download(state.picture ?? (await ask("picture", { source: source() })).picture, "svg", "image/svg+xml");
}

onChoice($("example"), (example) => openExample(example).catch(complain));
onClick($("open"), () => $("file").click());
onClick($("new"), () => load(blankDraft(state.draft?.lattice ?? "square")));
onClick($("save-toml"), () => saveToml().catch(complain));
onClick($("save-svg"), () => saveSvg().catch(complain));
onClick($("problem-close"), () => $("problem-dialog").close());
$("file").addEventListener("change", ({ target }) => {
  if (target.files.length) openFile(target.files[0]).catch(complain);
  target.value = ""; // so that the same file can be opened again
});
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  openFile(event.dataTransfer.files[0]).catch(complain);
});
on("loaded board pieces", () => {
  allow($("save-toml"), !lacking() && (!state.file || state.file.kind === "packing"));
  allow($("save-svg"), !lacking() && state.file?.kind !== "matrix");
});
