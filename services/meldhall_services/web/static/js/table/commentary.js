/** What a broadcast says of a seat: its chance of winning, its outs, and whether its knock would be undercut. */

import { h } from "../ui/dom.js";
import { counted } from "../ui/words.js";
import { hiddenInAddress } from "./broadcast.js";
import { byRank, written } from "./cards.js";

const MOST_NAMED = 9; // outs in one place; the rest are only counted

/** @param {View} view @param {number} seat */
export function commentaryOn(view, seat) {
  const said = view.broadcast?.commentary;
  if (!said || view.seats[seat].left || view.board?.spots[seat].out) return null;
  const hidden = hiddenInAddress();
  const undercut = said.undercuts?.find((each) => each.seat === seat);
  const parts = [
    undercut && !hidden.includes("undercut") && warning(undercut),
    said.outs && !hidden.includes("outs") && outs(view, seat, said.outs[seat]),
    said.win && !hidden.includes("win") && chance(said.win[0], seat),
  ].filter(Boolean);
  return parts.length > 0 && h("div", { class: "commentary", key: "commentary" }, parts);
}

/** The two add up to 100, and neither is a certainty. @param {number} first seat 0's chance @param {number} seat */
function chance(first, seat) {
  const rounded = Math.min(Math.max(Math.round(first * 100), 1), 99);
  const percent = `${seat ? 100 - rounded : rounded}%`;
  return h(
    "p",
    { class: `chance hue-${seat}`, key: "chance" },
    h("span", {}, h("b", {}, percent), " to win the match"),
    h("span", { class: "gauge", style: { "--share": percent } }),
  );
}

/** @param {Schemas["Undercut"]} undercut */
function warning({ count, against, points }) {
  const words = ` A knock with ${count} meets ${against}, and loses ${points}.`;
  return h("p", { class: "undercut", key: "undercut" }, h("b", {}, "Undercut risk."), words);
}

/** With more than two seats there is room only to count them. @param {View} view @param {number} seat @param {Schemas["Outs"]} outs */
function outs(view, seat, { stock, held, pile, dead, knock = [], gin = [] }) {
  const few = view.seats.length === 2;
  const live = [...stock, ...pile];
  const among = (/** @type {Card[]} */ cards) => live.filter((card) => cards.includes(card)).length;
  const ends = (/** @type {Card} */ card) => knock.includes(card) || gin.includes(card);
  /** @type {[Card[], Child, string][]} */
  const places = [
    [stock, "in the stock", ""],
    [pile, "on the pile", ""],
    [held, few ? ["with ", h("span", { class: "clip" }, view.seats[1 - seat].name)] : "in other hands", ""],
    [dead, view.traits.knocking ? "dead" : "buried", "dead"],
  ];
  /** @param {Card[]} cards */
  const named = (cards) => [
    [...cards]
      .sort((a, b) => Number(ends(b)) - Number(ends(a)) || byRank(a, b))
      .slice(0, MOST_NAMED)
      .map((card) => h("span", { class: ends(card) && "ends" }, written([[card]]))),
    cards.length > MOST_NAMED && "…",
  ];
  return h(
    "div",
    { class: "outs", key: "outs" },
    h(
      "p",
      {},
      h("b", {}, live.length ? counted(live.length, "live out") : "No live outs"),
      among(knock) > 0 && h("span", { class: "ends" }, `${among(knock)} to knock`),
      among(gin) > 0 && h("span", { class: "ends" }, `${among(gin)} for gin`),
    ),
    places.map(
      ([cards, where, kind]) =>
        cards.length > 0 &&
        h("p", { class: kind }, h("span", { class: "where" }, `${cards.length} `, where), few && named(cards)),
    ),
  );
}
