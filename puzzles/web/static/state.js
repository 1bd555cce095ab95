// The puzzle on the page: a draft that can be edited, or a file that can only be solved.

export const state = {
  catalog: null, // the server's examples, lattices and limits
  draft: null, // see sources.py
  file: null, // {source, kind, about, name}, in place of a draft
  mode: "solve",
  thumbnails: [], // of the draft's pieces
  picture: null, // the SVG of the solution on show
};

const listeners = [];

/** Call `listener` after each change of these kinds: loaded, board, pieces, placed, mode, thumbnails. */
export function on(kinds, listener) {
  listeners.push({ kinds: kinds.split(" "), listener });
}

export function changed(kind) {
  for (const { kinds, listener } of listeners) if (kinds.includes(kind)) listener(kind);
}

export function load(draft, file = null) {
  Object.assign(state, { draft, file, thumbnails: [] });
  if (!draft) state.mode = "solve";
  changed("loaded");
}

export const blankDraft = (lattice) => ({
  name: "",
  lattice,
  goal: "tile",
  cells: [],
  optional: [],
  pieces: [],
  placed: [],
});

export const lattice = () => state.catalog.lattices[state.draft.lattice];

/** The puzzle, as a request brings it. */
export const source = () => (state.draft ? { draft: state.draft } : state.file.source);

/** What the draft still lacks, if anything. */
export function lacking() {
  if (state.draft?.cells.length === 0) return "Paint a board, or start from an example.";
  return state.draft?.pieces.length === 0 ? "Add a set of pieces, or draw your own." : null;
}

/** [fewest, most] for a count such as 2, 0..3 or any; null for anything else. */
export function range(count) {
  const text = count.trim().toLowerCase();
  if (text === "any") return [0, Infinity];
  const [, low, dots, high] = text.match(/^(\d{1,9}) *(?:(\.\.) *(\d{1,9}|any|))?$/) ?? [];
  const most = !dots ? Number(low) : /\d/.test(high) ? Number(high) : Infinity;
  return Number(low) <= most ? [Number(low), most] : null;
}
