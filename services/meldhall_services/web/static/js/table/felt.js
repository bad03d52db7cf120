/** A whole table as one viewer sees it: seats round the edge, and the cards between them. */

import { h } from "../ui/dom.js";
import { written } from "./cards.js";
import { middle } from "./middle.js";
import { abreast, seatBox } from "./seats.js";

/**
 * @typedef {object} FeltOptions
 * @property {number | null} [near] the seat at the near edge. A player's own is left out, since the player's panel shows it.
 * @property {(seat: number | null) => boolean} [sees] whose exposed cards are shown; null is the house
 * @property {import("./middle.js").MiddleActions} [actions]
 * @property {import("./narration.js").NarrationLine[]} [narration]
 * @property {import("../seeking/phrases.js").Phrases} [phrases] their control goes beside the latest move
 */

/** @param {View} view @param {FeltOptions} options */
export function felt(view, { near = view.seat, sees = () => true, actions, narration = [], phrases }) {
  const count = view.seats.length;
  const clockwise = view.seats.map((_, index) => (index + (near === null ? 0 : near + 1)) % count);
  const far = clockwise.slice(0, near === null ? Math.floor(count / 2) : -1);
  const close = view.seat === null ? clockwise.slice(far.length).reverse() : [];

  // In the middle of their own turn, a player still wants to see what came before it.
  const latest = narration.at(view.legal.length && narration.at(-1)?.seat === view.seat ? -2 : -1);

  /** @param {number[]} seats @param {string} side */
  const edge = (seats, side) =>
    seats.length > 0 &&
    h(
      "ul",
      {
        class: [
          "seats plain",
          side,
          seats.length > 2 && "many",
          seats.length > 4 && "crowd",
          view.board && view.traits.betting && "chips",
        ],
        style: { "--across": abreast(seats.length) },
        key: side,
        "aria-label": "Players",
      },
      seats.map((seat) => seatBox(view, seat, view.exposed && sees(seat) ? view.exposed.hands[seat] : null)),
    );

  const ticker = h("p", { class: "ticker" }, h("span", {}, written(latest?.phrase ?? [])));
  return [
    edge(far, "far"),
    middle(view, view.exposed && sees(null) ? view.exposed.house : null, actions),
    phrases?.draw(phrases.ownWords() || ticker) ?? ticker,
    edge(close, "near"),
  ];
}
