// Starts the page. Each imported module wires up its own part, and they meet in state.js.

import { ask } from "./api.js";
import "./board.js";
import { followCompiling } from "./compiling.js";
import "./counts.js";
import { $, note } from "./dom.js";
import "./frame.js";
import "./hand.js";
import { followTheDay } from "./labels.js";
import { listExamples, openExample } from "./opening.js";
import "./pieces.js";
import "./saving.js";
import "./solve.js";
import "./studies.js";
import "./dock.js"; // last, since the views start the work that it shows
import { draft, onRefresh, refresh, state, workspace } from "./state.js";
import { onOverwritten, restored, store } from "./storage.js";
import { warnUntilFurtherNotice } from "./tasks.js";

const FIRST_EXAMPLE = "pentominoes-6x10";
const STORING_DELAY = 300; // milliseconds

let stored = null; // the workspace that needs no storing
let isSafe = true;
let timer = null;

function keepSafe() {
  clearTimeout(timer);
  timer = null;
  if (stored === workspace()) return;
  [stored, isSafe] = [workspace(), store(state.history)];
  warnUntilFurtherNotice("storage", isSafe ? null : "this browser cannot keep the puzzle; save it to a file");
}

function keepSafeFromNowOn() {
  stored = workspace();
  onRefresh(() => stored === workspace() || (timer ??= setTimeout(keepSafe, STORING_DELAY)));
  onOverwritten(() => {
    stored = null;
    keepSafe();
  });
  addEventListener("pagehide", keepSafe);
  document.addEventListener("visibilitychange", keepSafe);
  addEventListener("beforeunload", (event) => {
    keepSafe();
    if (!isSafe) event.preventDefault();
  });
}

async function start() {
  const catalog = await ask("catalog");
  const history = restored(catalog);
  Object.assign(state, { catalog }, history && { history });
  followCompiling();
  listExamples();
  if (!history) {
    await openExample(FIRST_EXAMPLE);
    state.history.forget(() => true);
  }
  if (draft()?.card) state.mode = "hand"; // Solve would give the answer away
  keepSafeFromNowOn();
  refresh();
  document.body.inert = false;
  followTheDay();
}

document.body.inert = true; // there is nothing to act on yet
start().catch((error) => note($("alert"), "bad", error.message));
