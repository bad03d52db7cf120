/** Blocking a player, and undoing that. */

import { post } from "../server/api.js";
import { asAccount } from "./session.js";

export const BLOCKING = "You are never paired with a player whom you block, and they cannot challenge you.";

/** @param {string} player an account's id @param {boolean} blocked */
export function setBlocked(player, blocked) {
  return asAccount((token) => post("/v1/account/blocks", { player, blocked }, { token }));
}
