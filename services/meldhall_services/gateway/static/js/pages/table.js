/** Who is at a table's page: a player with a seat, the holder of an invitation, or a spectator. */

import { claimOf, heldSeat, ownSeat, takeSeat } from "../fair/seats.js";
import { hideToken, tokenInAddress } from "../kit/address.js";
import { messageOf, toast } from "../kit/dialogs.js";
import { byId, h } from "../kit/dom.js";
import { delayInAddress } from "../table/broadcast.js";
import { LiveTable } from "../table/live.js";

const root = byId("table");
const table = root.dataset.table ?? "";
const token = tokenInAddress();
const claim = claimOf(token ?? "");

/** @type {LiveTable} */
let live;

/** @param {import("../fair/seats.js").HeldSeat} held */
function play(held) {
  hideToken();
  history.replaceState({ seat: held.seat }, ""); // so that two tabs can hold two seats
  live?.stop();
  live = new LiveTable(root, table, { held });
}

/** An invitation is used only by a tap, so that a link preview cannot use it up. @param {string} invitation */
function invite(invitation) {
  let refusal = "";
  let sitting = false;
  const sit = () => {
    if (sitting) return;
    sitting = true;
    takeSeat(invitation).then(play, (error) => {
      [sitting, refusal] = [false, messageOf(error)];
      live.draw();
    });
  };
  /** @param {View} view */
  const welcome = ({ seats, status }) => {
    const seat = seats[claim.seat];
    const answerLost = heldSeat(table, claim.seat) && !refusal;
    if (!seat || status === "ended") return null;
    if (seat.sat && !answerLost) {
      return h(
        "p",
        { class: "notice warn" },
        `The seat of ${seat.name} has been taken on another device or browser, so you are watching.`,
      );
    }
    return [
      h("p", { class: "notice bad", role: "alert" }, refusal),
      h(
        "button",
        { class: "button primary", onclick: sit },
        h("span", { class: "clip" }, `Take my seat as ${seat.name}`),
      ),
    ];
  };
  live = new LiveTable(root, table, { welcome });
}

/** @param {number | null} [delay] */
function watch(delay) {
  live = new LiveTable(root, table, { delay });
}

if (location.pathname.endsWith("/watch")) {
  watch(delayInAddress());
} else if (!token || claim.table !== table) {
  const held = ownSeat(table);
  if (held) play(held);
  else watch();
  if (token && !held) toast("This link’s invitation is not for this table. It may have been cut short.");
} else if (claim.kind === "seat") {
  takeSeat(token).then(play, (error) => {
    watch();
    toast(error);
  });
} else {
  const held = heldSeat(table, claim.seat);
  if (held?.token) play(held);
  else invite(token);
}
