/** Claiming a personal link or joining: for the account if one is signed in, and otherwise for this browser. */

import { keepAccountPlayer } from "../account/belongings.js";
import { asAccount, signedIn } from "../account/session.js";
import { save } from "../browser/storage.js";
import { post } from "../server/api.js";
import { keepToken, lastingKey } from "./player-storage.js";

/** Resolves to the player's token. @param {string} tournament @param {string} link its token */
export async function claimLink(tournament, link) {
  const guest = !signedIn();
  const token = await enrol(tournament, "claim", undefined, { token: link, key: lastingKey(link) });
  if (guest) save(`claimed:${link}`, token);
  return token;
}

/** @param {string} tournament @param {string} name */
export function joinAs(tournament, name) {
  return enrol(tournament, "join", { name }, { key: lastingKey(`join:${tournament}`) });
}

/**
 * @param {string} tournament @param {"claim" | "join"} route @param {object | undefined} body
 * @param {{token?: string, key: string}} options @returns {Promise<string>}
 */
async function enrol(tournament, route, body, options) {
  const [path, session] = [`/v1/tournaments/${tournament}/${route}`, signedIn()];
  const { token } = await (session
    ? asAccount((account) => post(path, { ...body, account }, options))
    : post(path, body, options));
  (session ? keepAccountPlayer : keepToken)(tournament, token);
  return token;
}
