// Starts the page. Each imported module wires up its own part, and they meet in state.js.

import { ask } from "./api.js";
import "./board.js";
import "./choices.js";
import { followCompiling } from "./compiling.js";
import "./counts.js";
import { $, note } from "./dom.js";
import "./frame.js";
import "./hand.js";
import "./inventing.js";
import { keepSafeFromNowOn } from "./keeping.js";
import { followTheDay } from "./labels.js";
import "./mine.js";
import { listExamples, openExample } from "./opening.js";
import "./pieces.js";
import "./saving.js";
import "./solve.js";
import "./studies.js";
import "./dock.js"; // last, since the views start the work that it shows
import { refresh, state } from "./state.js";
import { dropRemovedFiles, restored } from "./storage.js";

const FIRST_EXAMPLE = "pentominoes-6x10";

async function start() {
  const catalog = await ask("catalog");
  const tab = await restored(catalog);
  Object.assign(state, { catalog }, tab);
  followCompiling();
  listExamples();
  if (!tab) {
    await openExample(FIRST_EXAMPLE);
    state.history.forget(() => true);
  }
  keepSafeFromNowOn();
  refresh();
  document.body.inert = false;
  followTheDay();
  dropRemovedFiles();
}

document.body.inert = true; // there is nothing to act on yet
start().catch((error) => note($("alert"), "bad", error.message));
