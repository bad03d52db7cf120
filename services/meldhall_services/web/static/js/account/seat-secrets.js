/** What all of an account's devices can work out about one of its seats, since they share the secret. */

import { load, save } from "../browser/storage.js";
import { hex } from "../fair/bytes.js";
import { jcs, seatCommitment } from "../fair/chain.js";
import { sha256 } from "../fair/sha256.js";
import { seedOf } from "./secret.js";
import { signedIn } from "./session.js";

/** @typedef {{table: string, seat: number, account?: string}} Seat */

// Without the salt, a server that used a table's id twice would know the seat's entropy the second time.
const SALTS = 1024;

/** @param {Seat} held */
const pastName = ({ table, seat }) => `table:${table}:past-seeds:${seat}`;

/** @param {Json[]} parts */
const derived = (...parts) => hex(sha256(jcs(parts)));

/** The account's seed, then those that it had earlier at this seat. None for a guest's seat. @param {Seat} held @returns {string[]} */
function seedsAt(held) {
  const session = signedIn();
  return session && session.id === held.account ? [seedOf(session.secret), ...(load(pastName(held)) ?? [])] : [];
}

/** Call it before the secret is replaced. @param {Seat} held */
export function keepPastSeed(held) {
  save(pastName(held), [...new Set(seedsAt(held))]);
}

/**
 * For each secret, the newest first: the account's own seed, and the one that is lent to a device which has a link to
 * this seat and is not signed in.
 * @param {Seat} held
 */
export function signingSeeds(held) {
  return seedsAt(held).map((own) => ({ own, lent: derived("meldhall/1/lent-seed", own, held.table, held.seat) }));
}

/** Undefined for a guest's seat. @param {Seat} held */
export function drawEntropy(held) {
  const [seed] = seedsAt(held);
  return seed && entropyOf(seed, held, crypto.getRandomValues(new Uint16Array(1))[0] % SALTS);
}

/** That with which another of the account's devices sat down, if it drew it so. @param {Seat} held @param {string} commitment */
export async function findEntropy(held, commitment) {
  for (const seed of seedsAt(held)) {
    const all = Array.from({ length: SALTS }, (_, salt) => entropyOf(seed, held, salt));
    const commitments = await Promise.all(all.map((entropy) => seatCommitment(held.table, held.seat, entropy)));
    if (commitments.includes(commitment)) return all[commitments.indexOf(commitment)];
  }
  return undefined;
}

/** @param {string} seed @param {Seat} held @param {number} salt */
function entropyOf(seed, { table, seat }, salt) {
  return derived("meldhall/1/seat-entropy", seed, table, seat, salt);
}
