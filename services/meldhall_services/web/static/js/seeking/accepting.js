/** Accepting a challenge, which leads to its table in a moment. */

import { asAccount } from "../account/session.js";
import { post } from "../server/api.js";
import { gameTitle } from "../server/site.js";
import { showSeek } from "./seek-dialog.js";
import { termsWords } from "./terms.js";

/** @param {Schemas["Challenge"]} challenge */
export function accept(challenge) {
  const { id, name, rules } = challenge;
  showSeek(
    { make: (key) => asAccount((token) => post(`/v1/challenges/${id}/accept`, undefined, { token, key })) },
    {
      title: gameTitle(rules),
      terms: termsWords(challenge),
      waitingFor: `Opening your table with ${name}…`,
      stop: "Cancel",
      endings: { called_off: `${name} is no longer there, so there is no game.` },
    },
  );
}
