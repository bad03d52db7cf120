/** Signing in another device by a link or its QR code. The secret follows the link's `#`, which no request holds. */

import { hideToken } from "../browser/address.js";
import { ask } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { publicLink, shareLink } from "../ui/share.js";
import { readSecret, writeSecret } from "./secret.js";
import { signedIn } from "./session.js";
import { welcome } from "./sign-up.js";
import { signIn } from "./signing-in.js";

/** @param {Child} [more] to show below */
export function offerSignIn(more) {
  const session = signedIn();
  if (!session) return;
  const { handle, secret } = session;
  shareLink({
    title: "Sign in another device",
    link: publicLink(`/account#${secret}~${encodeURIComponent(handle)}~`),
    note: "Your games in play are then on both. Whoever has this code or link has your account, so show it to nobody.",
    more: [
      h(
        "p",
        { class: "small" },
        "Or sign in there as ",
        h("b", {}, handle),
        " with ",
        h("code", {}, writeSecret(secret)),
      ),
      more,
    ],
  });
}

/** Anybody can send such a link, to have the player's games go to the sender's account, so it asks first. */
export async function receiveSignIn() {
  const given = location.hash.slice(1);
  if (!given) return;
  hideToken();
  const { handle, secret } = readLink(given);
  const present = signedIn();
  if (present?.secret === secret) return;
  const other = present && present.handle !== handle;
  const body = [
    h(
      "p",
      {},
      "Go on only if this is your own account. Whoever has its secret can see your cards and play your seats.",
    ),
    other &&
      h(
        "p",
        { class: "notice warn" },
        `This device is signed in as ${present.handle}, and will forget that account’s secret. Save it first.`,
      ),
  ];
  const question = {
    title: `Sign in as ${handle}?`,
    body,
    yes: other ? "Switch account" : "Sign in",
    danger: Boolean(other),
  };
  if (await ask(question)) welcome(await signIn(handle, secret));
}

/** It ends in `~`, so that a handle which was cut short is not taken for another. @param {string} given */
function readLink(given) {
  try {
    const [, secret, handle] = /^([^~]+)~([^~]{1,400})~$/.exec(given) ?? [];
    return { secret: readSecret(secret ?? ""), handle: decodeURIComponent(handle) };
  } catch {
    throw new Error("This link was cut short on its way to you. Scan the code again, or type the secret");
  }
}
