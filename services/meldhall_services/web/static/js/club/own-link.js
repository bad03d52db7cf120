/** What a member or a secretary can do with their own link: carry it, claim it for an account, or forget it. */

import { offerSignIn } from "../account/other-device.js";
import { signedIn } from "../account/session.js";
import { button, link } from "../tournament/layout.js";
import { ask, toast } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { publicLink, shareLink } from "../ui/share.js";
import { claimLink, forgetLink, keepLink, keptLink } from "./links.js";

/** @import {Membership} from "./links.js" */

/** @param {Membership} held */
export function ownLinkButtons(held) {
  const session = signedIn();
  return h(
    "div",
    { class: "row last", key: "own-link" },
    button("Use on another device", () => (held.claimed ? offerSignIn() : offer(held)), "quiet small"),
    !held.claimed && [
      session
        ? button("Keep it with my account", () => claim(held, session.handle), "quiet small")
        : link("Sign in to keep it with an account", "/account", "quiet small"),
      button(`Not ${held.name}?`, () => leave(held), "quiet small"),
    ],
  );
}

/** @param {Membership} held */
function offer(held) {
  const { club, office, token } = held;
  const seed = keptLink(club, office)?.seed;
  if (office === "secretary") {
    const note = "Whoever has this link can run the club. Keep a copy somewhere safe.";
    return shareLink({ title: "Your secretary’s link", link: publicLink(`/clubs/${club}/manage#${token}`), note });
  }
  keepLink(held, seed);
  shareLink({
    title: "Use on another device",
    link: publicLink(`/clubs/${club}#${[token, seed].filter(Boolean).join("~")}`),
    note: "This one goes on working too, even in the middle of a match. Whoever has this link can play as you.",
  });
}

/** @param {Membership} held @param {string} handle */
async function claim(held, handle) {
  const body = `The link of ${held.name} will then work wherever ${handle} is signed in, and nowhere else.`;
  if (await ask({ title: "Keep it with your account?", body, yes: "Keep it" })) {
    claimLink(held).then(() => location.reload(), toast);
  }
}

/** @param {Membership} held */
async function leave({ club, office, name }) {
  const body = `This device will forget the link of ${name}. The link itself goes on working, so see that they have it.`;
  if (!(await ask({ title: "Forget this link?", body, yes: "Forget it", danger: true }))) return;
  forgetLink(club, office);
  location.replace(`/clubs/${club}`);
}
