/** Carrying a seat, or a place in a tournament, to another device. The link holds all that the other device needs. */

import { load, save } from "../browser/storage.js";
import { publicLink, shareLink } from "../ui/share.js";
import { takeSeat } from "./seats.js";

/** @import {HeldSeat} from "./seats.js" */

const title = "Play on another device";
const note =
  "Open it on your other device; this one goes on working too. Whoever has this link can see your cards and " +
  "move for you, so show it to nobody.";

/** With the entropy, the other device can reveal it and check that it is in the deal. @param {HeldSeat} held */
export function offerSeat({ table, seat, token, entropy }) {
  markCarried(table, seat);
  shareLink({ title, note, link: publicLink(`/tables/${table}#${token}~${entropy}`) });
}

/** @param {string} tournament @param {string} token the player's */
export function offerPlayer(tournament, token) {
  markPlayerCarried(tournament);
  shareLink({ title, note, link: publicLink(`/tournaments/${tournament}/play#${token}`) });
}

/** @param {string} secret what follows the link's `#`: a seat's token, with or without its entropy */
export async function receiveSeat(secret) {
  const [token, entropy = ""] = secret.split("~");
  const held = await takeSeat(token, /^[0-9a-f]{64}$/.test(entropy) ? entropy : undefined);
  if (held.inherited) markCarried(held.table, held.seat);
  return held;
}

/** @param {string} table @param {number} seat */
export function markCarried(table, seat) {
  save(`table:${table}:carried:${seat}`, true);
}

/** @param {string} tournament */
export function markPlayerCarried(tournament) {
  save(`tournament:${tournament}:carried`, true);
}

/** Whether the player is known to use a second device, whose moves are then no cause for alarm. @param {View} view */
export function isCarried({ id, seat, tournament }) {
  return Boolean(load(`table:${id}:carried:${seat}`) || (tournament && load(`tournament:${tournament}:carried`)));
}
