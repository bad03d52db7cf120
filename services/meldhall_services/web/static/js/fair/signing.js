/** Which key this browser uses at a seat: to sit, to sign a move, and to hand the seat on. */

import { signingSeeds } from "../account/seat-secrets.js";
import { arrivalAt } from "../tournament/player-storage.js";
import { keepSeed, ownSeed, signerOf } from "./keys.js";
import { sharedUnder } from "./shared-keys.js";
import { isSignedBy } from "./signatures.js";
import { handOverText, moveText } from "./signed-moves.js";

/** @import {Signer} from "./keys.js" */
/** @import {HandOver} from "./shared-keys.js" */

/**
 * `player` is a tournament player's token, if not the one that led to the table.
 * @typedef {Pick<import("./seats.js").HeldSeat, "table" | "seat" | "token" | "account" | "rekey"> & {player?: string}} Holder
 */
/** What goes with a move, and who signs it. @typedef {{signer?: Signer, rekey?: {key: string | null, sig: string}, key?: string}} Means */

/** By seat, every seed that this page has had, so that clearing the storage under it costs no key. @type {Map<string, string[]>} */
const seedsSeen = new Map();

/** The tokens under which the seat may have been carried. @param {Holder} holder */
export function tokensOf({ table, token, player = arrivalAt(table)?.token }) {
  return [player, token].flatMap((each) => each ?? []);
}

/** @param {Holder} holder */
export function sharedAt(holder) {
  const all = tokensOf(holder).map(sharedUnder);
  return {
    seeds: all.flatMap(({ seeds }) => seeds),
    handOvers: all.flatMap(({ handOvers }) => handOvers).filter(({ table }) => table === holder.table),
    unsigned: all.some(({ unsigned }) => unsigned),
  };
}

/** The account's come first, then those shared with other devices. None where the browser cannot sign. @param {Holder} holder */
export async function signersAt(holder) {
  const name = `${holder.table}:${holder.seat}`;
  const ofAccount = signingSeeds(holder).flatMap(({ own, lent }) => [own, lent]);
  const stored = [...ofAccount, ...sharedAt(holder).seeds, await ownSeed(holder.table, holder.seat)];
  const seeds = [...new Set([...stored, ...(seedsSeen.get(name) ?? [])])];
  seedsSeen.set(name, seeds);
  return (await Promise.all(seeds.map(signerOf))).filter((signer) => signer !== null);
}

/** For a seat that has no key yet; none if a key would shut out a reload, or the player's other device. @param {Holder} holder */
export async function newSigner(holder) {
  return (holder.account || keepSeed()) && !sharedAt(holder).unsigned ? (await signersAt(holder))[0] : undefined;
}

/** Null if the seat has a key that this browser neither holds nor was handed. @param {Holder} holder @param {View} view @returns {Promise<Means | null>} */
export async function meansToMove(holder, { signing }) {
  if (!signing?.key) {
    const signer = signing?.may_give_key ? await newSigner(holder) : undefined;
    return { signer, key: signer?.key };
  }
  const signers = await signersAt(holder);
  const signer = signers.find(({ key }) => key === signing.key);
  if (signer) return (await awayFromPastKey(holder, signer, signing.hand_overs ?? 0)) ?? { signer };
  const { table, seat, rekey } = holder;
  const heir = signers.find(({ key }) => key === rekey?.key);
  if (heir && (await isSignedBy(signing.key, rekey?.sig, handOverText(table, seat, signing.hand_overs ?? 0, heir.key))))
    return { signer: heir, rekey };
  const handOver = sharedAt(holder).handOvers.find(({ n }) => n === signing.hand_overs);
  if (!handOver) return null;
  const next = await signerOf(handOver.seed);
  if (!next) return { rekey: { key: null, sig: handOver.nullSig } };
  return handOver.sig ? { signer: next, rekey: { key: next.key, sig: handOver.sig } } : null;
}

/** Null unless the seat still has a key of a secret that was replaced. @param {Holder} holder @param {Signer} signer @param {number} n @returns {Promise<Means | null>} */
async function awayFromPastKey(holder, signer, n) {
  const [present] = signingSeeds(holder);
  const [own, lent] = present ? [await signerOf(present.own), await signerOf(present.lent)] : [];
  if (!own || signer.key === own.key || signer.key === lent?.key) return null;
  return {
    signer: own,
    rekey: { key: own.key, sig: await signer.sign(handOverText(holder.table, holder.seat, n, own.key)) },
  };
}

/** The body of the request. @param {Holder} holder @param {View} view that it answers @param {string} move @param {Means} means */
export async function moveRequest({ table, seat }, { seq: after, hash, signing }, move, { signer, rekey, key }) {
  const signed = (move === "resign" ? signing?.sat_hash : hash) ?? "";
  return { after, move, sig: await signer?.sign(moveText(table, seat, after, signed, move)), rekey, key };
}

/**
 * The seat's hand-over to this seed, or the one that this browser was given itself. Null if the seat needs none.
 * @param {Holder} holder @param {View} view @param {string} seed @returns {Promise<HandOver | null>}
 */
export async function handOverTo(holder, { signing }, seed) {
  if (!signing?.key) return null;
  const [{ table, seat }, n] = [holder, signing.hand_overs ?? 0];
  const signer = (await signersAt(holder)).find(({ key }) => key === signing.key);
  const next = await signerOf(seed);
  if (!signer || !next) return sharedAt(holder).handOvers.find((each) => each.n === n && each.seed === seed) ?? null;
  const sig = next.key === signer.key ? "" : await signer.sign(handOverText(table, seat, n, next.key));
  return { table, n, seed, sig, nullSig: await signer.sign(handOverText(table, seat, n, null)) };
}

/** Whether the player's other device can have sat with this key, or with none. @param {Holder} holder @param {string | null} key */
export async function fitsOtherDevice(holder, key) {
  if (holder.account) {
    const signers = await signersAt(holder);
    return key === null || !signers.length || signers.some((signer) => signer.key === key);
  }
  const [handOver] = sharedAt(holder).handOvers;
  if (!handOver) return key === null;
  const text = handOverText(holder.table, holder.seat, handOver.n, null);
  return (await isSignedBy(key, handOver.nullSig, text)) !== false;
}
