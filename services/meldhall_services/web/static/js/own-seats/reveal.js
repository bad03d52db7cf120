/** A seat's part in the fair deal, done from any page, so that the deal does not wait for its player to come back. */

import { Ceremony } from "../fair/ceremony.js";
import { heldSeat } from "../fair/seats.js";
import { follow } from "../server/feed.js";

/** The tokens of the seats whose tables are being followed. @type {Set<string>} */
const followed = new Set();

/** It makes the same checks as the table's page does, on a socket that it keeps until the deal. @param {Place} place */
export function revealInBackground({ table, seat, token, stage, awaited }) {
  const held = heldSeat(table.id, seat);
  if (stage !== "reveal" || !awaited.includes(seat) || held?.token !== token || followed.has(token)) return;
  followed.add(token);
  const ceremony = new Ceremony(held, () => {});
  const feed = follow(`/v1/tables/${table.id}/socket`, {
    token,
    onFrame: (/** @type {Frame} */ frame) => {
      ceremony.hear(frame);
      if (frame.view.status !== "seating") feed.stop();
    },
  });
}
