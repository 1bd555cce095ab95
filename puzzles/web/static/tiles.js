// Buttons that show the draft's pieces. They are kept and changed, since a click on one that is replaced is lost.

import { element, isStale, picture, say } from "./dom.js";
import { draft } from "./state.js";
import { entryOf } from "./supply.js";
import { chores } from "./tasks.js";

let thumbnails = { key: null, pictures: null };

/** A picture of each piece, once they have come. After a failure they are asked for when its notice has gone. */
function pictures() {
  const { lattice, pieces } = draft();
  const request = { lattice, pieces: pieces.map(({ cells, colors }) => entryOf({ cells, colors })) };
  const key = isStale(pictures, lattice, pieces) ? JSON.stringify(request) : thumbnails.key;
  const isAwaited = chores.running.has("thumbnails") || chores.notices.has("thumbnails");
  if (key !== thumbnails.key || !(thumbnails.pictures || isAwaited)) {
    const asked = (thumbnails = { key, pictures: null });
    const keep = (result) => (asked.pictures = result.pictures);
    chores.run("thumbnails", "Drawing the pieces", (ask) => ask("thumbnails", request), keep);
  }
  return thumbnails.pictures ?? [];
}

function tile(onChoose, index) {
  const made = element("button", { type: "button" });
  made.addEventListener("click", (event) => made.ariaDisabled !== "true" && onChoose(index, event));
  const thumb = element("div", { className: "thumb", ariaHidden: "true" });
  made.append(thumb, element("span"), element("b"), element("small"));
  return made;
}

/** Give `box` a button for each piece, with the count that `countOf` gives it. The result is the buttons. */
export function showTiles(box, countOf, onChoose) {
  const [{ pieces, goal }, drawn] = [draft(), pictures()];
  while (box.children.length > pieces.length) box.lastChild.remove();
  while (box.children.length < pieces.length) box.append(tile(onChoose, box.children.length));
  return pieces.map((piece, index) => {
    const made = box.children[index];
    const [thumb, name, badge, cost] = made.children;
    const count = countOf(piece);
    if (isStale(thumb, drawn[index])) thumb.replaceChildren(drawn[index] ? picture(drawn[index]) : "");
    say(name, piece.name);
    say(badge, { 1: "", any: "any" }[count] ?? `×${count}`);
    const figures = { cost: piece.cost, value: goal === "most" ? piece.value : undefined };
    const stated = Object.entries(figures).filter(([, figure]) => figure !== undefined);
    say(cost, stated.map((pair) => pair.join(" ")).join(", "));
    made.title = made.ariaLabel = badge.textContent ? `${piece.name} (${badge.textContent})` : piece.name;
    return made;
  });
}
