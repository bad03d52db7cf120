/** Carrying a seat, or a place in a tournament, to another device. The link holds all that the other device needs. */

import { signingSeeds } from "../account/seat-secrets.js";
import { signedIn } from "../account/session.js";
import { load, save } from "../browser/storage.js";
import { get } from "../server/api.js";
import { publicLink, shareLink } from "../ui/share.js";
import { isHex } from "./bytes.js";
import { claimOf, takeSeat } from "./seats.js";
import { keepShared, seedToShare } from "./shared-keys.js";
import { handOverTo } from "./signing.js";

/** @import {HeldSeat} from "./seats.js" */
/** @import {HandOver} from "./shared-keys.js" */

const title = "Play on another device";
const note =
  "Open it on your other device; this one goes on working too. Whoever has this link can see your cards and " +
  "sign moves as you, so show it to nobody.";

/** With the entropy, the other device can reveal it and check that it is in the deal. @param {HeldSeat} held @param {View} view */
export async function offerSeat(held, view) {
  const { table, seat, token = "", entropy } = held;
  markCarried(table, seat);
  const seed = signingSeeds(held)[0]?.lent ?? seedToShare(token);
  offer(`/tables/${table}`, [token, entropy, seed], await handOverTo(held, view, seed));
}

/**
 * @param {string} tournament @param {string} player the token
 * @param {{table: string, seat: number, token?: string} | null} seat at a table that is open
 */
export async function offerPlayer(tournament, player, seat) {
  markPlayerCarried(tournament);
  const seed = seedToShare(player);
  /** @type {View | null} */
  const view = seat && (await get(`/v1/tables/${seat.table}`, { token: seat.token }));
  const handOver = seat && view && view.status !== "ended" ? await handOverTo({ ...seat, player }, view, seed) : null;
  offer(`/tournaments/${tournament}/play`, [player, handOver?.table ?? "", seed], handOver);
}

/** @param {string} path @param {string[]} parts @param {HandOver | null} handOver */
function offer(path, parts, handOver) {
  const all = handOver ? [...parts, handOver.n, handOver.sig, handOver.nullSig] : parts;
  shareLink({ title, note, link: publicLink(`${path}#${all.join("~")}`) });
}

/** @param {string} secret what follows a link's `#` */
export function tokenIn(secret) {
  return secret.split("~")[0];
}

/** @param {string} secret what follows the link's `#`, which may be a seat's token alone */
export async function receiveSeat(secret) {
  const [token, entropy] = secret.split("~");
  const held = await takeSeat(token, isHex(entropy, 32) ? entropy : undefined);
  keepKeys(secret, claimOf(token).stream);
  if (held.inherited) markCarried(held.table, held.seat);
  return held;
}

/** @param {string} tournament @param {string} secret what follows the link's `#`, whose token the server has taken */
export function receivePlayer(tournament, secret) {
  keepKeys(secret, secret.split("~")[1]);
  markPlayerCarried(tournament);
}

/** Parts that were cut short are passed over. The table's page then says that it lacks the key. @param {string} secret @param {string} table */
function keepKeys(secret, table) {
  const [token, , seed, count, sig, nullSig] = secret.split("~");
  if (!isHex(seed, 32)) return;
  const whole = /^\d{1,9}$/.test(count) && (sig === "" || isHex(sig, 64)) && isHex(nullSig, 64);
  keepShared(token, seed, whole ? { table, n: Number(count), seed, sig, nullSig } : null);
}

/** @param {string} table @param {number} seat */
export function markCarried(table, seat) {
  save(`table:${table}:carried:${seat}`, true);
}

/** @param {string} tournament */
export function markPlayerCarried(tournament) {
  save(`tournament:${tournament}:carried`, true);
}

/** Whether the player has an account, or is known to use a second device, whose unsigned moves are then no cause for alarm. @param {View} view */
export function isCarried({ id, seat, seats, tournament }) {
  if (seats[Number(seat)].account && seats[Number(seat)].account === signedIn()?.id) return true;
  return Boolean(load(`table:${id}:carried:${seat}`) || (tournament && load(`tournament:${tournament}:carried`)));
}
