/** Taking a seat, and finding it again. The entropy and the request's key are saved before anything is sent. */

import { get, post, randomHex, uuid } from "../kit/api.js";
import { load, save } from "../kit/saved.js";
import { seatCommitment } from "./chain.js";

const MOST_LISTED = 6; // under "Your games" in the lobby

/**
 * @typedef {object} HeldSeat
 * @property {string} table
 * @property {number} seat
 * @property {string} entropy
 * @property {string} key
 * @property {string} [token] absent until the server's answer has come
 * @property {boolean} [inherited] another device sat down, so the entropy here was never committed to
 */

/** What a table's token says of itself. Only the server can tell whether it is genuine. @param {string} token */
export function claimOf(token) {
  const [kind, table, seat] = token.split(".");
  return { kind, table, seat: Number(seat) };
}

/** @param {string} table @param {number} seat @returns {HeldSeat | null} */
export function heldSeat(table, seat) {
  return load(`table:${table}:seat:${seat}`);
}

/** This tab's seat at the table, else the one that this browser took last. @param {string} table */
export function ownSeat(table) {
  const held = heldSeat(table, history.state?.seat ?? load(`table:${table}:seat`));
  return held?.token ? held : null;
}

/** Sit with an invitation or a seat's token. Doing so again is harmless. @param {string} token */
export async function takeSeat(token) {
  const { kind, table, seat } = claimOf(token);
  const name = `table:${table}:seat:${seat}`;
  const known = heldSeat(table, seat);
  const held = known ?? { table, seat, entropy: randomHex(32), key: uuid() };
  /** A seat's token is good without sitting again. @type {View | null} */
  const view = kind === "seat" ? await get(`/v1/tables/${table}`, { token }) : null;
  if (view && (view.seats[seat].sat || view.status === "ended")) {
    held.inherited ??= !known;
    held.token = token;
  } else {
    save(name, held);
    const commitment = await seatCommitment(table, seat, held.entropy);
    held.token = (await post(`/v1/tables/${table}/sit`, { commitment }, { token, key: held.key })).token;
  }
  save(name, held);
  save(`table:${table}:seat`, seat);
  save("tables", [...new Set([table, ...(load("tables") ?? [])])].slice(0, MOST_LISTED));
  return held;
}
