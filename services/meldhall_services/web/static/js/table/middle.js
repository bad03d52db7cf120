/** The middle of the table: the stock, the pile, the wild card, the melds, or the house's hand. */

import { named } from "../fair/jokers.js";
import { h } from "../ui/dom.js";
import { counted } from "../ui/words.js";
import { back, cardName, face, rankText, run, spoken, wildRank } from "./cards.js";

/**
 * How a player reaches into the middle. What is `…Open` is lit; the rest answers a tap with the reason.
 * @typedef {object} MiddleActions
 * @property {boolean} stockOpen
 * @property {number[]} pileOpen depths, 1 for the top card
 * @property {number[]} meldsOpen numbers, from 1
 * @property {() => void} stock
 * @property {(depth: number) => void} pile
 * @property {(number: number) => void} meld
 */

/** @param {View} view @param {Card[] | null} house its cards, if they may be seen @param {MiddleActions} [actions] */
export function middle(view, house, actions) {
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
      stack("stock", `Stock ${board.stock}`, stock(board, actions)),
      stack("pile", "Pile", pile(board, wild, actions)),
    ],
  ];
  return h(
    "div",
    { class: "middle", "data-drop": "table", "data-hand": view.hand_number },
    h("div", { class: ["piles", board.spread && "spread"] }, piles),
    h(
      "div",
      { class: "melds" },
      actions && betting && board.phase === "bet" && h("p", { class: "odds" }, bonusOdds(betting)),
      board.melds.map((cards, index) => meld(view.traits.jokers ? named(cards) : cards, index + 1, wild, actions)),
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

/** @param {Board} board @param {MiddleActions} [actions] */
function stock(board, actions) {
  return h(actions ? "button" : "span", {
    class: ["card", board.stock ? "back" : "gap", actions?.stockOpen && "lit"],
    role: actions ? null : "img",
    tabindex: actions && -1,
    "aria-label": `Stock, ${counted(board.stock, "card")}`,
    "data-drag": actions?.stockOpen && "stock",
    onclick: actions?.stock,
  });
}

/**
 * A squared pile shows one card, with the next under it for when the top one flies off.
 * @param {Board} board @param {string | null} wild @param {MiddleActions} [actions]
 */
function pile(board, wild, actions) {
  const shown = board.spread ? board.pile : board.pile.slice(-2);
  const cards = shown.map((card, index) => {
    const depth = shown.length - index;
    const key = `pile-${board.pile.length - depth}-${card}`;
    if (!board.spread && depth > 1) return face(card, wild, { key, "aria-hidden": true });
    const open = actions?.pileOpen.includes(depth);
    return face(card, wild, {
      key,
      class: open && "lit",
      tabindex: actions && (open && depth > 1 ? 0 : -1),
      "aria-label": `Pile, ${depth > 1 ? `${depth} deep` : "top"}: ${cardName(card)}`,
      "data-drag": open && `pile ${depth}`,
      onclick: actions && (() => actions.pile(depth)),
    });
  });
  const gap = h(actions ? "button" : "span", {
    class: ["card gap", actions?.pileOpen.length && "lit"],
    role: actions ? null : "img",
    tabindex: actions && -1,
    "aria-label": "Pile, empty",
    onclick: actions && (() => actions.pile(1)),
  });
  return h("span", { class: "run" }, cards.length ? cards : gap);
}

/** @param {Card[]} cards @param {number} number @param {string | null} wild @param {MiddleActions} [actions] */
function meld(cards, number, wild, actions) {
  const open = actions?.meldsOpen.includes(number);
  return h(
    actions ? "button" : "div",
    {
      class: ["meld", open && "lit"],
      key: `meld-${number}`,
      role: actions ? null : "img",
      tabindex: actions && (open ? 0 : -1),
      "aria-label": `Meld ${number}: ${spoken([cards])}`,
      "data-drop": `meld ${number}`,
      onclick: actions && (() => actions.meld(number)),
    },
    run(cards, wild),
  );
}
