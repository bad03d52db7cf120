/** A member's way into an event. */

import { keepAccountPlayer } from "../account/belongings.js";
import { markPlayerCarried } from "../fair/other-device.js";
import { keepShared } from "../fair/shared-keys.js";
import { post } from "../server/api.js";
import { keepToken } from "../tournament/player-storage.js";
import { keptLink } from "./links.js";

/** It enters them if need be, and opens their page there. @param {Schemas["Membership"]} member @param {string} event */
export async function play({ club, claimed, token: link }, event) {
  const { token } = await post(`/v1/clubs/${club}/events/${event}/play`, undefined, { token: link });
  (claimed ? keepAccountPlayer : keepToken)(event, token);
  const { seed, carried } = keptLink(club, "member") ?? {};
  if (seed) keepShared(token, seed);
  if (carried) markPlayerCarried(event);
  location.assign(`/tournaments/${event}/play`);
}
