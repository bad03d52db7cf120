/** The table before the first deal: who has come, and the invitations of those who have not. */

import { h } from "../kit/dom.js";
import { load } from "../kit/saved.js";
import { loopbackWarning, publicLink, shareLink } from "../kit/share.js";
import { clock } from "./clocks.js";
import { avatar } from "./seats.js";
import { waitingWords } from "./status.js";

/** The invitation on show. @type {HTMLDialogElement | undefined} */
let dialog;

/** Once its player has sat down, an invitation would only hide the table. @param {View} view */
export function putAwayInvitation(view) {
  if (view.seats[Number(dialog?.dataset.seat)]?.sat) dialog?.close();
}

/** @param {View} view @param {Child} [invitation] what this visitor has been offered */
export function waitingRoom(view, invitation) {
  /** Only the browser that opened the table has them. @type {Invited[]} */
  const invited = load(`table:${view.id}:invitations`) ?? [];
  const rows = view.seats.map(({ name, bot, sat }, seat) => {
    const token = !sat && invited[seat]?.invitation;
    const note = "It works once, for whoever takes the seat first. Send it to this player alone.";
    const share = () => {
      dialog = shareLink({ title: `Invite ${name}`, link: publicLink(`/tables/${view.id}#${token}`), note });
      dialog.dataset.seat = `${seat}`;
    };
    const state = bot ? "Bot" : seat === view.seat ? "You" : sat ? "Seated" : "Expected";
    return h(
      "li",
      {},
      avatar(view.seats, seat),
      h("span", { class: "name clip" }, name),
      clock(view, seat),
      token
        ? h("button", { class: "button small primary", "aria-label": `Invite ${name}`, onclick: share }, "Invite")
        : h("span", { class: ["badge", sat && "good"] }, state),
    );
  });
  const inviting = view.seats.some(({ sat }, seat) => !sat && invited[seat]?.invitation);
  return h(
    "section",
    { class: "waiting panel stack" },
    h("h2", {}, invitation ? "You are invited" : inviting ? "Invite your players" : "Taking seats"),
    h("ul", { class: "standings plain" }, rows),
    invitation ||
      h(
        "p",
        { class: "muted small" },
        waitingWords(view),
        view.stage === "sit" && " The cards are dealt when all are here.",
      ),
    inviting && loopbackWarning(publicLink("/")),
  );
}
