/** The middle of the table: the stock, the pile, the wild card, the melds, or the house's hand. */

import { h } from "../kit/dom.js";
import { counted } from "../kit/words.js";
import { back, cardName, face, rankText, run, spoken, wildRank } from "./cards.js";

/**
 * How a player reaches into the middle. What is `…Open` is lit; the rest answers a tap with the reason.
 * @typedef {object} Reach
 * @property {boolean} stockOpen
 * @property {number[]} pileOpen depths, 1 for the top card
 * @property {number[]} meldsOpen numbers, from 1
 * @property {() => void} stock
 * @property {(depth: number) => void} pile
 * @property {(number: number) => void} meld
 */

/** @param {View} view @param {Card[] | null} house its cards, if they may be seen @param {Reach} [reach] */
export function middle(view, house, reach) {
  const { board } = view;
  if (!board) return h("div", { class: "middle" });
  const { betting, no_stock } = view.traits;
  const wild = wildRank(view);
  const piles = [
    betting &&
      stack(
        "house",
        `The house plays on ${betting.qualifying} or less`,
        house ? run(house) : h("span", { class: "run" }, Array.from({ length: board.house ?? 0 }, back)),
      ),
    board.wild && stack("wild", `Wild: ${rankText(wild ?? "")}`, face(board.wild, wild)),
    !no_stock && [
      stack("stock", `Stock ${board.stock}`, stock(board, reach)),
      stack("pile", "Pile", pile(board, wild, reach)),
    ],
  ];
  return h(
    "div",
    { class: "middle", "data-drop": "table" },
    h("div", { class: ["piles", board.spread && "spread"] }, piles),
    h(
      "div",
      { class: "melds" },
      reach && betting && board.phase === "bet" && h("p", { class: "odds" }, bonusOdds(betting)),
      board.melds.map((cards, index) => meld(cards, index + 1, wild, reach)),
    ),
  );
}

/** @param {BettingRules} betting */
function bonusOdds({ bonus_count, best_bonus_odds }) {
  return `The bonus bet wins if your own cards count ${bonus_count} or less, and pays up to ${best_bonus_odds} to 1.`;
}

/** @param {string} place @param {string} caption @param {Child} cards */
function stack(place, caption, cards) {
  const props = { class: `heap ${place}`, key: place, "data-place": place, "data-drop": place };
  return h("div", props, cards, h("span", { class: "caption" }, caption));
}

/** @param {Board} board @param {Reach} [reach] */
function stock(board, reach) {
  return h(reach ? "button" : "span", {
    class: ["card", board.stock ? "back" : "gap", reach?.stockOpen && "lit"],
    role: reach ? null : "img",
    tabindex: reach && -1,
    "aria-label": `Stock, ${counted(board.stock, "card")}`,
    "data-drag": reach?.stockOpen && "stock",
    onclick: reach?.stock,
  });
}

/**
 * A squared pile shows one card, with the next under it for when the top one flies off.
 * @param {Board} board @param {string | null} wild @param {Reach} [reach]
 */
function pile(board, wild, reach) {
  const shown = board.spread ? board.pile : board.pile.slice(-2);
  const cards = shown.map((card, index) => {
    const depth = shown.length - index;
    const key = `pile-${board.pile.length - depth}-${card}`;
    if (!board.spread && depth > 1) return face(card, wild, { key, "aria-hidden": true });
    const open = reach?.pileOpen.includes(depth);
    return face(card, wild, {
      key,
      class: open && "lit",
      tabindex: reach && (open && depth > 1 ? 0 : -1),
      "aria-label": `Pile, ${depth > 1 ? `${depth} deep` : "top"}: ${cardName(card)}`,
      "data-drag": open && `pile ${depth}`,
      onclick: reach && (() => reach.pile(depth)),
    });
  });
  const gap = h(reach ? "button" : "span", {
    class: ["card gap", reach?.pileOpen.length && "lit"],
    role: reach ? null : "img",
    tabindex: reach && -1,
    "aria-label": "Pile, empty",
    onclick: reach && (() => reach.pile(1)),
  });
  return h("span", { class: "run" }, cards.length ? cards : gap);
}

/** @param {Card[]} cards @param {number} number @param {string | null} wild @param {Reach} [reach] */
function meld(cards, number, wild, reach) {
  const open = reach?.meldsOpen.includes(number);
  return h(
    reach ? "button" : "div",
    {
      class: ["meld", open && "lit"],
      key: `meld-${number}`,
      role: reach ? null : "img",
      tabindex: reach && (open ? 0 : -1),
      "aria-label": `Meld ${number}: ${spoken([cards])}`,
      "data-drop": `meld ${number}`,
      onclick: reach && (() => reach.meld(number)),
    },
    run(cards, wild),
  );
}
