/** What a player seeks: the terms that this browser remembers, and terms in words. */

import { signedIn } from "../account/session.js";
import { load, save } from "../browser/storage.js";
import { clockWords, isSameClock, USUAL_CLOCK } from "../table/clock-choices.js";

/** With `bots`, bots' accounts are met too. @typedef {Pick<Schemas["Waiting"], "rules" | "rated" | "seats" | "clock"> & {bots?: boolean}} Terms */

/** What one tap on the game seeks. @param {Game} game @returns {Terms} */
export function usualTerms(game) {
  const { seats = 2, clock = USUAL_CLOCK, bots = false } = load(`seek:${game.name}`) ?? {};
  return { rules: game.name, rated: mayRate(game) && wantsRated(), seats, clock, bots };
}

/** @param {Game} game @param {Terms} terms */
export function rememberTerms(game, { rated, seats, clock, bots }) {
  save(`seek:${game.name}`, { seats, clock, bots });
  if (mayRate(game)) setWantsRated(rated);
}

/** @param {Game} game */
export function mayRate(game) {
  return Boolean(signedIn() && game.has_ratings);
}

/** @returns {boolean} */
export function wantsRated() {
  return load("seek-rated") ?? true;
}

/** @param {boolean} rated */
export function setWantsRated(rated) {
  save("seek-rated", rated);
}

/** @param {Terms} one @param {Terms} other */
export function areSameTerms(one, other) {
  const alike = one.rules === other.rules && one.rated === other.rated && one.seats === other.seats;
  return alike && isSameClock(one.clock, other.clock);
}

/** As "Rated · 3 players · 45 s a turn, 2 min spare". `brief` leaves out the usual clock. @param {Terms} terms */
export function termsWords({ rated, seats, clock, bots }, brief = false) {
  const time =
    clock && !(brief && isSameClock(clock, USUAL_CLOCK)) && clockWords(brief ? { ...clock, bank: 0 } : clock);
  const parts = [rated ? "Rated" : "Casual", seats > 2 && `${seats} players`, time, bots && "bots too"];
  return parts.filter(Boolean).join(" · ");
}
