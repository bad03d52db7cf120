/** The table before the first deal: what is to be played, who has come, and what the host can do about the others. */

import { gameOf, gameTitle, site } from "../server/site.js";
import { h } from "../ui/dom.js";
import { differenceList } from "../ui/house-rules.js";
import { loopbackWarning, publicLink } from "../ui/share.js";
import { duration } from "../ui/words.js";
import { clockWords } from "./clock-choices.js";
import { clock } from "./clocks.js";
import { cancelTable, hostToken, invitations, replaceInvitation, showInvitation } from "./hosting.js";
import { nameAt } from "./score-sheet.js";
import { avatar } from "./seats.js";
import { waitingWords } from "./status.js";

/** @param {View} view @param {Child} [invitation] what this visitor has been offered */
export function waitingRoom(view, invitation) {
  const invited = invitation ? [] : invitations(view.id);
  const hosting = !invitation && hostToken(view.id) && view.status === "seating";
  const rows = view.seats.map(({ name, bot, sat, account }, seat) => {
    const state = bot ? "Bot" : seat === view.seat ? "You" : sat ? "Seated" : "Expected";
    const replace = {
      class: "button small quiet",
      key: "replace",
      "aria-label": `Replace the invitation of ${name}`,
      onclick: () => replaceInvitation(view, seat),
    };
    const invite = {
      class: "button small primary",
      "aria-label": `Invite ${name}`,
      onclick: () => showInvitation(view, seat),
    };
    return h(
      "li",
      {},
      avatar(view.seats, seat),
      sat || account ? nameAt(view, seat) : h("span", { class: "name clip" }, name),
      clock(view, seat),
      hosting && !bot && seat !== view.seat && h("button", replace, "Replace"),
      !sat && invited[seat]?.invitation
        ? h("button", invite, "Invite")
        : h("span", { class: ["badge", sat && "good"] }, state),
    );
  });
  const inviting = view.seats.some(({ sat }, seat) => !sat && invited[seat]?.invitation);
  const houseRules = differenceList(gameOf(view.rules), view.options);
  const cancel = h("button", { class: "button small quiet", onclick: () => cancelTable(view) }, "Cancel the table…");
  return h(
    "section",
    { class: "waiting panel stack" },
    h("h2", {}, invitation ? "You are invited" : inviting ? "Invite your players" : "Taking seats"),
    h("ul", { class: "standings plain" }, rows),
    h("p", { class: "terms small" }, clockTerms(view)),
    houseRules && h("div", { class: "notice" }, h("b", {}, `Not the usual ${gameTitle(view.rules)}:`), houseRules),
    view.rated && h("p", { class: "small" }, "Rated, if everybody sits down signed in to an account."),
    view.unlisted && h("p", { class: "small" }, "Unlisted: only those who have a link can find this game."),
    invitation
      ? h("div", { class: "invitation stack" }, invitation)
      : h("p", { class: "muted small" }, waitingWords(view), " ", explanation(view)),
    inviting && loopbackWarning(publicLink("/")),
    hosting && h("div", { class: "row" }, cancel),
  );
}

/** @param {View} view */
function clockTerms({ clock }) {
  return clock
    ? `Clock: ${clockWords(clock)}`
    : `No clock, but the table is abandoned after ${duration(site.idle)} without a move`;
}

/** @param {View} view */
function explanation({ stage, seat, seats, awaited }) {
  if (stage === "sit") {
    const away = " You may leave this page: any other page of this site calls you back.";
    return `The cards are dealt when all are here.${seat === null ? "" : away}`;
  }
  if (!awaited.some((each) => each !== seat && seats[each].sat)) return "";
  return "Each player’s browser takes part, and does so as soon as they are back on this site.";
}
