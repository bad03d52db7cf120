/** The operator's token, and the requests that are sent with it. */

import { operatorToken } from "../browser/address.js";
import { get, post } from "../server/api.js";

const API = "/v1/moderation";

export let token = operatorToken();

/** @param {string} given */
export function useToken(given) {
  token = given;
  history.replaceState({ token }, "");
}

/** @param {string} route with its query */
export function read(route) {
  return get(`${API}/${route}`, { token });
}

/** @param {string} route @param {object} body @param {string} key */
export function send(route, body, key) {
  return post(`${API}/${route}`, body, { token, key });
}
