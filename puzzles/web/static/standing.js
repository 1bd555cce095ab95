// What the laid pieces come to. Only the server's word on this very version can say "Solved!".

import { answers } from "./answers.js";
import { needCount } from "./counts.js";
import { button, element, grouped, plural } from "./dom.js";
import { reason, reasonLines } from "./reasons.js";
import { draft, edit } from "./state.js";

const fromFile = element(
  "p",
  {},
  "The outlined pieces came with the file. ",
  button("Let me move them", () => edit("freeing the pieces", { card: undefined })),
);

function onCard({ number, grade, laid }, placed) {
  if (!number) return fromFile;
  const own = placed.length - laid;
  const words = own ? `you have laid ${plural(own, "piece")}` : "there is one way to lay the rest";
  return `Card ${number}, grade ${grade}: ${words}`;
}

/** {tone, lines} for a note, as far as they are known; `why` there is no tiling; and whether it `isOver`. */
export function standing() {
  const judged = answers().need("standing", "Checking", (ask) => ask("standing"));
  if (!judged) return { lines: [] };
  const { solved, isFinished, breach, best, reach, hasValues } = judged;
  if (solved) return { tone: "good", lines: ["Solved!"], isOver: true };
  if (breach) return { tone: "warning", lines: [breach.text], why: breach, isOver: true };
  const { card, placed } = draft();
  // A challenge does not give away whether the player is on the right track, until a hint is asked for.
  if (card && !isFinished && !answers().known.has("hint")) return { tone: "", lines: [onCard(card, placed)] };
  if (reach < best) {
    const short = hasValues
      ? `From here the worth is at most ${reach}, but the best is ${best}`
      : `From here at most ${plural(reach, "cell")} can be covered, but the best is ${grouped(best)}`;
    return { tone: "warning", lines: [`No tiling remains. ${short}`], isOver: true };
  }
  const count = answers().known.get("hint")?.solvable === false ? "0" : needCount("all");
  if (count === undefined) return { lines: [] };
  if (count === "0")
    return {
      tone: "warning",
      lines: reasonLines("No tiling remains", reason()),
      why: reason(),
      isOver: true,
    };
  const many =
    count.length > 40 ? `A ${grouped(count.length)}-digit number of tilings` : plural(count, "tiling");
  return { tone: "good", lines: [`${many} ${count === "1" ? "remains" : "remain"}`] };
}
