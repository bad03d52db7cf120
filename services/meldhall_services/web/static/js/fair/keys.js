/** A player's Ed25519 keys. Each is a seed of 32 bytes in hex: this browser's, one that devices share, or an account's. */

import { load, save } from "../browser/storage.js";
import { randomHex } from "../server/api.js";
import { digest, fromBase64, fromHex, hex } from "./bytes.js";
import { jcs } from "./chain.js";
import { isSignedBy } from "./signatures.js";

/** @typedef {{key: string, sign: (text: import("./bytes.js").Bytes) => Promise<string>}} Signer both in hex */

const NAME = "seed";
const PKCS8_BEFORE_SEED = "302e020100300506032b657004220420"; // RFC 8410

/** @type {Map<string, Promise<Signer | null>>} */
const signers = new Map();

// It is made on the first visit, so that two tabs which later sit down at the same moment have the same key.
let browserSeed = newSeed();
keepSeed();

export function newSeed() {
  return randomHex(32);
}

/** Whether this browser's keys will outlast the page. A key that a reload lost would lock its player out. */
export function keepSeed() {
  browserSeed = load(NAME) ?? browserSeed;
  return save(NAME, browserSeed);
}

/** This browser's own key for a seat, which never leaves it. @param {string} table @param {number} seat */
export async function ownSeed(table, seat) {
  if (load(NAME) !== browserSeed) keepSeed();
  return hex(await digest(jcs(["meldhall/1/seat-seed", browserSeed, table, seat])));
}

/** Null where the browser has no Ed25519, as on plain HTTP. @param {string} seed */
export function signerOf(seed) {
  const signer = signers.get(seed) ?? imported(seed).catch(() => null);
  signers.set(seed, signer);
  return signer;
}

/** WebCrypto tells the public key only as a JWK. A trial keeps a faulty browser from sitting with a key that it cannot use. @param {string} seed */
async function imported(seed) {
  const secret = await crypto.subtle.importKey("pkcs8", fromHex(PKCS8_BEFORE_SEED + seed), "Ed25519", true, ["sign"]);
  const { x = "" } = await crypto.subtle.exportKey("jwk", secret);
  /** @type {Signer} */
  const signer = {
    key: hex(fromBase64(`${x.replaceAll("-", "+").replaceAll("_", "/")}=`) ?? new Uint8Array()),
    sign: async (text) => hex(await crypto.subtle.sign("Ed25519", secret, text)),
  };
  const trial = jcs(["meldhall/1/trial"]);
  return (await isSignedBy(signer.key, await signer.sign(trial), trial)) ? signer : null;
}
