// The three counts, each of which runs by itself; and the conditions under which they hold.

import { answers, survey } from "./answers.js";
import { $, allow, grouped, listed, onClick, plural, say } from "./dom.js";
import { onToday, openLabels, today } from "./labels.js";
import { draft, edit, lacking, mode, onRefresh, refresh, subject } from "./state.js";

const KINDS = { all: "in all", rotation: "up to rotation", symmetry: "up to symmetry" };

/** A count as a decimal string, once it is known. */
export const knownCount = (kind) => answers().known.get(`count ${kind}`);

export function needCount(kind) {
  const upTo = kind === "all" ? null : kind;
  const work = async (ask) => (await ask("count", { upTo })).count;
  return answers().need(`count ${kind}`, `Counting ${KINDS[kind]}`, work);
}

function showCount(kind, laid) {
  const [button, output, caption] = $(`count-${kind}`).parentNode.children;
  const count = knownCount("all") === "0" ? "0" : knownCount(kind);
  const isRunning = answers().running.has(`count ${kind}`);
  const hadFocus = document.activeElement === button;
  say(output, count === undefined ? "" : grouped(count));
  output.className = output.value.length > 14 ? "long" : "";
  say(button, isRunning ? "Counting…" : "Count");
  const proviso = [laid && `with ${plural(laid, "piece")} laid`, subject().separable && "that come apart"];
  const words = proviso.filter(Boolean);
  say(caption, (kind === "all" && words.length ? words : [KINDS[kind], ...words]).join(", "));
  button.hidden = count !== undefined;
  button.parentNode.hidden = kind !== "all" && !draft() && subject().kind !== "packing";
  allow(button, !lacking() && !isRunning);
  if (hadFocus && button.hidden) output.focus();
}

function showConditions(laid) {
  const open = draft() ? openLabels(draft()) : [];
  $("laid").hidden = !laid || mode() === "hand";
  const names = [...new Set(draft()?.placed.map(({ piece }) => piece))];
  const which = draft()?.pieces.length > 1 && names.length <= 12 ? `: ${listed(names)}` : "";
  say(
    $("laid-text"),
    `With ${plural(laid, "piece")} laid ${draft() && !draft().card ? "by hand" : "in advance"}${which}.`,
  );
  $("laid-off").hidden = !draft();
  $("opened").hidden = !draft()?.labels?.length && !open.length;
  const advice =
    mode() === "solve" && draft()?.labels?.length ? " Click a label to leave its cell open." : "";
  say($("opened-text"), `${open.length ? `Left open: ${listed(open)}.` : "No cell is left open."}${advice}`);
  $("today").hidden = !draft()?.labels || !today(draft());
}

for (const [kind, words] of Object.entries(KINDS)) {
  $(`count-${kind}`).ariaLabel = `Count ${words}`;
  onClick($(`count-${kind}`), () => {
    answers().notices.delete(`count ${kind}`);
    needCount(kind);
    refresh();
  });
}
onClick($("laid-off"), () => edit("taking all off", { placed: [], card: undefined }));
onClick($("today"), () => edit("Today", onToday(draft())));

onRefresh(() => {
  const laid = draft()?.placed.length ?? (lacking() ? 0 : (survey()?.laid ?? 0));
  for (const kind of Object.keys(KINDS)) showCount(kind, laid);
  showConditions(laid);
});
