/** The little of each game's rules, in version 1, that a deal depends on. */

import { Fault, quoted } from "../fair/fault.js";

/** @typedef {Record<string, Json>} Options */
/** @typedef {{dealer: number, winner: number | null}} LastHand */

/**
 * @typedef {object} Dealing
 * @property {string} title
 * @property {[number, number]} players the fewest and the most
 * @property {(players: number) => Card[]} pack in pack order
 * @property {(players: number) => number} handSize
 * @property {boolean} [hasHouse] it deals, to itself last, and no card is turned up
 * @property {boolean} [hasWild] the card after the upcard is turned up too
 * @property {(last: LastHand, players: number, options: Options) => number} [dueToDeal] the seat to the left if absent
 * @property {(total: number, options: Options) => boolean} [isOut]
 */

export const JOKER = "X";
export const PACK = [..."cdhs"].flatMap((suit) => [..."A23456789TJQK"].map((rank) => rank + suit));

/** @type {Record<string, Dealing>} */
export const GAMES = {
  basic: {
    title: "Rummy",
    players: [2, 6],
    pack: () => PACK,
    handSize: (players) => (players === 2 ? 10 : players <= 4 ? 7 : 6),
    dueToDeal: ({ dealer, winner }, players, { next_dealer }) =>
      players === 2 && next_dealer === "winner" ? (winner ?? dealer + 1) : dealer + 1,
  },
  500: {
    title: "500 Rum",
    players: [2, 8],
    pack: (players) => (players >= 5 ? [...PACK, ...PACK] : PACK),
    handSize: (players) => (players === 2 ? 13 : 7),
  },
  vegas: { title: "Vegas Three Card Rummy", players: [1, 6], pack: () => PACK, handSize: () => 3, hasHouse: true },
  gin: {
    title: "Gin Rummy",
    players: [2, 2],
    pack: () => PACK,
    handSize: () => 10,
    dueToDeal({ dealer, winner }, _, { next_dealer }) {
      if (next_dealer === "left") return 1 - dealer;
      if (winner === null) return dealer;
      return next_dealer === "winner" ? winner : 1 - winner;
    },
  },
  indian: {
    title: "Indian Rummy",
    players: [2, 6],
    pack: () => [...PACK, ...PACK, JOKER, JOKER],
    handSize: () => 13,
    hasWild: true,
    isOut: (total, { format, target }) => format === "pool" && total >= target,
  },
};

/** @param {{rules: string, rules_version?: number | null}} named by a table or a tournament's plan */
export function gameOf({ rules, rules_version: version }) {
  if (!Object.hasOwn(GAMES, rules)) throw new Fault("unsupported", `This page knows no game ${quoted(rules)}.`);
  if ((version ?? 1) !== 1) throw new Fault("unsupported", `This page knows no version ${version} of ${rules}.`);
  return GAMES[rules];
}
