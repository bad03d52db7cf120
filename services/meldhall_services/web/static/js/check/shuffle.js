/** A hand's seed and the shuffles that follow from it, as the log format defines them. */

import { digest, joined, utf8 } from "../fair/bytes.js";
import { jcs } from "../fair/chain.js";

const BLOCK = 64; // of SHA-256, in bytes

/** @param {string} stream @param {number} hand @param {string} link @param {(string | null)[]} entropies */
export function handSeed(stream, hand, link, entropies) {
  return digest(jcs(["meldhall/1/hand", stream, hand, link, entropies]));
}

/** @param {Uint8Array} seed @param {number} seats */
export async function firstDealer(seed, seats) {
  return (await numbersBelow([seats], seed, "dealer"))[0];
}

/** @param {Card[]} cards 256 at most @param {Uint8Array} seed @param {string} label */
export async function shuffled(cards, seed, label) {
  const order = [...cards];
  const bounds = order.slice(1).map((_, done) => order.length - done);
  (await numbersBelow(bounds, seed, label)).forEach((other, done) => {
    const index = bounds[done] - 1;
    [order[index], order[other]] = [order[other], order[index]];
  });
  return order;
}

/** The bytes that would favour the low numbers are passed over. @param {number[]} bounds @param {Uint8Array} seed @param {string} label */
async function numbersBelow(bounds, seed, label) {
  const numbers = [];
  for (let block = 0; numbers.length < bounds.length; block++) {
    const counter = [block >>> 24, block >>> 16, block >>> 8, block];
    for (const byte of await hmac(seed, joined(utf8(label), [0], counter))) {
      /** @type {number | undefined} */
      const bound = bounds[numbers.length];
      if (bound && byte < 256 - (256 % bound)) numbers.push(byte % bound);
    }
  }
  return numbers;
}

/** RFC 2104, from `digest`, since a page on plain HTTP has no WebCrypto. @param {Uint8Array} key @param {Uint8Array} message */
async function hmac(key, message) {
  const padded = (/** @type {number} */ pad) => new Uint8Array(BLOCK).map((_, at) => (key[at] ?? 0) ^ pad);
  return digest(padded(0x5c), await digest(padded(0x36), message));
}
