// Files that go out: the puzzle, its picture, and what is needed to make it.

import { answers, refusalOf, sourceOf } from "./answers.js";
import { polygonsIn } from "./cells.js";
import { beforeDealing } from "./challenges.js";
import { $, allow, element, note, offer, onClick, picture, sentence } from "./dom.js";
import { today } from "./labels.js";
import { drawReason, reasonText } from "./reasons.js";
import { needPlan } from "./solid.js";
import { solutionOnShow } from "./solve.js";
import { draft, lacking, mode, onRefresh, refresh, subject } from "./state.js";
import { chores } from "./tasks.js";

const dialog = $("save-dialog");
const offers = [...dialog.querySelectorAll("[data-action]")];

const SHADES = { marked: "#a3231b", dark: "#1f2430" };

/** The one on show, or that which has been laid by hand. */
function solution() {
  if (mode() === "solve") return solutionOnShow();
  return answers().known.get("standing")?.solved ? { key: "by hand", placements: draft().placed } : null;
}

function sourceWith(changes) {
  const source = sourceOf({ ...subject(), ...changes });
  return source.keys ? { keys: { ...source.keys, name: subject().name } } : source;
}

/** `make` gives the content, and any warnings. What is saved is the puzzle as it was at the click. */
export function save(ending, make) {
  const stem =
    subject()
      .name.replace(/[^\p{L}\p{N}]+/gu, "-")
      .replace(/^-|-$/g, "") || "puzzle";
  chores.run(`save ${ending}`, `Making ${stem}${ending}`, make, ({ content, warnings = [] }) => {
    const href = URL.createObjectURL(new Blob([content]));
    element("a", { href, download: stem + ending }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    if (warnings.length) chores.tell(`save ${ending}`, "warning", warnings.map(sentence).join(" "));
  });
  refresh();
}

/** An empty `without` keeps a calendar that was saved with no date from opening on today's. */
function saveToml() {
  const source = sourceWith(draft() && today(draft()) ? { without: draft().without ?? [] } : {});
  save(".toml", async (ask) => ({ content: (await ask("toml", { source })).text }));
}

/** The polygons that can be clicked go, but for those that draw a proof. */
function withReason(text, why) {
  const svg = picture(text);
  svg.removeAttribute("style");
  drawReason(svg, why);
  for (const polygon of polygonsIn(svg)) {
    const shade = SHADES[polygon.classList[0]];
    if (!shade) polygon.remove();
    for (const [name, value] of Object.entries({ fill: shade, "fill-opacity": 0.5 }))
      polygon.setAttribute(name, value);
  }
  return new XMLSerializer().serializeToString(svg);
}

/** The solution; or else the board and its pieces, with the reason if there is no tiling. */
function saveSvg() {
  const { picture: shown, placements } = solution() ?? {};
  if (shown) return save(".svg", () => ({ content: shown.replace(/<polygon data-cell.*\n/g, "") }));
  const source = sourceWith(placements ? { placed: [] } : {});
  const { known, question } = answers();
  const hasNone = !placements && (known.get("page 0") === null || known.get("count all") === "0");
  save(".svg", async (ask) => {
    const why = hasNone && (known.get("why") ?? (await ask("why", question)));
    const remark = why && reasonText("There is no tiling", why);
    const { picture: text } = await ask("picture", { source, placements, remark });
    return { content: why ? withReason(text, why) : text };
  });
}

function saveOffer({ action, ending, suffix = "" }) {
  const sizes = ["cell", "clearance"].map((key) => [key, $(`make-${key}`)]);
  if (!sizes.every(([, input]) => input.reportValidity())) return;
  const given = sizes.filter(([, input]) => input.value).map(([key, input]) => [key, input.valueAsNumber]);
  const request = {
    source: sourceWith(action === "booklet-file" && draft() ? beforeDealing(draft()) : {}),
    title: subject().name,
    placements: solution()?.placements,
    ending,
    tray: $("make-tray").checked,
    ...Object.fromEntries(given),
  };
  dialog.close();
  save(suffix + ending, async (ask) => {
    const { base64, warnings } = await ask(action, request);
    return { content: Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)), warnings };
  });
}

onClick($("save-toml"), saveToml);
onClick($("save-svg"), saveSvg);
onClick($("save-more"), () => {
  dialog.showModal();
  refresh();
});
$("make-tray").addEventListener("change", refresh);
onClick($("save-close"), () => dialog.close());
for (const button of offers) onClick(button, () => saveOffer(button.dataset));

/** Why there is no page of steps; undefined if there is one, and null until that is known. */
function refusalOfSteps() {
  const plan = needPlan(solution());
  if (!plan) return null;
  if (!plan.model) return "this assembly does not come apart by sliding";
  return plan.level.length ? undefined : "no piece has to be parted, so there are no steps";
}

function showOffers() {
  const tray = $("make-tray").checked;
  const refusals = answers().need(`files ${tray}`, "Checking", (ask) => ask("file-refusals", { tray }));
  const hasTiling = Boolean(solution()?.placements?.length);
  const steps = $("save-steps");
  steps.hidden = !answers().known.get("survey")?.slides;
  const reasons = new Set();
  for (const button of offers.filter(({ hidden }) => !hidden)) {
    const { action, ending } = button.dataset;
    const isReady = Boolean(refusals) && (hasTiling || !$("save-tiling").contains(button));
    const refusal = button === steps && isReady ? refusalOfSteps() : refusals?.[`${action} ${ending}`];
    offer(button, refusal, isReady && refusal !== null);
    if (refusal) reasons.add(`${button.textContent}: ${refusal}`);
  }
  note($("save-refusals"), "small", ...reasons);
}

onRefresh(() => {
  const isPacking = Boolean(draft() || subject().kind === "packing");
  const isBlank = draft()?.cells.length === 0 && draft().pieces.length === 0;
  offer($("save-toml"), refusalOf("toml"), isPacking && !isBlank);
  allow($("save-more"), isPacking && !lacking());
  allow($("save-svg"), !lacking() && subject().kind !== "matrix");
  if (dialog.open && (!isPacking || lacking())) dialog.close();
  if (dialog.open) showOffers();
});
