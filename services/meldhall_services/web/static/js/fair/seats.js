/** Taking a seat, and finding it again. The entropy and the request's key are saved before anything is sent. */

import { load, save } from "../browser/storage.js";
import { get, Problem, post, randomHex, uuid } from "../server/api.js";
import { seatCommitment } from "./chain.js";
import { startRecord } from "./sent-moves.js";
import { newSigner } from "./signing.js";

/**
 * @typedef {object} HeldSeat
 * @property {string} table
 * @property {number} seat
 * @property {string} entropy
 * @property {string} key the Idempotency-Key of its requests
 * @property {string} [satWith] the public key that this browser gave on sitting down
 * @property {string} [token] absent until the server's answer has come
 * @property {boolean} [inherited] another device sat down
 */

/** What a token says of itself. Only the server can tell whether it is genuine. @param {string} token */
export function claimOf(token) {
  const [kind, stream, number, generation] = token.split(".");
  return { kind, stream, number: Number(number), generation: Number(generation) };
}

/** @param {string} table @param {number} seat @returns {HeldSeat | null} */
export function heldSeat(table, seat) {
  return load(`table:${table}:seat:${seat}`);
}

/** The seat that the address names, else this tab's, else the one that this browser took first. @param {string} table */
export function ownSeat(table) {
  const named = new URLSearchParams(location.search).get("as");
  const held = heldSeat(table, named ?? history.state?.seat ?? load(`table:${table}:seat`));
  return held?.token ? held : null;
}

/** The page of a seat that this browser holds. @param {string} table @param {number} seat */
export function seatAddress(table, seat) {
  return `/tables/${table}${load(`table:${table}:seat`) === seat ? "" : `?as=${seat}`}`;
}

/** What this browser has of the seat, unless the host has made this invitation since. @param {string} token */
export function knownSeat(token) {
  const { kind, stream, number, generation } = claimOf(token);
  const known = heldSeat(stream, number);
  return kind === "invitation" && known?.token && claimOf(known.token).generation < generation ? null : known;
}

/**
 * Sit with an invitation or a seat's token. Doing so again is harmless.
 * @param {string} token @param {string} [entropy] that of a seat which is carried here
 */
export async function takeSeat(token, entropy = randomHex(32)) {
  const { kind, stream: table, number: seat } = claimOf(token);
  const name = `table:${table}:seat:${seat}`;
  /** A seat's token is good without sitting again. @type {View | null} */
  const view = kind === "seat" ? await get(`/v1/tables/${table}`, { token }) : null;
  const signer = await newSigner({ table, seat });
  const known = knownSeat(token); // nothing is awaited from here until it is saved, so that two tabs agree
  const held = known ?? { table, seat, entropy, key: uuid(), satWith: signer?.key };
  if (!known) startRecord(held);
  if (view && (view.seats[seat].sat || view.status === "ended")) {
    held.inherited ??= !known;
    held.token = token;
  } else {
    save(name, held);
    const request = { commitment: await seatCommitment(table, seat, held.entropy), key: held.satWith };
    try {
      held.token = (await post(`/v1/tables/${table}/sit`, request, { token, key: held.key })).token;
    } catch (error) {
      if (!(view && error instanceof Problem && error.code === "seat_taken")) throw error;
      Object.assign(held, { token, inherited: true }); // the player's other device was quicker
    }
  }
  save(name, held);
  if (load(`table:${table}:seat`) === null) save(`table:${table}:seat`, seat);
  return held;
}
