// Talking to the server. An answer is lines of JSON: reports of progress, and then the outcome.

/** A limit ended the search. What it had found by then is not the answer. */
export class Stopped extends Error {
  constructor(outcome) {
    super(outcome.stopped);
    this.outcome = outcome;
  }
}

/** An error that is no fault of the puzzle's, so that the same request may work later. */
const passing = (message) => Object.assign(new Error(message), { mayPass: true });

/** The result of an action. Aborting `signal` closes the connection, and that stops the search. */
export async function ask(action, request = {}, { signal, onProgress } = {}) {
  for await (const line of lines(action, request, signal)) {
    if ("result" in line) return line.result;
    if ("error" in line) throw line.busy ? passing(line.error) : new Error(line.error);
    if ("stopped" in line) throw new Stopped(line);
    onProgress?.(line);
  }
  throw passing("the server stopped before it answered");
}

async function* lines(action, request, signal) {
  const headers = { "Content-Type": "application/json" };
  try {
    const response = await fetch(`api/${action}`, {
      method: "POST",
      headers,
      body: JSON.stringify(request),
      signal,
    });
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const complete = (rest + chunk.value).split("\n");
      rest = complete.pop();
      yield* complete.map((line) => ({ ...JSON.parse(line), busy: response.status === 429 }));
    }
  } catch (error) {
    throw signal?.aborted ? error : passing("the server does not answer; is `dlx serve` still running?");
  }
}
