// One line of work at a time, with a progress bar and a Cancel button once it takes a moment.

import { ask, Stopped } from "./api.js";
import { element, grouped } from "./dom.js";

/** The milliseconds to wait after a change of this kind: a drag changes the board many times. */
export const pauseAfter = (kind) => (kind === "board" ? 120 : 0);

export class Task {
  #box;
  #running = null;
  #bar = element("progress", { max: 1, ariaLabel: "Progress" });
  #text = element("span");
  #cancel = element("button", { onclick: () => this.#running?.abort("cancelled") }, "Cancel");

  /** `onFault` is given a tone and a message when the work fails, is cancelled or meets a limit. */
  constructor(box, onFault) {
    this.#box = box;
    this.onFault = onFault;
  }

  /** Drop the work under way in silence, since its answer is no longer wanted. */
  drop() {
    this.#running?.abort();
    this.#running = null;
    this.#box.replaceChildren();
  }

  /** Run `work` in place of any earlier work. It is given an `ask` that throws once it has been replaced. */
  async run(doing, work, pause = 0) {
    this.drop();
    const running = (this.#running = new AbortController());
    const { signal } = running;
    const started = performance.now();
    const onProgress = (progress) =>
      signal.aborted || this.#show(doing, progress, performance.now() - started);
    try {
      await new Promise((resolve) => setTimeout(resolve, pause));
      await work(async (action, request) => {
        const result = await ask(action, request, { signal, onProgress });
        signal.throwIfAborted();
        return result;
      });
    } catch (error) {
      if (signal.reason === "cancelled") this.onFault("", "cancelled, with no answer");
      else if (error instanceof Stopped)
        this.onFault("warning", error.message, "the command line has no such limit");
      else if (!signal.aborted) this.onFault("bad", error.message);
    } finally {
      if (this.#running === running) this.drop();
    }
  }

  #show(doing, progress, milliseconds) {
    if (!this.#box.hasChildNodes()) this.#box.append(this.#text, this.#bar, this.#cancel);
    if (progress?.fraction) this.#bar.value = progress.fraction;
    else this.#bar.removeAttribute("value");
    const parts = [`${doing}… ${Math.floor(milliseconds / 1000)} s`];
    if (!progress && milliseconds > 1500) parts.push("the first searches compile their code");
    if (progress && progress.found !== "0" && progress.found.length < 20)
      parts.push(`${grouped(progress.found)} so far`);
    this.#text.textContent = parts.join(" · ");
  }
}
