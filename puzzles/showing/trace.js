// The page of a trace. It shows a recorded search, and does no searching of its own.

/**
 * @typedef {{id: number, name: string, low: number, high: number}} Item
 * @typedef {[item: number, amount: number, mark: string]} Entry
 * @typedef {{name: string, entries: Entry[], cells: string[], color?: string, picture?: string}} Option
 *
 * @typedef {object} Step
 * @property {string} kind
 * @property {number | null} item
 * @property {number | null} option
 * @property {string} alive One bit for each row that can still be chosen, in base 64.
 * @property {string} says
 *
 * @typedef {object} Data
 * @property {"links" | "naive"} engine
 * @property {boolean} complete Whether the search ended within these steps.
 * @property {string | null} board As SVG. A bare matrix has none.
 * @property {number} rows How many of the options are rows of the matrix.
 * @property {Item[]} items
 * @property {Option[]} options
 * @property {Step[]} steps
 *
 * @typedef {object} TreeNode
 * @property {TreeNode | null} parent
 * @property {number[]} chosen The options on the way from the root.
 * @property {number} step The step that reaches it.
 * @property {number} line Its line in the drawing.
 * @property {{step: number, solved: boolean} | null} end
 *
 * @typedef {{step: Step, node: TreeNode, nodes: number, solutions: number}} Moment
 */

const SMALL_MATRIX = 24; // rows; one so small keeps them all in their places
const MOST_ROWS = 70;
const TREE = { column: 66, line: 26, box: 54, letters: 8 };

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const control = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @type {Data} */
const data = JSON.parse(byId("data").textContent ?? "");
const allRows = [...Array(data.rows).keys()];

/**
 * @param {string} tag
 * @param {string} className
 * @param {(string | Node)[]} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(string | Node)[]} children
 */
function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Where the search stands before its first step and after each, and the nodes of its tree. */
function replay() {
  /** @type {TreeNode} */
  let node = { parent: null, chosen: [], step: 0, line: 0, end: null };
  const nodes = [node];
  const sizes = `${counted(data.items.length, "item")} and ${counted(data.rows, "option")}`;
  const says = `The matrix has ${sizes}. A solution is a set of rows that gives each column what it needs. Press Next.`;
  /** @type {Moment[]} */
  const moments = [{ step: { kind: "start", item: null, option: null, alive: "", says }, node, nodes: 0, solutions: 0 }];
  let solutions = 0;
  for (const step of data.steps) {
    if (step.kind === "try" && step.option !== null) {
      const latest = nodes[nodes.length - 1];
      const line = latest === node ? node.line : latest.line + 1;
      node = { parent: node, chosen: [...node.chosen, step.option], step: moments.length, line, end: null };
      nodes.push(node);
    } else if (step.kind === "undo") {
      node = node.parent ?? node;
    } else if (step.kind === "solution" || (step.kind === "dead end" && !node.end)) {
      node.end = { step: moments.length, solved: step.kind === "solution" };
      solutions += Number(node.end.solved);
    }
    moments.push({ step, node, nodes: nodes.length - 1, solutions });
  }
  return { moments, nodes };
}

const { moments, nodes } = replay();
const last = moments.length - 1;
let position = 0;
let timer = 0;

/** @param {number} at */
function aliveRows(at) {
  if (at <= 0) return new Set(allRows);
  const bits = atob(moments[at].step.alive);
  return new Set(allRows.filter((row) => (bits.charCodeAt(row >> 3) >> (row & 7)) & 1));
}

/**
 * For each item, the amounts that these options give it.
 * @param {Iterable<number>} options
 */
function amountsByItem(options) {
  /** @type {Map<number, Map<number, number>>} */
  const amounts = new Map(data.items.map((item) => [item.id, new Map()]));
  for (const option of options) {
    for (const [item, amount] of data.options[option].entries) amounts.get(item)?.set(option, amount);
  }
  return amounts;
}

/** @param {Map<number, number> | undefined} amounts */
const total = (amounts) => [...(amounts?.values() ?? [])].reduce((sum, amount) => sum + amount, 0);

/** @param {Item} item @param {Step} step */
function focusOn(item, step) {
  if (item.id !== step.item || step.kind === "try") return "";
  return step.kind === "dead end" ? "focus dead" : "focus";
}

/** @param {Moment} moment */
function drawBoard({ step, node }) {
  const board = byId("board");
  // The pictures come from the program, which has escaped the names in them.
  board.innerHTML = data.board + node.chosen.map((option) => data.options[option].picture ?? "").join("");
  for (const item of data.items.filter((each) => focusOn(each, step))) {
    cellsOf([item.name]).forEach((cell) => cell.setAttribute("class", focusOn(item, step)));
  }
}

/** @param {string[]} names */
function cellsOf(names) {
  const cells = [...byId("board").querySelectorAll("[data-cell]")];
  return cells.filter((cell) => names.includes(cell.getAttribute("data-cell") ?? ""));
}

