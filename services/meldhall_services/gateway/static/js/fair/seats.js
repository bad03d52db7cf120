/** Taking a seat, and finding it again. The entropy and the request's key are saved before anything is sent. */

import { Problem, post, randomHex, uuid } from "../kit/api.js";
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
  const held = heldSeat(table, seat) ?? { table, seat, entropy: randomHex(32), key: uuid() };
  const name = `table:${table}:seat:${seat}`;
  save(name, held);
  try {
    const commitment = await seatCommitment(table, seat, held.entropy);
    held.token = (await post(`/v1/tables/${table}/sit`, { commitment }, { token, key: held.key })).token;
  } catch (error) {
    const satAlready = error instanceof Problem && ["seat_taken", "match_over"].includes(error.code);
    if (kind !== "seat" || !satAlready) throw error;
    held.inherited ??= !held.token;
    held.token = token;
  }
  save(name, held);
  save(`table:${table}:seat`, seat);
  save("tables", [...new Set([table, ...(load("tables") ?? [])])].slice(0, MOST_LISTED));
  return held;
}
