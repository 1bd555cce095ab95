// The server compiles its kernels in the background, once after installing. The page says so meanwhile.

import { ask } from "./api.js";
import { $, note } from "./dom.js";

const PAUSE = 1000; // milliseconds

export async function followCompiling() {
  let hasCompiled = false;
  while (true) {
    const { done, compiling, fraction = 0 } = await ask("warm-up").catch(() => ({ done: true }));
    if (done) return note($("compiling"));
    hasCompiled ||= compiling;
    const text = `Compiling the solver for this computer: ${Math.floor(100 * fraction)}% done.`;
    if (hasCompiled)
      note($("compiling"), "small", `${text} This happens once; until then a search may have to wait.`);
    await new Promise((resolve) => setTimeout(resolve, PAUSE));
  }
}
