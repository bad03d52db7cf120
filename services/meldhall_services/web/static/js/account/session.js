/** Who is signed in on this device. All its tabs share the answer. */

import { forget, load, onSavedElsewhere, save } from "../browser/storage.js";
import { Problem, post } from "../server/api.js";
import { forgetBelongings } from "./belongings.js";
import { loginOf } from "./secret.js";

/**
 * @typedef {object} Session
 * @property {string} id the account's
 * @property {string} handle
 * @property {string} token
 * @property {string} secret
 * @property {string} [next] a new secret that was sent for, while it is not known whether the server took it
 */
/** Why the server ended the session. @typedef {{handle: string, suspended: boolean}} Ended */

const NAME = "account";
const ENDED = "account-ended";

/** @type {(() => void)[]} */
const listeners = [];
let told = signedIn()?.token;

/** Null for a guest. @returns {Session | null} */
export function signedIn() {
  return load(NAME);
}

/** Calls the listener after any tab has signed in or out, or replaced the secret. @param {() => void} listener */
export function onSession(listener) {
  if (!listeners.length) onSavedElsewhere(NAME, tell);
  listeners.push(listener);
}

function tell() {
  if (told === signedIn()?.token) return;
  told = signedIn()?.token;
  for (const listener of listeners) listener();
}

/** Returns whether it will outlast the page. @param {Session} session */
export function keepSession({ id, handle, token, secret, next }) {
  forget(ENDED);
  const lasts = save(NAME, { id, handle, token, secret, next });
  tell();
  return lasts;
}

/** Go on as a guest, with nothing that came through the account. @param {Ended} [ended] if the player did not ask */
export function forgetSession(ended) {
  forgetBelongings();
  if (ended) save(ENDED, ended);
  else forget(ENDED);
  forget(NAME);
  tell();
}

/** What the player has yet to be told. @returns {Ended | null} */
export function untoldEnding() {
  return load(ENDED);
}

export function noteEndingTold() {
  forget(ENDED);
}

/** Whether the server refused a token because its session is over. @param {unknown} error @returns {error is Problem} */
function endsSession(error) {
  return error instanceof Problem && ["signed_out", "suspended"].includes(error.code);
}

/**
 * Make a request as the account. If the session is over, the device becomes a guest's, and the refusal is thrown.
 * @template T
 * @param {(token: string) => Promise<T>} request @returns {Promise<T>}
 */
export async function asAccount(request) {
  const session = signedIn();
  if (!session) throw new Problem({ status: 401, code: "signed_out", detail: "You are not signed in" });
  try {
    return await request(session.token);
  } catch (error) {
    if (!endsSession(error)) throw error;
    await settleRefusal(session, error);
    const renewed = signedIn();
    if (renewed?.id !== session.id || renewed.token === session.token) throw error;
    return request(renewed.token);
  }
}

/** This device may have ended the session itself, by a replacement whose answer it never got. @param {Session} refused @param {Problem} refusal */
async function settleRefusal({ token, handle }, refusal) {
  const isCurrent = () => signedIn()?.token === token;
  const next = isCurrent() && refusal.code === "signed_out" && signedIn()?.next;
  if (next) {
    try {
      const answer = await post("/v1/sessions", { handle, login: loginOf(next) });
      if (isCurrent()) keepSession({ ...answer, secret: next });
    } catch (error) {
      if (!(error instanceof Problem) || error.passing || error.status >= 500) throw error;
    }
  }
  if (isCurrent()) forgetSession({ handle, suspended: refusal.code === "suspended" });
}
