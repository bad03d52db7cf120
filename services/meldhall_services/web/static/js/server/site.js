/** What the server put in the page: its address as others reach it, and its games. */

import { byId } from "../ui/dom.js";

/** @type {{url: string, open_tables: boolean, idle: number, games: Game[]}} */
export const site = JSON.parse(byId("site").textContent ?? "");

/** @param {string} rules */
export const gameOf = (rules) => site.games.find((game) => game.name === rules);

/** @param {string} rules */
export function gameTitle(rules) {
  return gameOf(rules)?.title ?? rules;
}
