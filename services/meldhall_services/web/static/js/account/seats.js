/** Finding the account's seat at a table, on whichever device it was taken. */

import { adoptSeat } from "../fair/seats.js";
import { get } from "../server/api.js";
import { asAccount, signedIn } from "./session.js";

/**
 * `token` is for sitting down, unless the seat is `held`. Null if the account has no seat there.
 * @param {string} table @returns {Promise<{token: string, held?: import("../fair/seats.js").HeldSeat} | null>}
 */
export async function findSeat(table) {
  const account = signedIn()?.id;
  if (!account) return null;
  /** @type {Schemas["OwnSeat"] | null} */
  const seat = await asAccount((token) => get(`/v1/tables/${table}/seat`, { token }));
  if (!seat || signedIn()?.id !== account) return null;
  return { token: seat.token, held: seat.sat ? adoptSeat(seat.token, account, seat.rekey) : undefined };
}
