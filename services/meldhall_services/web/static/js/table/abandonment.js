/** The warning that a table without a clock is about to be abandoned. */

import { site } from "../server/site.js";
import { h } from "../ui/dom.js";
import { duration, listed } from "../ui/words.js";

/** Of the time for which a table waits, the part that passes without a warning: an hour of a day. */
const QUIET = 1 / 24;

/** @param {View} view @param {number} now the server's time */
export function abandonmentWarning({ abandons_at, awaited, seat, seats, stage, broadcast }, now) {
  const left = (Number(abandons_at) - now) / 1000;
  if (!abandons_at || broadcast || left > site.idle * (1 - QUIET)) return null;
  const own = seat !== null && awaited.includes(seat);
  const who = own ? "you" : listed(awaited.map((each) => seats[each].name));
  const does = (stage === "move" ? "move" : "come") + (own || awaited.length > 1 ? "" : "s");
  return h("p", { class: "notice warn" }, `Unless ${who} ${does}, this table is abandoned in ${duration(left)}.`);
}
