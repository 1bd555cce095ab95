// Cards that leave one way to lay the rest. A draft's `card` is {number, grade, laid, base}: the first `laid`
// of its placed pieces are the card's, and `base` were laid before any card was dealt.

import { button, element, plural } from "./dom.js";
import { draft, state } from "./state.js";

export const beforeDealing = (puzzle) => ({ ...puzzle, placed: puzzle.card?.base ?? puzzle.placed });

export const challenges = {
  title: "Challenges",
  doing: "Dealing cards",
  isOffered: ({ separable }) => !separable,
  base: beforeDealing,
  work: async (ask) => (await ask("challenges")).cards.map((card, index) => ({ ...card, number: index + 1 })),

  draw(cards, base, choose) {
    if (!cards.length)
      return [element("p", {}, "There is no card: that takes a tiling with pieces left to lay.")];
    const current = draft().card;
    const deal = (alike) => {
      const { number, grade, placed } = alike.find((card) => card.number > current?.number) ?? alike[0];
      state.mode = "hand";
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
    ];
  },
};
