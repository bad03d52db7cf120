/**
 * What a player's devices share once a seat, or a place in a tournament, has been carried: a seed, and the hand-overs
 * to its key. It is kept by token, so that nothing of a replaced link counts for the new one.
 */

import { forget, load, save } from "../browser/storage.js";
import { newSeed } from "./keys.js";

/**
 * A seat's key has signed both, after `n` earlier hand-overs. `sig` is empty if that key is the seed's already.
 * @typedef {{table: string, n: number, seed: string, sig: string, nullSig: string}} HandOver
 */
/**
 * The newest come first. `unsigned` says that one of the devices cannot sign.
 * @typedef {{seeds: string[], handOvers: HandOver[], unsigned?: boolean}} Shared
 */

const MOST_KEPT = 8; // of seeds, and of hand-overs

/** @param {string} token */
function nameOf(token) {
  const [kind, stream] = token.split(".");
  return `${kind === "player" ? "tournament" : "table"}:${stream}:shared:${token}`;
}

/** @param {string} token a seat's or a player's @returns {Shared} */
export function sharedUnder(token) {
  return load(nameOf(token)) ?? { seeds: [], handOvers: [] };
}

/** The seed to put in a link: the same each time, so that every link and every device goes on working. @param {string} token */
export function seedToShare(token) {
  const [seed = newSeed()] = sharedUnder(token).seeds;
  keepShared(token, seed);
  return seed;
}

/** @param {string} token @param {string} seed @param {HandOver | null} [handOver] */
export function keepShared(token, seed, handOver) {
  const shared = sharedUnder(token);
  const seeds = [...new Set([seed, ...shared.seeds])].slice(0, MOST_KEPT);
  const handOvers = [...(handOver ? [handOver] : []), ...shared.handOvers].slice(0, MOST_KEPT);
  save(nameOf(token), { ...shared, seeds, handOvers });
}

/** @param {string} token */
export function noteUnsignedDevice(token) {
  save(nameOf(token), { ...sharedUnder(token), unsigned: true });
}

/** For a seat that has a new token and the same holder. @param {string} from @param {string} to */
export function moveShared(from, to) {
  const shared = load(nameOf(from));
  if (!shared || from === to) return;
  save(nameOf(to), shared);
  forget(nameOf(from));
}
