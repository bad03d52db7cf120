/** What the check of a file finds. Verdicts and codes are those of `meldhall verify`. */

import { quoted } from "../fair/fault.js";

/** @typedef {{stream: string | null, seq: number | null, code: string, message: string, line?: number}} Note */

/**
 * @typedef {object} SeatReport
 * @property {string} name
 * @property {string | null} bot
 * @property {boolean} randomness whether the seat's own went into the deal
 * @property {number} signed moves
 * @property {number} unsigned moves, made while the seat had no key
 * @property {number} forced moves, played by the referee after a time-out
 * @property {string[]} keys the seat's, in order
 * @property {number} unvouchedKeys those of them that came with a replaced link
 */

/** @typedef {{stream: string, noun: string, title: string, hash: string, seats: SeatReport[], standings: Schemas["Placing"][]}} StreamReport */

/**
 * The verdict `unchecked` is this page's own: nothing fails, and the browser cannot check signatures. The counts stop
 * at a failure, and the lists at `MOST_LISTED`.
 * @typedef {object} Report
 * @property {"verified" | "flagged" | "incomplete" | "unsupported" | "failed" | "unchecked"} verdict
 * @property {Note | null} failure
 * @property {Note[]} flags
 * @property {Note[]} gaps
 * @property {Note[]} results those that no table gave
 * @property {StreamReport[]} streams
 * @property {string[]} keys that signed entries
 * @property {boolean} keysNamed whether keys to trust were given
 * @property {boolean} signaturesChecked
 * @property {ReturnType<typeof noCounts>} counts
 * @property {(import("../fair/proof.js").Inclusion & {stream: string, trusted: string[]}) | null} inclusion `trusted`
 *   has the keys of the witnesses that were named
 */

export const MOST_LISTED = 1_000;

export function noCounts() {
  const file = {
    entries: 0,
    signatures: 0,
    tables: 0,
    tournaments: 0,
    flags: 0,
    gaps: 0,
    results: 0,
    receipts: 0,
  };
  const deals = { packs: 0, stocks: 0, contributors: 0, doubtfulSeats: 0 };
  return { ...file, ...deals, signed: 0, unsigned: 0, byBots: 0, forced: 0, unvouchedKeys: 0 };
}

/** @param {Entry} entry @param {string} [name] of the player whom it is about @returns {Note} */
export function rulingNote({ stream, seq, type, data }, name) {
  const what = type.replaceAll("_", " ") + (name ? ` for ${quoted(name)}` : "");
  const reason = data.reason ? ` The reason given: ${quoted(data.reason, 500)}` : "";
  return { stream, seq, code: "ruling", message: `A ruling by ${quoted(data.author)}: ${what}.${reason}` };
}
