// The steps that led to the present, and those that were undone. No state is ever changed in place.

const MOST_STEPS = 500;

export class History {
  /** A step is {label, before, after}. The next one to undo, or to redo, is the last of its list. */
  constructor(now, past = [], future = []) {
    Object.assign(this, { now, past, future });
  }

  /** Changes in a row that bring the same `gesture`, such as those of one drag, are one step. */
  record(label, after, gesture = null) {
    const goesOn = gesture && !this.future.length && this.past.at(-1)?.gesture === gesture;
    const { before, undone } = goesOn ? this.past.pop() : { before: this.now, undone: this.future };
    this.past = [...this.past.slice(1 - MOST_STEPS), { label, before, after, gesture, undone }];
    [this.now, this.future] = [after, []];
  }

  /** Take back the last step, if it is that gesture's, as if it had never been: Redo is there again. */
  retract(gesture) {
    if (this.future.length || this.past.at(-1)?.gesture !== gesture) return;
    ({ before: this.now, undone: this.future } = this.past.pop());
  }

  /** Forget the last steps, for as long as they pass the test. */
  forget(test) {
    while (this.past.length && test(this.past.at(-1))) this.past.pop();
    this.future = [];
  }

  undo() {
    return this.#travel(this.past, this.future, "before");
  }

  redo() {
    return this.#travel(this.future, this.past, "after");
  }

  #travel(from, to, end) {
    const step = from.pop();
    if (!step) return null;
    to.push({ ...step, gesture: null });
    this.now = step[end];
    return step.label;
  }
}
