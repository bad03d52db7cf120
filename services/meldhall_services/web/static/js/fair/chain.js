/** The log's hashes and signatures, as the log format defines them. */

import { hex } from "../server/api.js";
import { sha256 } from "./sha256.js";

export const GENESIS = "00".repeat(32);

/** RFC 8785, for the values that a log holds. @param {Json} value @returns {string} */
export function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`)}}`;
}

/** @param {string} table @param {number} seat @param {string} entropy */
export function seatCommitment(table, seat, entropy) {
  return digest(encoded(["meldhall/1/seat", table, seat, entropy]));
}

/** @param {Entry} entry @param {string} previous the hash before it */
export async function follows({ stream, seq, at, by, type, v, data, hash }, previous) {
  const hashed = encoded({ stream, seq, at, by, type, v, data });
  return hash === (await digest(Uint8Array.from([...bytesOf(previous), ...hashed])));
}

/** Null where this browser cannot tell. @param {Entry} entry */
export async function signatureHolds({ stream, seq, hash, key, sig }) {
  if (!key || !sig) return false;
  if (!crypto.subtle) return null;
  try {
    const signer = await crypto.subtle.importKey("raw", bytesOf(key), "Ed25519", false, ["verify"]);
    return await crypto.subtle.verify(
      "Ed25519",
      signer,
      bytesOf(sig),
      encoded(["meldhall/1/entry", stream, seq, hash]),
    );
  } catch (error) {
    return error instanceof DOMException && error.name === "NotSupportedError" ? null : false;
  }
}

/** @param {Uint8Array<ArrayBuffer>} bytes */
async function digest(bytes) {
  return hex(crypto.subtle ? await crypto.subtle.digest("SHA-256", bytes) : sha256(bytes));
}

/** @param {Json} value */
function encoded(value) {
  return new TextEncoder().encode(canonical(value));
}

/** @param {string} text in hex */
function bytesOf(text) {
  return Uint8Array.from(text.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));
}
