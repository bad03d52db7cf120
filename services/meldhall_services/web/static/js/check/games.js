/** The little of each game's rules, in version 1, that a deal depends on. */

import { Fault, quoted } from "../fair/fault.js";
import { JOKER } from "../fair/jokers.js";

/** @typedef {Record<string, Json>} Options */
/** @typedef {{dealer: number, winner: number | null}} LastHand */

/**
 * @typedef {object} Dealing
 * @property {string} title
 * @property {[number, number]} players the fewest and the most
 * @property {(players: number, options: Options) => Card[]} pack in pack order
 * @property {(players: number) => number} handSize unless an option sets it
 * @property {Record<string, Json[] | null>} [houseRules] the options that need that feature, with the values that a log
 *   may give each; null is any bonus
 * @property {boolean} [hasHouse] it deals, to itself last, and no card is turned up
 * @property {boolean} [hasWild] the card after the upcard is turned up too
 * @property {(last: LastHand, players: number, options: Options) => number} [dueToDeal] the seat to the left if absent
 * @property {(total: number, options: Options) => boolean} [isOut]
 */

export const PACK = [..."cdhs"].flatMap((suit) => [..."A23456789TJQK"].map((rank) => rank + suit));

const LEAST_STOCK = 10;
const LARGEST_BONUS = 1_000_000;
const MELDING_RULES = {
  jokers: [1, 2],
  swap_jokers: [true],
  hand_size: [5, 6, 7, 8, 9, 10, 11, 12, 13],
  values: ["fives"],
};

/** @param {number} count @param {Options} options @returns {Card[]} */
function packs(count, { jokers = 0 }) {
  return [...Array(count).fill(PACK).flat(), ...Array(count * jokers).fill(JOKER)];
}

/** @type {Record<string, Dealing>} */
export const GAMES = {
  basic: {
    title: "Rummy",
    players: [2, 6],
    houseRules: MELDING_RULES,
    pack: (_, options) => packs(1, options),
    handSize: (players) => (players === 2 ? 10 : players <= 4 ? 7 : 6),
    dueToDeal: ({ dealer, winner }, players, { next_dealer }) =>
      players === 2 && next_dealer === "winner" ? (winner ?? dealer + 1) : dealer + 1,
  },
  500: {
    title: "500 Rum",
    players: [2, 8],
    houseRules: { ...MELDING_RULES, last_discard: ["required"] },
    pack: (players, options) => packs(players >= 5 ? 2 : 1, options),
    handSize: (players) => (players === 2 ? 13 : 7),
  },
  vegas: { title: "Vegas Three Card Rummy", players: [1, 6], pack: () => PACK, handSize: () => 3, hasHouse: true },
  gin: {
    title: "Gin Rummy",
    players: [2, 2],
    houseRules: { game_bonus: null, box_bonus: null, shutout: [true], spades_double: [true] },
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
    houseRules: { long_sets: [true] },
    pack: () => [...PACK, ...PACK, JOKER, JOKER],
    handSize: () => 13,
    hasWild: true,
    isOut: (total, { format, target }) => format === "pool" && total >= target,
  },
};

/**
 * Whether a table plays by house rules. It refuses any that the game does not allow, since the deal depends on them.
 * @param {Dealing} game @param {Options} options @param {number} players
 */
export function usesHouseRules(game, options, players) {
  const own = game.houseRules ?? {};
  const used = Object.keys(options).filter((name) => Object.hasOwn(own, name) || Object.hasOwn(MELDING_RULES, name));
  for (const name of used) {
    const value = options[name];
    const isBonus = Number.isInteger(value) && value >= 1 && value <= LARGEST_BONUS;
    if (!(own[name] === null ? isBonus : own[name]?.includes(value))) {
      throw new Fault("bad_data", `A log of ${game.title} cannot give the option ${name} this value.`);
    }
  }
  for (let count = 2; options.hand_size && count <= players; count++) {
    if (game.pack(count, options).length - count * options.hand_size - 1 < LEAST_STOCK) {
      throw new Fault("bad_data", `Hands of ${options.hand_size} would leave ${count} players too small a stock.`);
    }
  }
  return used.length > 0;
}

/** @param {{rules: string, rules_version?: number | null}} named by a table or a tournament's plan */
export function gameOf({ rules, rules_version: version }) {
  if (!Object.hasOwn(GAMES, rules)) throw new Fault("unsupported", `This page knows no game ${quoted(rules)}.`);
  if ((version ?? 1) !== 1) throw new Fault("unsupported", `This page knows no version ${version} of ${rules}.`);
  return GAMES[rules];
}
