/** What the pages call the house bots, by their names in the API. */

import { gameOf } from "../server/site.js";

export const HOUSE_BOTS = new Map([
  ["master", "Master bot"],
  ["strong", "Strong bot"],
  ["greedy", "Greedy bot"],
  ["random", "Random bot"],
]);

/** Those that the server offers for a game, the strongest first. @param {string} rules @returns {[string, string][]} */
export function botChoices(rules) {
  return (gameOf(rules)?.house_bots ?? []).map((bot) => [bot, HOUSE_BOTS.get(bot) ?? bot]);
}
