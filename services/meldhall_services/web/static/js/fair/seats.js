/** Taking a seat, and finding it again. The entropy and the request's key are saved before anything is sent. */

import { isAccountEntrant } from "../account/belongings.js";
import { drawEntropy } from "../account/seat-secrets.js";
import { asAccount, signedIn } from "../account/session.js";
import { load, save } from "../browser/storage.js";
import { get, Problem, post, randomHex, uuid } from "../server/api.js";
import { seatCommitment } from "./chain.js";
import { startRecord } from "./sent-moves.js";
import { moveShared } from "./shared-keys.js";
import { newSigner } from "./signing.js";

/**
 * @typedef {object} HeldSeat
 * @property {string} table
 * @property {number} seat
 * @property {string} entropy
 * @property {string} key the Idempotency-Key with which it sits
 * @property {string} [satWith] the public key that this browser gave on sitting down
 * @property {string} [name] that it gave on sitting down, which a repeat must give too
 * @property {string} [token] absent until the server's answer has come
 * @property {boolean} [inherited] another device sat down
 * @property {string} [account] the id of the account through which this browser has it
 * @property {Schemas["Rekey"]} [rekey] its hand-over, left by the device that replaced the account's secret
 */

/** What a token says of itself. Only the server can tell whether it is genuine. @param {string} token */
export function claimOf(token) {
  const [kind, stream, number, generation] = token.split(".");
  return { kind, stream, number: Number(number), generation: Number(generation) };
}

/** @param {string} table @param {number | string} seat */
const nameOf = (table, seat) => `table:${table}:seat:${seat}`;

/** @param {string} table @param {number} seat @returns {HeldSeat | null} */
export function heldSeat(table, seat) {
  return load(nameOf(table, seat));
}

/** The seat that the address names, else this tab's, else the one that this browser took first. @param {string} table */
export function ownSeat(table) {
  const named = new URLSearchParams(location.search).get("as");
  const held = heldSeat(table, named ?? history.state?.seat ?? load(`table:${table}:seat`));
  return held?.token ? held : null;
}

/** The page of a seat that this browser holds. @param {string} table @param {number} seat */
export function seatAddress(table, seat) {
  return `/tables/${table}${load(`table:${table}:seat`) === seat ? "" : `?as=${seat}`}`;
}

/** What this browser has of the seat, unless the host has made this invitation since. @param {string} token */
export function knownSeat(token) {
  const { kind, stream, number, generation } = claimOf(token);
  const known = heldSeat(stream, number);
  return kind === "invitation" && known?.token && claimOf(known.token).generation < generation ? null : known;
}

/**
 * Sit with an invitation or a seat's token, as the account if one is signed in. Doing so again is harmless.
 * @param {string} token @param {string} [entropy] that of a seat which is carried here
 * @param {string} [name] a guest's own, in place of the one that the host gave; empty for none
 */
export async function takeSeat(token, entropy, name) {
  const { kind, stream: table, number: seat } = claimOf(token);
  /** A seat's token is good without sitting again. @type {View | null} */
  const view = kind === "seat" ? await get(`/v1/tables/${table}`, { token }) : null;
  const { seats } = view ?? (signedIn() ? await get(`/v1/tables/${table}`) : { seats: [] });
  const account = accountFor(seats, seat, kind);
  // The seat of an account that is not signed in here may have that account's key or none.
  const signer = account || !seats[seat]?.account ? await newSigner({ table, seat, account }) : undefined;
  const known = knownSeat(token); // nothing is awaited from here until it is saved, so that two tabs agree
  entropy ??= drawEntropy({ table, seat, account }) ?? randomHex(32);
  const held = known ?? { table, seat, entropy, key: uuid(), satWith: signer?.key, account };
  if (!known) startRecord(held);
  if (name !== undefined) held.name = name || undefined;
  if (view && (view.seats[seat].sat || view.status === "ended")) {
    held.inherited ??= !known;
    held.token = token;
  } else {
    save(nameOf(table, seat), held);
    try {
      held.token = /** @type {string} */ ((await sit(held, token)).token);
      // A seat that is taken over from somebody else is a guest's, whoever takes it.
      if (claimOf(held.token).generation !== claimOf(token).generation) held.account = undefined;
    } catch (error) {
      if (!(view && error instanceof Problem && error.code === "seat_taken")) throw error;
      Object.assign(held, { token, inherited: true }); // the player's other device was quicker
    }
  }
  return keep(held);
}

/**
 * The signed-in account, if the seat is its own or can become so. It has one seat at a table, and a tournament's
 * seats are those of its players.
 * @param {SeatView[]} seats @param {number} seat @param {string} kind of the token
 */
function accountFor(seats, seat, kind) {
  const id = signedIn()?.id;
  const free = kind === "invitation" && !seats[seat]?.account && !seats.some(({ account }) => account === id);
  return free || seats[seat]?.account === id || isAccountEntrant(seats[seat]?.player) ? id : undefined;
}

/** @param {HeldSeat} held @param {string} token */
async function sit({ table, seat, entropy, satWith, key, account, name }, token) {
  const request = { commitment: await seatCommitment(table, seat, entropy), key: satWith, name };
  /** @param {string} [session] */
  const send = (session) => post(`/v1/tables/${table}/sit`, { ...request, account: session }, { token, key });
  return account ? asAccount(send) : send();
}

/**
 * Hold a seat at which the account has sat, on this device or another.
 * @param {string} token the seat's, for this session @param {string} account @param {HeldSeat["rekey"] | null} [rekey]
 */
export function adoptSeat(token, account, rekey) {
  const { stream: table, number: seat } = claimOf(token);
  const known = heldSeat(table, seat);
  if (known?.token === token && known.account === account && !rekey) return known;
  const same = known && (!known.token || claimOf(known.token).generation === claimOf(token).generation);
  const held = same ? known : { table, seat, entropy: randomHex(32), key: uuid(), inherited: true };
  if (!same) startRecord(held);
  else if (known.token) moveShared(known.token, token);
  return keep({ ...held, token, account, ...(rekey && { rekey }) });
}

/** @param {HeldSeat} held */
function keep(held) {
  save(nameOf(held.table, held.seat), held);
  if (load(`table:${held.table}:seat`) === null) save(`table:${held.table}:seat`, held.seat);
  return held;
}
