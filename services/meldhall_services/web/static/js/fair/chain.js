/** The log's hashes and signatures, as the log format defines them. */

import { digest, fromHex, hex, utf8 } from "./bytes.js";
import { isSignedBy } from "./signatures.js";

export const GENESIS = "00".repeat(32);

/** RFC 8785, for the values that a log holds. @param {Json} value @returns {string} */
export function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`)}}`;
}

/** The bytes that are hashed or signed for a value. @param {Json} value */
export function jcs(value) {
  return utf8(canonical(value));
}

/** @param {string} table @param {number} seat @param {string} entropy */
export async function seatCommitment(table, seat, entropy) {
  return hex(await digest(jcs(["meldhall/1/seat", table, seat, entropy])));
}

/** @param {Entry} entry @param {string} previous the hash before it */
export async function follows({ stream, seq, at, by, type, v, data, hash }, previous) {
  return hash === hex(await digest(fromHex(previous), jcs({ stream, seq, at, by, type, v, data })));
}

/** Null where this browser cannot tell. @param {Entry} entry */
export function signatureHolds({ stream, seq, hash, key, sig }) {
  return isSignedBy(key, sig, jcs(["meldhall/1/entry", stream, seq, hash]));
}
