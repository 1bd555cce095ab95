// Work on the server, by name: what is under way, and what went wrong. dock.js shows both.

import { ask, Stopped } from "./api.js";
import { onRefresh, refresh, workspace } from "./state.js";

export class Tasks {
  question = {}; // what each request brings
  running = new Map(); // name → {doing, started, isSlow, report, soFar, controller, keepsBest}
  notices = new Map(); // name → {tone, text, retry, closed, lasts}

  /**
   * Run `work` in place of any of that name, and hand its result to `then`. It is given an `ask` that throws
   * once the work is no longer wanted, so a late answer changes nothing. With `keepsBest`, a search that is
   * stopped gives the best result that it has, with the reason as `stopped`.
   */
  async run(name, doing, work, then = () => {}, pause = 0) {
    this.running.get(name)?.controller.abort();
    this.notices.delete(name);
    const task = { doing, started: performance.now(), isSlow: false, controller: new AbortController() };
    const { signal } = task.controller;
    const onProgress = (report) => {
      Object.assign(task, { report, isSlow: true, soFar: report.soFar ?? task.soFar });
      refresh();
    };
    this.running.set(name, task);
    try {
      await new Promise((resolve) => setTimeout(resolve, pause));
      const result = await work(async (action, request, { keepsBest } = {}) => {
        signal.throwIfAborted();
        task.keepsBest = keepsBest;
        return await ask(action, { ...this.question, ...request }, { signal, onProgress }).catch((error) => {
          const { solution, soFar, stopped } = (keepsBest && error.outcome) || {};
          if (solution?.pieces) return error.outcome;
          if (soFar) return { ...soFar, stopped };
          throw error;
        });
      });
      signal.throwIfAborted();
      this.running.delete(name);
      then(result);
    } catch (error) {
      const retry = () => this.run(name, doing, work, then);
      if (task.isCancelled) this.tell(name, "", `${doing}: cancelled, with no answer`, retry);
      else if (error instanceof Stopped)
        this.tell(name, "warning", `${doing}: ${error.message}. The command line has no such limit`, retry);
      else if (!signal.aborted) this.tell(name, "bad", error.message, error.mayPass ? retry : null);
    }
    if (this.running.get(name) === task) this.running.delete(name);
    refresh();
  }

  tell(name, tone, text, retry = null) {
    this.notices.set(name, { tone, text, retry });
  }

  /** Stop everything in silence. */
  abandon() {
    for (const { controller } of this.running.values()) controller.abort();
    this.running.clear();
    this.notices.clear();
  }
}

/** At the user's wish. A search that keeps its best is asked to stop, so that its answer still comes. */
export function cancel(task) {
  task.isCancelled = true;
  if (task.keepsBest) ask("stop", { job: task.report.job }).catch(() => task.controller.abort());
  else task.controller.abort();
}

/** Opening and saving, which go on whatever becomes of the puzzle. Their notices last until the next edit. */
export const chores = new Tasks();

let noticed = null;
onRefresh(() => {
  if (noticed === workspace()) return;
  for (const [name, { lasts }] of chores.notices) if (!lasts) chores.notices.delete(name);
  noticed = workspace();
});

/** A warning that outlasts edits, until it is given again as null. */
export function warnUntilFurtherNotice(name, text) {
  if (Boolean(text) === chores.notices.has(name)) return;
  if (text) chores.notices.set(name, { tone: "warning", text, lasts: true });
  else chores.notices.delete(name);
  refresh();
}
