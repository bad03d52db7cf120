/** What the server put in the page: its address as others reach it, and its games. */

import { byId } from "./dom.js";

/** @type {{url: string, open_tables: boolean, games: Game[]}} */
export const site = JSON.parse(byId("site").textContent ?? "");

/** @param {string} rules */
export function gameTitle(rules) {
  return site.games.find((game) => game.name === rules)?.title ?? rules;
}
