/** What this browser remembers of being a player in a tournament. */

import { load, save } from "../browser/storage.js";
import { uuid } from "../server/api.js";

/** The player's token that this browser used last. @param {string} tournament @returns {string | null} */
export function ownToken(tournament) {
  return load(`tournament:${tournament}:player`);
}

/** @param {string} tournament @param {string} token */
export function keepToken(tournament, token) {
  save(`tournament:${tournament}:player`, token);
}

/** An Idempotency-Key, saved before it is sent, so that a lost answer can be had again after a reload. @param {string} purpose */
export function lastingKey(purpose) {
  const key = load(`key:${purpose}`) ?? uuid();
  save(`key:${purpose}`, key);
  return key;
}

/** Whose token led this browser to that table, and from which page. @param {string} table @returns {{token: string, back: string} | null} */
export function arrivalAt(table) {
  return load(`table:${table}:escort`);
}

/** @param {string} tournament @param {{table: string, token: string}} seat @param {string} token */
export function goToTable(tournament, seat, token) {
  const own = `/tournaments/${tournament}/play`;
  const back = location.pathname === own ? own + location.hash : own;
  save(`way-back:${tournament}`, back);
  save(`table:${seat.table}:escort`, { token, back });
  location.assign(`/tables/${seat.table}#${seat.token}`);
}
