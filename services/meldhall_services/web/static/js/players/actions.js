/** What a visitor can do about the player whose profile it is. */

import { BLOCKING, setBlocked } from "../account/blocks.js";
import { signedIn } from "../account/session.js";
import { openSignUp } from "../account/sign-up.js";
import { openReport } from "../moderation/report.js";
import { openChallenge } from "../seeking/challenge.js";
import { site } from "../server/site.js";
import { ask, toast } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";

/** @param {Schemas["Profile"]} profile @param {boolean} blocked by the visitor @param {() => void} changed */
export function profileActions({ id, handle, closed }, blocked, changed) {
  if (signedIn()?.id === id) return h("a", { class: "button small", href: "/account" }, "Your account");
  const block = async () => {
    if (!(await openSignUp({ why: "It takes an account to block a player." })) || signedIn()?.id === id) return;
    const question = { title: `Block ${handle}?`, body: `${BLOCKING} They are not told.`, yes: "Block" };
    if (blocked || (await ask(question))) await setBlocked(id, !blocked).then(changed, toast);
  };
  return [
    site.open_tables &&
      !closed &&
      !blocked &&
      h("button", { class: "button small primary", onclick: () => openChallenge({ id, handle }) }, "Challenge"),
    (blocked || !closed) && h("button", { class: "button small", onclick: block }, blocked ? "Unblock" : "Block"),
    h("button", { class: "button small", onclick: () => openReport({ name: handle, player: id }) }, "Report"),
  ];
}
