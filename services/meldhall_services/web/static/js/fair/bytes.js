/** Bytes: as hex, as base64, from text, and their digest. */

import { sha256 } from "./sha256.js";

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

const PAIRS = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));
const encoder = new TextEncoder();

/** @param {ArrayBuffer | Uint8Array} bytes */
export function hex(bytes) {
  return new Uint8Array(bytes).reduce((text, byte) => text + PAIRS[byte], "");
}

/** @param {string} text in hex */
export function fromHex(text) {
  return new Uint8Array(text.length >> 1).map((_, at) => Number.parseInt(text.slice(2 * at, 2 * at + 2), 16));
}

/** Whether it is so many bytes in lower-case hex. @param {unknown} value @param {number} length @returns {value is string} */
export function isHex(value, length) {
  return typeof value === "string" && value.length === 2 * length && /^[0-9a-f]*$/.test(value);
}

/** Null unless the text is the one way in which standard base64 writes some bytes. @param {string} text */
export function fromBase64(text) {
  try {
    const binary = atob(text);
    return btoa(binary) === text ? Uint8Array.from(binary, (character) => character.charCodeAt(0)) : null;
  } catch {
    return null;
  }
}

/** @param {string} text */
export function utf8(text) {
  return encoder.encode(text);
}

/** @param {ArrayLike<number>[]} parts */
export function joined(...parts) {
  const whole = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/** SHA-256 of the parts, one after another. @param {ArrayLike<number>[]} parts */
export async function digest(...parts) {
  const bytes = joined(...parts);
  return crypto.subtle ? new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)) : sha256(bytes);
}
