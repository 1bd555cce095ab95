// Cards that leave one way to lay the rest. A draft's `card` is {number, grade, laid, base}: the first `laid`
// of its placed pieces are the card's, and `base` are those that every card of its deal has. One that was
// opened from a file has no number or grade.

import { button, element, plural, sentence } from "./dom.js";
import { draft, setMode } from "./state.js";

/** Pieces that happen to lie on the board are on no card, unless that is asked for. */
export const beforeDealing = (puzzle, placed = puzzle.card?.base ?? []) => ({
  ...puzzle,
  placed,
  card: undefined,
});

/** The offer to deal again, with or without the pieces that are laid. */
function otherDeal(base, again) {
  const { placed, card } = draft();
  const line = (text, offer, kept) => [
    element(
      "p",
      { className: "small" },
      text,
      " ",
      button(offer, () => again(kept)),
    ),
  ];
  if (base.placed.length)
    return line(
      `Every card keeps the ${plural(base.placed.length, "piece")} that you laid.`,
      "Deal afresh",
      [],
    );
  if (card?.number || !placed.length) return [];
  return line("This is for the board without laid pieces.", "Keep them on every card", placed);
}

export const challenges = {
  verb: "challenges",
  title: () => "Challenges",
  doing: "Dealing cards",
  isOffered: ({ source }) => !source,
  options: (puzzle) => beforeDealing(puzzle).placed,
  base: beforeDealing,
  work: (ask) => ask("challenges"),

  draw({ cards: dealt, reason }, base, choose, again) {
    if (reason) return [element("p", {}, sentence(reason)), ...otherDeal(base, again)];
    const cards = dealt.map((card, index) => ({ ...card, number: index + 1 }));
    const current = draft().card;
    const deal = (alike) => {
      const { number, grade, placed } = alike.find((card) => card.number > current?.number) ?? alike[0];
      setMode("hand");
      choose(`dealing card ${number}`, {
        placed,
        card: { number, grade, laid: placed.length, base: base.placed },
      });
    };
    const offer = (grade) => {
      const alike = cards.filter((card) => card.grade === grade);
      const properties = { ariaPressed: grade === current?.grade, title: plural(alike.length, "card") };
      return button(`Grade ${grade}`, () => deal(alike), properties);
    };
    const grades = [...new Set(cards.map(({ grade }) => grade))];
    const advice =
      "Pick a grade, and pick it again for its next card. It counts the pieces to lay and the guesses.";
    return [
      element("div", { className: "row small" }, ...grades.map(offer)),
      element("p", { className: "help" }, advice),
      ...otherDeal(base, again),
    ];
  },
};
