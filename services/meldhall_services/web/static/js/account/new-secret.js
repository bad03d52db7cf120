/** Replacing the account's secret, so that neither a seat in play nor a lost answer can lock its player out. */

import { handOverTo } from "../fair/signing.js";
import { get, post } from "../server/api.js";
import { accountSeats } from "./belongings.js";
import { keepPastSeed } from "./seat-secrets.js";
import { findSeat } from "./seats.js";
import { loginOf, seedOf } from "./secret.js";
import { asAccount, keepSession, signedIn } from "./session.js";
import { keyOf } from "./signing-in.js";

/** @typedef {{table: string, sig?: string}} HandOver without `sig` if this device cannot give one */

/** For each seat in play that has a key, that key's hand-over to the new secret's. @param {string} next @returns {Promise<HandOver[]>} */
export async function handOversTo(next) {
  /** @type {Holdings} */
  const { items } = await asAccount((token) => get("/v1/account/holdings", { token }));
  const handOvers = [];
  for (const table of new Set(items.flatMap(({ place }) => (place?.sat ? place.table.id : [])))) {
    const held = (await findSeat(table))?.held;
    /** @type {View | undefined} */
    const view = held && (await get(`/v1/tables/${table}`, { token: held.token }));
    if (held && view?.signing?.key) handOvers.push({ table, sig: (await handOverTo(held, view, seedOf(next)))?.sig });
  }
  return handOvers;
}

/**
 * The new secret is saved before it is sent for. If the answer is lost, the old token is refused at its next use, and
 * `asAccount` then signs in with the new secret.
 * @param {string} next @param {HandOver[]} handOvers
 */
export async function replaceSecret(next, handOvers) {
  const [key, session] = [await keyOf(next), signedIn()];
  if (!session || session.secret === next) return;
  const request = {
    login: loginOf(session.secret),
    new_login: loginOf(next),
    key,
    hand_overs: handOvers.filter(({ sig }) => sig),
  };
  accountSeats().forEach(keepPastSeed);
  keepSession({ ...session, next });
  await asAccount(async (token) => {
    if (signedIn()?.secret === next) return;
    keepSession({ ...(await post("/v1/account/secret", request, { token })), secret: next });
  });
}
