/** What a seat's player is wanted for, in the same words on every page, and the way there. */

import { load, save } from "../browser/storage.js";
import { seatAddress } from "../fair/seats.js";
import { gameTitle, site } from "../server/site.js";
import { goToTable } from "../tournament/player-storage.js";
import { listed } from "../ui/words.js";

export const READY = "Your table is ready";
export const TURN = "Your turn";

/** Empty if the table can do without its player. @param {Place} place */
export function callWords({ table, seat, sat, stage, awaited, paused }) {
  if (!sat) return READY;
  if (stage === "move" && awaited.includes(seat) && !paused) return TURN;
  return table.status === "playing" && !table.hands && !hasSeenDeal(table.id, seat) ? READY : "";
}

/** As "Gin Rummy with Bo". @param {{rules: string, seats: Player[]}} table @param {number} seat */
export function tableWords({ rules, seats }, seat) {
  const others = listed(seats.filter((_, each) => each !== seat).map(({ name }) => name));
  return gameTitle(rules) + (others && ` with ${others}`);
}

/** The properties of a link to the seat. @param {OwnPlace} place */
export function wayTo({ table: { id, tournament }, seat, token, player }) {
  const key = `${id} ${seat}`;
  if (!player || !tournament) return { key, href: seatAddress(id, seat) };
  /** @param {Event} event */
  const onclick = (event) => {
    event.preventDefault();
    goToTable(tournament, { table: id, token }, player);
  };
  return { key, href: `/tournaments/${tournament}/play`, onclick };
}

/** @param {string} table @param {number} seat */
export function hasSeenDeal(table, seat) {
  return Boolean(load(`table:${table}:seen:${seat}`));
}

/** @param {string} table @param {number} seat */
export function noteDealSeen(table, seat) {
  if (!hasSeenDeal(table, seat)) save(`table:${table}:seen:${seat}`, true);
}

/** Whether half of the time for which a table waits has gone. @param {number | null} at @param {number} now */
export function abandonedSoon(at, now) {
  return at !== null && at - now < (site.idle * 1000) / 2;
}
