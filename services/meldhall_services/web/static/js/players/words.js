/** Ratings and rated players, as profiles and leaderboards show them. */

import { markedName } from "../account/names.js";
import { HOUSE_BOTS } from "../table/house-bots.js";
import { h } from "../ui/dom.js";

/** @param {string} rules @param {boolean} [bots] */
export function leaderboardPath(rules, bots) {
  return `/leaderboard?game=${rules}${bots ? "&kind=bots" : ""}`;
}

/** A house bot has no profile. @param {Schemas["RatedPlayer"]} player */
export function ratedName({ id, handle, bot, house }) {
  const name = house ? { name: HOUSE_BOTS.get(handle) ?? handle } : { name: handle, account: id };
  return h("span", { class: "tagged" }, markedName(name), bot && !house && h("span", { class: "badge" }, "Bot"));
}

/** As "7 won, 1 drawn, 4 lost". @param {{wins: number, draws: number, losses: number}} results */
export function resultWords({ wins, draws, losses }) {
  return [`${wins}\u00a0won`, draws && `${draws}\u00a0drawn`, `${losses}\u00a0lost`].filter(Boolean).join(", ");
}