/** In place of a board: each item, with the options that cover it. @param {Moment} moment */
function drawItems({ step, node }) {
  const given = amountsByItem(node.chosen);
  const tiles = data.items.map((item) => {
    const options = [...(given.get(item.id)?.keys() ?? [])].map((option) => data.options[option]);
    const by = options.length ? `by ${options.map((option) => option.name).join(", ")}` : "";
    const tile = element("div", focusOn(item, step), element("b", "", item.name), element("small", "", by));
    tile.style.borderColor = options[0]?.color ?? "";
    return tile;
  });
  byId("board").replaceChildren(...tiles);
}

/** @param {Moment} moment */
function drawMatrix({ step, node }) {
  const [alive, before] = [aliveRows(position), aliveRows(position - 1)];
  const [given, left] = [amountsByItem(node.chosen), amountsByItem(alive)];
  const candidates = step.kind === "choose" && step.item !== null ? left.get(step.item) : undefined;

  /** @param {number} row */
  function stateOf(row) {
    if (node.chosen.includes(row)) return "taken";
    if (!alive.has(row)) return before.has(row) ? "removed changed" : "removed";
    if (candidates?.has(row)) return "candidate";
    return before.has(row) ? "alive" : "restored";
  }

  const columns = data.items.map((item) => {
    const covered = total(given.get(item.id)) >= item.high;
    return { item, covered, look: focusOn(item, step) || (covered ? "covered" : "") };
  });
  const names = columns.map(({ item, look }) =>
    element("th", item.low ? look : `${look} secondary`, element("span", "", item.name)),
  );
  const counts = columns.map(({ item, covered, look }) =>
    element("td", look, element("span", "", covered ? "✓" : String(left.get(item.id)?.size))),
  );
  const head = [
    element("tr", "", element("th", ""), ...names),
    element("tr", "", element("td", "", "rows left"), ...counts),
  ];
  if (data.items.some((item) => item.high > 1)) {
    const cells = columns.map(({ item, look }) => {
      const need = item.low === item.high ? item.low : `${item.low}–${item.high}`;
      return element("td", look, `\u2009${total(given.get(item.id))}/${need}\u2009`);
    });
    head.push(element("tr", "", element("td", "", "has/needs"), ...cells));
  }

  const states = allRows.map(stateOf);
  const rows = rowsToShow(states, node.chosen);
  const body = rows.map((row) => matrixRow(row, states[row], columns));
  byId("matrix").replaceChildren(element("thead", "", ...head), element("tbody", "", ...body));
  revealColumn(byId("matrix").querySelector("th.focus"));
  drawStrip(states);
  const more = rows.length < data.rows ? " The table has the chosen rows, and then the first of the others." : "";
  byId("left").textContent = `The strip shows all ${data.rows} rows. Those in dark grey are left: ${alive.size}.${more}`;
}

/** A wide matrix scrolls to the item that was chosen. @param {HTMLElement | null} heading */
function revealColumn(heading) {
  const frame = /** @type {HTMLElement} */ (byId("matrix").parentElement);
  if (heading) frame.scrollLeft = heading.offsetLeft + 3 * heading.offsetWidth - frame.clientWidth;
}

/** @param {string[]} states @param {number[]} chosen */
function rowsToShow(states, chosen) {
  if (data.rows <= SMALL_MATRIX) return allRows;
  /** @param {string[]} wanted */
  const having = (...wanted) => allRows.filter((row) => wanted.includes(states[row]));
  const others = [...having("candidate"), ...having("alive", "restored"), ...having("removed changed")];
  return [...chosen.filter((row) => row < data.rows), ...others.slice(0, MOST_ROWS)];
}

/**
 * @param {number} row
 * @param {string} state
 * @param {{item: Item, look: string}[]} columns
 */
function matrixRow(row, state, columns) {
  const option = data.options[row];
  const marks = new Map(option.entries.map(([item, , mark]) => [item, mark]));
  const name = element("th", "", option.name);
  if (state === "taken") name.style.borderLeftColor = option.color ?? "";
  const cells = columns.map(({ item, look }) => {
    const mark = marks.get(item.id);
    return mark === undefined ? element("td", look) : element("td", look, element("span", "entry", mark));
  });
  const line = element("tr", state, name, ...cells);
  /** @param {boolean} shown */
  const preview = (shown) => cellsOf(option.cells).forEach((cell) => cell.classList.toggle("preview", shown));
  line.addEventListener("pointerenter", () => preview(true));
  line.addEventListener("pointerleave", () => preview(false));
  return line;
}

/** @param {string[]} states */
function drawStrip(states) {
  /** @type {Record<string, string>} */
  const colors = { removed: "#eef0f4", taken: "#eef0f4", "removed changed": "#f4b4aa", candidate: "#e69f00" };
  const canvas = /** @type {HTMLCanvasElement} */ (byId("strip"));
  canvas.width = states.length;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  states.forEach((state, row) => {
    pen.fillStyle = colors[state] ?? "#5d6675";
    pen.fillRect(row, 0, 1, 1);
  });
}

/** The middle of a node's box. @param {TreeNode} node */
const placeOf = (node) => [(node.chosen.length + 0.5) * TREE.column, (node.line + 0.5) * TREE.line];

