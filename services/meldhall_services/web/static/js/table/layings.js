/** The ways in which some cards could go on the table. The player is asked only if there are several. */

import { JOKER, named } from "../fair/jokers.js";
import { cardsIn, notated, standsFor } from "./cards.js";
import { pick } from "./confirm.js";
import { meldRules, readings } from "./melds.js";

/** @import {Way} from "./confirm.js" */

/** The move, or a question that leads to it. @param {Way[]} ways */
export function moveAmong(ways) {
  if (ways.length < 2) return ways[0]?.move;
  const kinds = new Set(ways.map(({ move }) => move.split(" ")[0]));
  const melds = new Set(ways.map(({ move }) => move.split(" on ")[1]));
  if (melds.size > 1) return () => pick("Which meld?", "More than one fits.", ways);
  if (kinds.size > 1) return () => pick("Swap, or lay off?", "After a swap the joker is in your hand.", ways, true);
  if (kinds.has("swap")) return () => pick("Swap which card?", "After a swap the joker is in your hand.", ways, true);
  return () => pick("What does the joker stand for?", "It stays that card for as long as it lies there.", ways, true);
}

/** @param {View} view @param {Groups} groups each of which is a meld @returns {Way[]} */
export function waysToMeld(view, groups) {
  /** @type {Groups[]} */
  let ways = [[]];
  for (const group of groups) {
    ways = ways.flatMap((before) => readings(group, meldRules(view)).map((meld) => [...before, meld]));
  }
  return ways.map((melds) => ({
    move: `meld ${notated(melds)}`,
    words: [melds.flat().filter(standsFor)],
    shown: melds,
  }));
}

/** @param {View} view @param {Card[]} cards @param {number} [on] the meld's number, or any @returns {Way[]} */
export function waysToLayOff(view, cards, on) {
  const melds = cards.length && view.legal.length && view.board?.phase === "play" ? view.board.melds : [];
  return melds.map(named).flatMap((meld, index) =>
    (on && on !== index + 1 ? [] : readings([...meld, ...cards], meldRules(view))).map((longer) => {
      const names = longer.filter((card) => standsFor(card) && !meld.includes(card));
      const laid = cards.map((card) => (card === JOKER && names.shift()) || card);
      return {
        move: `layoff ${laid.join(" ")} on ${index + 1}`,
        words: ["Lay off ", laid, " here"],
        shown: [laid.some(standsFor) ? longer : meld],
        on: index + 1,
      };
    }),
  );
}

/** With no card selected, any that is held. @param {View} view @param {Card[]} cards @param {number} [on] @returns {Way[]} */
export function waysToSwap(view, cards, on) {
  return view.legal
    .filter((move) => move.startsWith("swap ") && (!cards.length || `${cards}` === `${cardsIn(move)}`))
    .map((move) => ({ move, on: Number(move.split(" on ")[1]) }))
    .filter((way) => !on || way.on === on)
    .map((way) => ({
      ...way,
      words: ["Swap ", cardsIn(way.move), " for the joker"],
      shown: [named(view.board?.melds[way.on - 1] ?? [])],
    }));
}

/** What a tap on a meld could do with these cards. @param {View} view @param {Card[]} cards @param {number} [on] */
export function waysOntoMeld(view, cards, on) {
  return [...waysToSwap(view, cards, on), ...waysToLayOff(view, cards, on)];
}
