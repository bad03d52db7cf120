/** Checking Ed25519 signatures with WebCrypto, by the server's rule, which is libsodium's. */

import { fromHex, isHex } from "./bytes.js";

/** @import {Bytes} from "./bytes.js" */

const MOST_KEPT = 64;

// Numbers as 64 hex digits, highest first, so that they compare as text.
const FIELD = "7fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffed";
const ORDER = "1000000000000000000000000000000014def9dea2f79cd65812631a5cf5d3ed";
/** The y of each point whose order divides 8. A key like that makes one signature fit many texts. */
const SMALL_ORDER = [
  "0000000000000000000000000000000000000000000000000000000000000000",
  "0000000000000000000000000000000000000000000000000000000000000001",
  "05fc536d880238b13933c6d305acdfd5f098eff289f4c345b027b2c28f95e826",
  "7a03ac9277fdc74ec6cc392cfa53202a0f67100d760b3cba4fd84d3d706a17c7",
  "7fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffec",
];
const BASE_POINT = `58${"66".repeat(31)}`; // as a key is written, lowest first

/** @type {Map<string, Promise<CryptoKey>>} */
const imported = new Map();

/**
 * Whether `sig` is that key's signature of the message; null where this browser cannot tell.
 * @param {unknown} key in hex @param {unknown} sig in hex @param {Bytes} message
 */
export async function isSignedBy(key, sig, message) {
  if (!isHex(key, 32) || !isHex(sig, 64)) return false;
  if (!isSoundPoint(key) || !isSoundPoint(sig.slice(0, 64)) || highestFirst(sig.slice(64)) >= ORDER) return false;
  if (!crypto.subtle) return null;
  try {
    return await crypto.subtle.verify("Ed25519", await keyFrom(key), fromHex(sig), message);
  } catch (error) {
    return error instanceof DOMException && error.name === "NotSupportedError" ? null : false;
  }
}

/** Whether `isSignedBy` can tell in this browser, on this page. */
export async function canCheckSignatures() {
  return (await isSignedBy(BASE_POINT, BASE_POINT + "00".repeat(32), new Uint8Array())) !== null;
}

/** Written in the one canonical way, and not of small order. Browsers differ on the others. @param {string} point in hex */
function isSoundPoint(point) {
  const signed = highestFirst(point);
  const y = (Number.parseInt(signed[0], 16) & 7) + signed.slice(1);
  return y < FIELD && !SMALL_ORDER.includes(y);
}

/** @param {string} lowestFirst in hex */
function highestFirst(lowestFirst) {
  return (lowestFirst.match(/../g) ?? []).reverse().join("");
}

/** @param {string} key in hex */
function keyFrom(key) {
  if (imported.size >= MOST_KEPT) imported.clear();
  const known = imported.get(key) ?? crypto.subtle.importKey("raw", fromHex(key), "Ed25519", false, ["verify"]);
  imported.set(key, known);
  return known;
}
