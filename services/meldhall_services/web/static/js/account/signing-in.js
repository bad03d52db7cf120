/** The requests that begin and end a session. */

import { forget, load, save } from "../browser/storage.js";
import { signerOf } from "../fair/keys.js";
import { get, Problem, post, uuid } from "../server/api.js";
import { drawSecret, loginOf, seedOf } from "./secret.js";
import { asAccount, forgetSession, keepSession, signedIn } from "./session.js";

/** `key` is its Idempotency-Key. @typedef {{secret: string, key: string, handle?: string}} SignUp */

const UNANSWERED = "account-unanswered";

/** Undefined where this browser cannot sign. @param {string} secret */
export async function keyOf(secret) {
  return (await signerOf(seedOf(secret)))?.key;
}

/** A new one, unless the last went unanswered: the account may then exist, and only that secret opens it. @returns {SignUp} */
export function draftSignUp() {
  return load(UNANSWERED) ?? { secret: drawSecret(), key: uuid() };
}

/** Resolves to whether the session will outlast the page. @param {string} handle @param {SignUp} draft */
export async function signUp(handle, { secret, key }) {
  const request = { handle, login: loginOf(secret), key: await keyOf(secret) };
  save(UNANSWERED, { secret, key, handle });
  try {
    const answer = await post("/v1/players", request, { key });
    forget(UNANSWERED);
    return begin({ ...answer, secret });
  } catch (error) {
    if (error instanceof Problem && error.status >= 400 && error.status < 500) forget(UNANSWERED);
    throw error;
  }
}

/** Resolves to whether the session will outlast the page. @param {string} handle @param {string} secret */
export async function signIn(handle, secret) {
  const lasts = begin({ ...(await post("/v1/sessions", { handle, login: loginOf(secret) })), secret });
  await readAccount().catch(() => "the account's page tries again");
  return lasts;
}

/** @param {import("./session.js").Session} session */
function begin(session) {
  signOut().catch(() => "this device has forgotten the old token all the same");
  return keepSession(session);
}

/** An account that was made on a device which cannot sign gets its key here. @returns {Promise<Schemas["OwnAccount"]>} */
export function readAccount() {
  const secret = signedIn()?.secret ?? "";
  return asAccount(async (token) => {
    const account = await get("/v1/account", { token });
    const key = !account.key && (await keyOf(secret));
    if (!key) return account;
    await post("/v1/account/key", { login: loginOf(secret), key }, { token });
    return { ...account, key };
  });
}

/** The device forgets first, so that it is signed out even with no connection. */
export async function signOut() {
  const token = signedIn()?.token;
  if (!token) return;
  forgetSession();
  await post("/v1/account/sign-out", {}, { token });
}

export function signOutEverywhere() {
  return end("/v1/account/sign-out", { everywhere: true });
}

/** @param {string} secret */
export function closeAccount(secret) {
  return end("/v1/account/close", { login: loginOf(secret) });
}

/** The device stays signed in unless the server agrees, so that the player can try again. @param {string} path @param {object} body */
async function end(path, body) {
  await asAccount((token) => post(path, body, { token }));
  forgetSession();
}