/** The whole tree is laid out once, so that nothing moves as it grows. @param {TreeNode} node */
function plant(node) {
  const [x, y] = placeOf(node);
  const half = TREE.box / 2;
  const name = node.parent ? data.options[node.chosen[node.chosen.length - 1]].name : "start";
  const brief = name.length > TREE.letters ? `${name.slice(0, TREE.letters - 1)}…` : name;
  const group = shape("g", {}, shape("title", {}, name));
  if (node.parent) {
    const [fromX, fromY] = placeOf(node.parent);
    group.append(shape("path", { d: `M${fromX + half},${fromY}H${(fromX + x) / 2}V${y}H${x - half}` }));
  }
  group.append(shape("rect", { x: x - half, y: y - 10, width: TREE.box, height: 20, rx: 6 }));
  group.append(shape("text", { x, y }, brief));
  const end = shape("text", { x: x + half + 9, y }, node.end?.solved ? "★" : "✗");
  group.append(end);
  group.addEventListener("click", () => jump(node.step));
  byId("tree").append(group);
  return { node, group, end };
}

const planted = nodes.map(plant);

/** @param {Moment} moment */
function drawTree(moment) {
  const open = new Set();
  for (let node = /** @type {TreeNode | null} */ (moment.node); node; node = node.parent) open.add(node);
  for (const { node, group, end } of planted) {
    group.classList.toggle("later", node.step > position);
    group.classList.toggle("open", open.has(node));
    group.classList.toggle("current", node === moment.node);
    const ending = node.end?.solved ? "solved" : "dead";
    end.setAttribute("class", node.end && node.end.step <= position ? ending : "later");
  }
  const reached = nodes.slice(0, moment.nodes + 1).map(placeOf);
  byId("tree").setAttribute("width", String(Math.max(...reached.map(([x]) => x)) + TREE.column * 0.7));
  byId("tree").setAttribute("height", String(Math.max(...reached.map(([, y]) => y)) + TREE.line));
  const [x, y] = placeOf(moment.node);
  const frame = /** @type {HTMLElement} */ (byId("tree").parentElement);
  frame.scrollTo(x + 2 * TREE.column - frame.clientWidth, y - frame.clientHeight * 0.7);
}

const nextSolution = () => moments.findIndex(({ step }, at) => at > position && step.kind === "solution");

/** @param {number} at */
function show(at) {
  position = Math.max(0, Math.min(at, last));
  const moment = moments[position];
  const { kind, says } = moment.step;
  const ending = data.complete
    ? ` The search is over, with ${counted(moment.solutions, "solution")}.`
    : " The recording ends here, but the search goes on: --steps records more.";
  byId("kind").textContent = byId("kind").dataset.kind = kind;
  byId("says").textContent = position === last ? says + ending : says;
  const tally = `${counted(moment.nodes, "node")}, ${counted(moment.solutions, "solution")}`;
  byId("tally").textContent = `Step ${position} of ${last}: ${tally}`;
  control("position").value = String(position);
  control("first").disabled = control("back").disabled = position === 0;
  control("next").disabled = position === last;
  control("solution").disabled = nextSolution() < 0;
  for (const line of byId(data.engine).children) line.classList.toggle("now", line.getAttribute("data-kind") === kind);
  (data.board ? drawBoard : drawItems)(moment);
  drawMatrix(moment);
  drawTree(moment);
}

function pause() {
  clearTimeout(timer);
  timer = 0;
  byId("play").textContent = "Play";
}

function play() {
  show(position === last ? 0 : position + 1);
  byId("play").textContent = "Pause";
  timer = setTimeout(play, Number(control("speed").value));
  if (position === last) pause();
}

/** @param {number} at */
function jump(at) {
  pause();
  show(at);
}

/** @type {Record<string, () => void>} */
const actions = {
  first: () => jump(0),
  back: () => jump(position - 1),
  next: () => jump(position + 1),
  play: () => (timer ? pause() : play()),
  solution: () => jump(Math.max(nextSolution(), position)),
};
/** @type {Record<string, () => void>} */
const keys = {
  Home: actions.first,
  ArrowLeft: actions.back,
  ArrowRight: actions.next,
  End: () => jump(last),
  " ": actions.play,
  s: actions.solution,
  S: actions.solution,
};

for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
control("position").max = String(last);
control("position").addEventListener("input", () => jump(Number(control("position").value)));
document.addEventListener("keydown", (event) => {
  if (!Object.hasOwn(keys, event.key) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  keys[event.key]();
});
// Firefox presses a focused button when the space bar comes up, which would act twice.
document.addEventListener("keyup", (event) => event.key === " " && event.preventDefault());

byId(data.engine).hidden = false;
byId("overview").hidden = data.rows <= SMALL_MATRIX;
const isLarge = data.rows > SMALL_MATRIX || data.items.length > SMALL_MATRIX / 2;
const showsLinks = data.engine === "links" && !isLarge;
byId("matrix").classList.toggle("large", isLarge);
byId("matrix").classList.toggle("linked", showsLinks);
byId("blind").hidden = data.engine !== "naive";
byId("dance").hidden = !showsLinks;
byId("board").classList.toggle("tiles", !data.board);
if (!data.board) byId("board-title").textContent = "The items";
show(0);
