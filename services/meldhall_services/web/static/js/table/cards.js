/** Cards as pictures, as text and as speech. */

import { JOKER, unnamed } from "../fair/jokers.js";
import { h } from "../ui/dom.js";

export const RANKS = "A23456789TJQK";

const RANK_NAMES = "ace two three four five six seven eight nine ten jack queen king".split(" ");
/** @type {Record<string, [sign: string, name: string]>} */
const SUITS = { s: ["♠", "spades"], h: ["♥", "hearts"], c: ["♣", "clubs"], d: ["♦", "diamonds"] };
const SUIT_ORDER = Object.keys(SUITS); // black and red by turns
const CARD = /\b((X=)?[A2-9TJQK][cdhs]|X)\b/g;
const AS_TEXT = "\ufe0e"; // else phones draw a suit as an emoji

/** Words with cards among them. @typedef {(string | Card[])[]} Phrase */

/** What a named joker, such as `X=7h`, stands for. @param {Card} card */
export function standsFor(card) {
  return unnamed(card) === card ? null : card.slice(-2);
}

/** @param {Card} card @returns {string} */
export function cardName(card) {
  const other = standsFor(card);
  if (other) return `joker as ${cardName(other)}`;
  return card === JOKER ? "joker" : `${RANK_NAMES[RANKS.indexOf(card[0])]} of ${SUITS[card[1]][1]}`;
}

/** @param {Card} card @returns {string} */
function cardText(card) {
  const other = standsFor(card);
  if (other) return `Joker as ${cardText(other)}`;
  return card === JOKER ? "Joker" : rankText(card[0]) + SUITS[card[1]][0] + AS_TEXT;
}

/** @param {string} rank */
export function rankText(rank) {
  return rank === "T" ? "10" : rank;
}

/** The wild rank of the hand on the board, or of one that was scored. @param {View} view @param {Board | Score | null} hand */
export function wildRank(view, hand = view.board) {
  if (!hand?.wild) return null;
  return hand.wild === JOKER ? (view.traits.joker_names ?? null) : hand.wild[0];
}

/** @param {Card} card @param {string | null} wild the wild rank */
export function isWild(card, wild) {
  return card === JOKER || card[0] === wild;
}

/** @param {Card} a @param {Card} b */
export function bySuit(a, b) {
  return SUIT_ORDER.indexOf(a[1]) - SUIT_ORDER.indexOf(b[1]) || byRank(a, b);
}

/** @param {Card} a @param {Card} b */
export function byRank(a, b) {
  return RANKS.indexOf(a[0]) - RANKS.indexOf(b[0]) || SUIT_ORDER.indexOf(a[1]) - SUIT_ORDER.indexOf(b[1]);
}

/**
 * With `onclick` it is a button. A named joker shows the card that it stands for, and a star.
 * @param {Card} card @param {string | null} [wild] @param {import("../ui/dom.js").Props} [props]
 */
export function face(card, wild = null, props = {}) {
  const [held, shown] = [unnamed(card), standsFor(card) ?? card];
  const stands = isWild(held, wild);
  return h(
    props.onclick ? "button" : "span",
    {
      key: card,
      role: props.onclick ? null : "img",
      "aria-label": cardName(card) + (stands && held !== JOKER ? ", wild" : ""),
      "data-card": held,
      ...props,
      class: [
        "card",
        `suit-${shown[1] ?? "x"}`,
        `rank-${shown[0]}`,
        stands && "wild",
        held === JOKER && "joker",
        props.class,
      ].flat(),
    },
    h("b", { "data-rank": shown === JOKER ? "JOKER" : rankText(shown[0]) }),
    stands && shown !== JOKER && h("i", {}, held === JOKER ? "★" : "W"),
  );
}

export function back() {
  return h("span", { class: "card back" });
}

/** Overlapping cards. @param {Card[]} cards @param {string | null} [wild] */
export function run(cards, wild = null) {
  return h(
    "span",
    { class: "run" },
    cards.map((card) => face(card, wild)),
  );
}

/** @param {Phrase} phrase */
export function written(phrase) {
  /** @param {Card} card */
  const chip = (card) =>
    h("b", { class: ["named", `suit-${card.at(-1)}`], role: "img", "aria-label": cardName(card) }, cardText(card));
  return phrase.map((part) => (typeof part === "string" ? part : part.map((card) => [h("wbr"), chip(card)])));
}

/** @param {Phrase} phrase */
export function spoken(phrase) {
  return phrase.map((part) => (typeof part === "string" ? part : part.map(cardName).join(", "))).join("");
}

/** Several groups, as in "5♥ 6♥ 7♥ and 9♣ 9♦ 9♠". @param {Groups} groups @returns {Phrase} */
export function groupsPhrase(groups) {
  return groups.flatMap((group, index) => (index ? [" and ", group] : [group]));
}

/** The cards that a move in record notation names. @param {string} move @returns {Card[]} */
export function cardsIn(move) {
  return move.match(CARD) ?? [];
}

/** A refusal, with its cards as a player writes them. @param {string} message */
export function withSigns(message) {
  return message.replace(CARD, cardText);
}

/** Groups in record notation. @param {Groups} groups */
export function notated(groups) {
  return groups.map((group) => group.join(" ")).join(", ");
}
