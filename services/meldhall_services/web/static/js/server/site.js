/** What the server put in the page: its address as others reach it, and its games. */

import { byId } from "../ui/dom.js";
import { labelled, optionWords } from "../ui/words.js";

/** @type {{url: string, open_tables: boolean, idle: number, games: Game[]}} */
export const site = JSON.parse(byId("site").textContent ?? "");

/** @param {string} rules */
const gameOf = (rules) => site.games.find((game) => game.name === rules);

/** @param {string} rules */
export function gameTitle(rules) {
  return gameOf(rules)?.title ?? rules;
}

/** The options that are not at their defaults, in words. @param {string} rules @param {Record<string, OptionValue>} options */
export function houseRules(rules, options) {
  return (gameOf(rules)?.options ?? [])
    .filter((option) => option.name in options && options[option.name] !== option.default)
    .map(({ name }) => `${labelled(name)}: ${optionWords(options[name])}`)
    .join(" · ");
}
