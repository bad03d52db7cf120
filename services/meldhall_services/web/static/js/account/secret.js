/** An account's secret: drawing it, writing and reading it, and what is derived from it. It never leaves the device. */

import { hex } from "../fair/bytes.js";
import { jcs } from "../fair/chain.js";
import { sha256 } from "../fair/sha256.js";

const ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz"; // Crockford's base 32
const LENGTH = 28; // characters, which are 140 bits

export function drawSecret() {
  return Array.from(crypto.getRandomValues(new Uint8Array(LENGTH)), (byte) => ALPHABET[byte % 32]).join("");
}

/** In groups of four. @param {string} secret */
export function writeSecret(secret) {
  return secret.replace(/.{4}(?!$)/g, "$&-");
}

/** Forgives case, blanks, hyphens and letters that look like digits. Throws what is wrong with any other text. @param {string} typed */
export function readSecret(typed) {
  const secret = typed.toLowerCase().replace(/[\s-]/g, "").replaceAll("o", "0").replace(/[il]/g, "1");
  const stray = [...secret].find((character) => !ALPHABET.includes(character));
  if (stray) throw new Error(`A secret has no “${stray}” in it`);
  if (secret.length !== LENGTH)
    throw new Error(`A secret has ${LENGTH} letters and digits, and this has ${secret.length}`);
  return secret;
}

/** What the server is shown in place of the secret. @param {string} secret */
export function loginOf(secret) {
  return hex(sha256(jcs(["meldhall/1/login", secret])));
}

/** Of the account's Ed25519 key. @param {string} secret */
export function seedOf(secret) {
  return hex(sha256(jcs(["meldhall/1/signing-key", secret])));
}
