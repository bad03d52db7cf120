/** Telling melds apart, to label groups and to word a move. The referee alone judges. */

import { JOKER, unnamed } from "../fair/jokers.js";
import { isWild, RANKS, wildRank } from "./cards.js";

/** With `jokers`, a meld needs two natural cards. @typedef {{acesHigh: boolean, wild: string | null, jokers?: boolean, longSets?: boolean}} MeldRules */

const MOST_CARDS_SPLIT = 16;
const NUMBERS = ["none", "one", "two", "three", "four"];

/** @param {View} view @returns {MeldRules} */
export function meldRules(view) {
  const { aces_high, jokers, declaring } = view.traits;
  return { acesHigh: Boolean(aces_high), wild: wildRank(view), jokers, longSets: declaring?.long_sets };
}

/** Without wild cards every run is pure. @param {Card[]} cards @param {MeldRules} rules */
export function meldKind(cards, { acesHigh, wild, jokers, longSets }) {
  if (cards.length < 3 || cards.length > RANKS.length) return null;
  if (fitsRun(cards, cards.length, acesHigh)) return "pure run";
  const naturals = cards.filter((card) => !isWild(card, wild));
  if (jokers && naturals.length < 2) return null;
  if (fitsRun(naturals, cards.length, acesHigh)) return "run";
  const oneRank = naturals.every((card) => card[0] === naturals[0][0]);
  return (longSets || cards.length <= 4) && oneRank && new Set(naturals).size === naturals.length ? "set" : null;
}

/**
 * Each meld of the table that these cards could make, from the lowest, with the jokers of a run named. Some may be
 * named already.
 * @param {Card[]} cards @param {MeldRules} rules @returns {Groups}
 */
export function readings(cards, rules) {
  const kind = meldKind(cards.map(unnamed), rules);
  if (kind !== "run") return kind ? [cards] : [];
  const known = cards.filter((card) => card !== JOKER).map((card) => card.slice(-2));
  const line = [...RANKS, ...(rules.acesHigh ? "A" : "")].map((rank) => rank + known[0][1]);
  const runs = line.map((_, start) => line.slice(start, start + cards.length));
  const fitting = runs.filter((run) => run.length === cards.length && known.every((card) => run.includes(card)));
  if (new Set(known).size < known.length) return [];
  return (cards.length === RANKS.length ? fitting.slice(-1) : fitting) // all 13 ranks are one reading
    .map((run) => run.map((card) => (cards.includes(card) ? card : `${JOKER}=${card}`)));
}

/** Could these cards all be in one run of that length? @param {Card[]} cards @param {number} length @param {boolean} acesHigh */
function fitsRun(cards, length, acesHigh) {
  if (cards.some((card) => !card[1] || card[1] !== cards[0][1]) || new Set(cards).size < cards.length) return false;
  const low = cards.map((card) => RANKS.indexOf(card[0]));
  const readings = acesHigh ? [low, low.map((rank) => rank || RANKS.length)] : [low];
  return readings.some((ranks) => Math.max(...ranks) - Math.min(...ranks) < length);
}

/** The cards as melds with none left over, the longest first, or null. @param {Card[]} cards @param {MeldRules} rules @returns {Groups | null} */
export function asMelds(cards, rules) {
  if (!cards.length) return [];
  if (cards.length > MOST_CARDS_SPLIT) return null;
  // The first card's meld is sought among those of its rank or suit, so it should not be a joker.
  const [first, ...others] = [...cards].sort((a, b) => Number(isWild(a, null)) - Number(isWild(b, null)));
  /** @type {number[][]} */
  let companies = [[]];
  others.forEach((card, index) => {
    if (card[0] !== first[0] && card[1] !== first[1] && !isWild(card, null)) return;
    companies = companies.flatMap((company) => [[...company, index], company]);
  });
  for (const company of companies.sort((a, b) => b.length - a.length)) {
    const meld = [first, ...company.map((index) => others[index])];
    const rest =
      meldKind(meld, rules) &&
      asMelds(
        others.filter((_, index) => !company.includes(index)),
        rules,
      );
    if (rest) return [meld, ...rest];
  }
  return null;
}

/**
 * Why these groups would be a wrong declaration, or null.
 * @param {Groups} groups @param {MeldRules} rules @param {DeclarationRules} needed
 */
export function declarationFault(groups, rules, needed) {
  const kinds = groups.map((group) => meldKind(group, rules));
  if (kinds.includes(null)) return "Not all of your cards are in sets and runs.";
  const pure = kinds.filter((kind) => kind === "pure run").length;
  const runs = kinds.filter((kind) => kind !== "set").length;
  if (needed.pure_runs && !pure) return "You have no pure run: one in which no wild card stands in.";
  if (pure < needed.pure_runs) return `You need ${NUMBERS[needed.pure_runs]} pure runs, and have ${NUMBERS[pure]}.`;
  return runs < needed.runs ? `You need ${NUMBERS[needed.runs]} runs, and have ${NUMBERS[runs]}.` : null;
}

/** What these cards count as deadwood, in a game with a knock. @param {Card[]} cards @param {Traits} traits */
export function deadwoodOf(cards, { ace_count = 1 }) {
  return cards.reduce((sum, [rank]) => sum + (rank === "A" ? ace_count : Math.min(RANKS.indexOf(rank) + 1, 10)), 0);
}
