/** The seats and tournaments that this browser has through the account, and not as a guest. */

import { forget, load, save, savedNames } from "../browser/storage.js";
import { keepToken, ownToken } from "../tournament/player-storage.js";

/** @returns {import("../fair/seats.js").HeldSeat[]} */
export function accountSeats() {
  return savedNames(/^table:[^:]+:seat:\d+$/)
    .map(load)
    .filter((held) => held?.account);
}

/** @param {string} tournament */
export function isAccountTournament(tournament) {
  const token = ownToken(tournament);
  return token !== null && load(`tournament:${tournament}:account`) === token;
}

/** @param {string | null | undefined} entrant as a table names one: the tournament's id, a slash and the player's number */
export function isAccountEntrant(entrant) {
  const [tournament, player] = (entrant ?? "").split("/");
  return isAccountTournament(tournament) && ownToken(tournament)?.split(".")[2] === player;
}

/** A player's token of this session, in place of any earlier one. @param {string} tournament @param {string} token */
export function keepAccountPlayer(tournament, token) {
  const earlier = ownToken(tournament);
  if (earlier === token && isAccountTournament(tournament)) return;
  for (const name of arrivalsBy(earlier)) save(name, { ...load(name), token });
  keepToken(tournament, token);
  save(`tournament:${tournament}:account`, token);
}

/** @param {string | null} token a player's */
function arrivalsBy(token) {
  return savedNames(/^table:[^:]+:escort$/).filter((name) => load(name)?.token === token);
}

/** Receipts stay: they are evidence, and open nothing. */
export function forgetBelongings() {
  for (const { table, seat, token } of accountSeats()) {
    for (const part of ["seat", "rack", "sent", "witnessed", "past-seeds"]) forget(`table:${table}:${part}:${seat}`);
    forget(`table:${table}:shared:${token}`);
    if (load(`table:${table}:seat`) === seat) forget(`table:${table}:seat`);
  }
  for (const name of savedNames(/^tournament:[^:]+:account$/)) {
    const [tournament, token] = [name.split(":")[1], load(name)];
    if (ownToken(tournament) === token) forget(`tournament:${tournament}:player`);
    [name, `way-back:${tournament}`, ...arrivalsBy(token)].forEach(forget);
  }
}
