/** The account's page: signing up or in for a guest, and the account's settings for its owner. */

import { BLOCKING, setBlocked } from "../account/blocks.js";
import { markedName, profilePath } from "../account/names.js";
import { offerSignIn, receiveSignIn } from "../account/other-device.js";
import { ownGamesButton } from "../account/own-games.js";
import { onSession, signedIn } from "../account/session.js";
import { askToSignOut, openClosing, openNewSecret, showSecret } from "../account/settings.js";
import { signInForm, signUpForm } from "../account/sign-up.js";
import { readAccount } from "../account/signing-in.js";
import { alertsForm } from "../alerts/form.js";
import { messageOf, toast } from "../ui/dialogs.js";
import { byId, h, patch } from "../ui/dom.js";
import { panel } from "../ui/panels.js";

/** @import {Session} from "../account/session.js" */

const root = byId("account");
const blocked = h("div", { class: "stack" });

function guestPage() {
  /** @type {Record<string, HTMLElement>} */
  const forms = { "Sign in": signInForm(), "Make an account": signUpForm() };
  const [tabs, place] = [h("div", { class: "tabs halves" }), h("div")];
  /** @param {string} chosen */
  const choose = (chosen) => {
    const tab = (/** @type {string} */ name) =>
      h("button", { "aria-pressed": name === chosen, onclick: () => choose(name) }, name);
    patch(tabs, Object.keys(forms).map(tab));
    place.replaceChildren(forms[chosen]);
  };
  choose(new URLSearchParams(location.search).has("new") ? "Make an account" : "Sign in");
  return [
    h("h1", {}, "Your account"),
    h(
      "p",
      { class: "muted" },
      "An account keeps your ratings and your games, on all your devices. You can play without one.",
    ),
    h("section", { class: "panel stack" }, tabs, place),
  ];
}

/** Each action reads the session as it then is. @param {string} label @param {(session: Session) => unknown} act */
function action(label, act, tone = "") {
  const onclick = () => {
    const session = signedIn();
    if (session) act(session);
  };
  return h("button", { class: ["button", tone], onclick }, label);
}

/** @param {Session} session */
function ownPage({ id, handle, next }) {
  const unsure =
    "The server has not confirmed your new secret, so the old one may still hold. Keep both, and replace it again.";
  return [
    h(
      "div",
      { class: "row apart" },
      h("h1", { class: "handle" }, handle),
      h("a", { class: "button", href: profilePath(id) }, "Your profile"),
    ),
    panel(
      "Devices",
      h("p", { class: "muted small" }, "Your games in play open on every device that is signed in."),
      h(
        "div",
        { class: "actions-grid" },
        action("Sign in another device", () => offerSignIn(), "primary"),
        action("Sign out", (session) => askToSignOut(session, false)),
        action("Sign out everywhere", (session) => askToSignOut(session, true)),
      ),
    ),
    panel(
      "Secret",
      h(
        "p",
        { class: "muted small" },
        "It is the only way into your account. If somebody else has seen it, replace it.",
      ),
      next && h("p", { class: "notice warn" }, unsure),
      h(
        "div",
        { class: "actions-grid" },
        action("Show my secret", showSecret),
        action("Replace my secret", openNewSecret),
      ),
    ),
    panel(
      "Your games",
      h(
        "p",
        { class: "muted small" },
        "One file with every game that you have finished, unlisted ones too. ",
        h("a", { href: "/check" }, "The checking page"),
        " verifies it.",
      ),
      h("div", { class: "actions-grid" }, ownGamesButton()),
    ),
    panel("Blocked players", h("p", { class: "muted small" }, BLOCKING), blocked),
  ];
}

async function showBlocked() {
  try {
    const rows = (await readAccount()).blocked.map(({ id, handle }) => {
      const onclick = () => setBlocked(id, false).then(showBlocked, toast);
      const undo = h("button", { class: "button small", "aria-label": `Unblock ${handle}`, onclick }, "Unblock");
      return h("li", { class: "row apart", key: id }, markedName({ name: handle, account: id }), undo);
    });
    patch(
      blocked,
      rows.length ? h("ul", { class: "plain stack" }, rows) : h("p", {}, "Nobody. A player’s profile has the button."),
    );
  } catch (error) {
    patch(blocked, h("p", { class: "notice warn" }, messageOf(error)));
  }
}

function draw() {
  const session = signedIn();
  root.replaceChildren(...(session ? ownPage(session) : guestPage()));
  patch(byId("closing"), session && action("Close my account…", openClosing, "quiet small"));
  patch(blocked);
  if (session) showBlocked();
}

function receive() {
  patch(byId("link-fault"));
  receiveSignIn().catch((error) => patch(byId("link-fault"), messageOf(error).replace(/\.?$/, ".")));
}

byId("alerts").append(alertsForm());
onSession(draw);
addEventListener("hashchange", receive);
draw();
receive();
