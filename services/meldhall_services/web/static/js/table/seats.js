/** A seat at the table: who it is, how they stand, and their cards, face down or up. */

import { kindOf, markedName } from "../account/names.js";
import { remarks } from "../seeking/remarks.js";
import { h } from "../ui/dom.js";
import { figure } from "../ui/words.js";
import { back, bySuit, face, wildRank } from "./cards.js";
import { clock } from "./clocks.js";
import { commentaryOn } from "./commentary.js";
import { countName } from "./status.js";

const MOST_BACKS = 14;
const OUT = { not_dealt: "Sits out", dropped: "Dropped", wrong_declaration: "Declared wrongly", folded: "Folded" };

/** @param {Player[]} players @param {number} seat */
export function initialOf(players, seat) {
  return /[\p{L}\p{N}]/u.exec(players[seat].name)?.[0].toUpperCase() ?? seat + 1;
}

/** @param {Player[]} players @param {number} seat */
export function avatar(players, seat) {
  return h("span", { class: `avatar hue-${seat}`, "aria-hidden": true }, initialOf(players, seat));
}

/** @param {View} view @param {number} seat */
function isToMove(view, seat) {
  return view.stage === "move" && view.to_move === seat;
}

/** How many of these seats go in a row, so that two rows come out even. @param {number} seats */
export function abreast(seats) {
  return seats > 4 ? Math.ceil(seats / 2) : seats;
}

/** A few words on a seat that is not simply playing its cards. @param {View} view @param {number} seat */
function remark(view, seat) {
  const spot = view.board?.spots[seat];
  if (view.seats[seat].left) return view.seats[seat].exit;
  if (!spot && view.broadcast) return null;
  if (!spot) return view.seats[seat].sat ? "Seated" : "Expected";
  if (spot.out) return OUT[spot.out];
  if (!spot.ante) return view.traits.betting ? "No bet yet" : null;
  const bonus = spot.bonus ? `, bonus ${figure(spot.bonus)}` : "";
  return `${spot.raised ? "Raised" : "Bet"} ${figure(spot.ante)}${bonus}`;
}

/** @param {View} view @param {number} seat @param {boolean} open whether its cards are there to be counted */
function standing(view, seat, open) {
  const words = remark(view, seat);
  const spot = view.board?.spots[seat];
  if (words || !spot) return words && h("span", {}, words);
  return [
    !open && h("span", { class: "held" }, spot.holds, h("span", {}, spot.holds === 1 ? " card" : " cards")),
    Boolean(spot.played) && h("span", {}, spot.played, h("span", { class: "unit" }, " points"), " laid"),
  ];
}

/** @param {View} view @param {number} seat @param {number} [count] of a hand that is face up */
export function plate(view, seat, count) {
  const [player, kind] = [view.seats[seat], kindOf(view.seats, seat)];
  return h(
    "div",
    { class: "who" },
    avatar(view.seats, seat),
    view.board?.dealer === seat &&
      h("span", { class: "dealer", role: "img", "aria-label": "dealer", title: "Dealer" }, "D"),
    markedName(player, { newTab: view.seat !== null && view.status !== "ended" }),
    h("b", { class: "total" }, h("span", { class: "unseen" }, "total "), figure(view.totals[seat])),
    h(
      "span",
      { class: "state" },
      clock(view, seat),
      remarks.has(seat) && seat !== view.seat
        ? h("span", { class: "said", key: "said" }, remarks.get(seat))
        : h(
            "span",
            { class: "standing" },
            kind && h("span", { class: player.bot ? "bot" : "kind" }, kind),
            standing(view, seat, count !== undefined),
          ),
      count !== undefined && h("span", { class: "tally" }, `${countName(view)} `, h("b", {}, count)),
    ),
    isToMove(view, seat) && h("span", { class: "unseen" }, "to move"),
  );
}

/**
 * The melds, each underlined and set apart, and then the deadwood.
 * @param {Pick<Arrangement, "melds" | "deadwood">} hand @param {string | null} wild
 */
function faceUp({ melds, deadwood }, wild) {
  const groups = [...melds, [...deadwood].sort(bySuit)].filter((group) => group.length);
  const cards = groups.flatMap((group, index) =>
    group.map((card, place) =>
      face(card, wild, { class: [index < melds.length && "melded", place === group.length - 1 && "uncovered"] }),
    ),
  );
  return h(
    "span",
    { class: "run", style: { "--steps": Math.max(cards.length - groups.length, 1), "--gaps": groups.length - 1 } },
    cards,
  );
}

/** @param {View} view @param {number} seat @param {Card[] | null} cards null when they are hidden */
export function seatBox(view, seat, cards) {
  const spot = view.board?.spots[seat];
  const backs = Array.from({ length: Math.min(spot?.holds ?? 0, MOST_BACKS) }, back);
  const out = view.seats[seat].left || spot?.out;
  const best = cards && view.arrangements?.[seat];
  // The score sheet's count is the one that holds, since it allows for lay-offs and for the groups that were named.
  const counts = !out && view.score?.hand !== view.hand_number;
  return h(
    "li",
    {
      class: ["seat", isToMove(view, seat) && "to-move", out && "out", cards && "open"],
      key: `seat-${seat}`,
      "data-place": `seat-${seat}`,
    },
    plate(view, seat, counts ? best?.count : undefined),
    cards
      ? faceUp(best ?? { melds: [], deadwood: cards }, wildRank(view))
      : h("span", { class: "run backs", style: { "--steps": Math.max(backs.length - 1, 1) } }, backs),
    commentaryOn(view, seat),
  );
}
