/** SHA-256 (FIPS 180-4), for pages on plain HTTP, where browsers offer no WebCrypto. */

/** @type {number[]} */
const PRIMES = [];
for (let n = 2; PRIMES.length < 64; n++) if (PRIMES.every((prime) => n % prime)) PRIMES.push(n);

const fraction = (/** @type {number} */ root) => ((root % 1) * 2 ** 32) >>> 0;
const START = PRIMES.slice(0, 8).map((prime) => fraction(Math.sqrt(prime)));
const ROUNDS = PRIMES.map((prime) => fraction(Math.cbrt(prime)));

const rotate = (/** @type {number} */ word, /** @type {number} */ by) => (word >>> by) | (word << (32 - by));

/** @param {Uint8Array} message */
export function sha256(message) {
  const padded = new Uint8Array(Math.ceil((message.length + 9) / 64) * 64);
  const blocks = new DataView(padded.buffer);
  padded.set(message);
  padded[message.length] = 0x80;
  blocks.setBigUint64(padded.length - 8, BigInt(message.length) * 8n);

  let state = START;
  const w = new Uint32Array(64);
  for (let offset = 0; offset < padded.length; offset += 64) {
    let [a, b, c, d, e, f, g, h] = state;
    for (let t = 0; t < 64; t++) {
      w[t] = t < 16 ? blocks.getUint32(offset + 4 * t) : scheduled(w, t);
      const t1 = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g)) + ROUNDS[t] + w[t];
      const t2 = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      [a, b, c, d, e, f, g, h] = [(t1 + t2) | 0, a, b, c, (d + t1) | 0, e, f, g];
    }
    state = [a, b, c, d, e, f, g, h].map((word, index) => (word + state[index]) | 0);
  }
  return Uint8Array.from(state.flatMap((word) => [word >>> 24, word >>> 16, word >>> 8, word]));
}

/** @param {Uint32Array} w @param {number} t */
function scheduled(w, t) {
  const [far, near] = [w[t - 15], w[t - 2]];
  const s0 = rotate(far, 7) ^ rotate(far, 18) ^ (far >>> 3);
  const s1 = rotate(near, 17) ^ rotate(near, 19) ^ (near >>> 10);
  return w[t - 16] + s0 + w[t - 7] + s1;
}
