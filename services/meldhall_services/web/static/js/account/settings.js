/** The dialogs of the account's page: showing and replacing the secret, signing out, and closing the account. */

import { ask, openDialog, toast } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { field } from "../ui/forms.js";
import { counted } from "../ui/words.js";
import { credentialForm, handleInput, offerToManager, secretField } from "./credential-form.js";
import { handOversTo, replaceSecret } from "./new-secret.js";
import { drawSecret } from "./secret.js";
import { onSession } from "./session.js";
import { closeAccount, signOut, signOutEverywhere } from "./signing-in.js";

/** @import {Session} from "./session.js" */

const SAVE_IT = "Without your secret you cannot sign in again, so make sure that you have saved it.";

/** It closes when the session is no longer the same. @param {import("../ui/dialogs.js").Contents} contents */
function openForSession(contents) {
  const dialog = openDialog(contents);
  onSession(() => dialog.close());
}

/** @param {Session} session */
function ownSecret({ secret }) {
  return secretField({ label: "Your secret", drawn: secret }).element;
}

/** @param {Session} session */
export function showSecret(session) {
  const hint = h(
    "p",
    { class: "muted small" },
    "Whoever has it has your account. If it is lost, nobody can recover it.",
  );
  openForSession({ title: "Your secret", body: [ownSecret(session), hint] });
}

/** One that went unanswered is offered again, since the player may have saved it. @param {Session} session */
export function openNewSecret({ handle, next = drawSecret() }) {
  const hint = "Save it in place of the old one, which stops working.";
  const secret = secretField({ label: "Your new secret", hint, drawn: next });
  const fields = [
    h("p", {}, "Every other device is signed out. Your games in play go on, here and wherever you sign in again."),
    field("Handle", handleInput({ value: handle, readonly: true })),
    secret.element,
  ];
  const form = credentialForm(fields, "Replace the secret", async () => {
    secret.requireUnchanged();
    const handOvers = await handOversTo(next);
    const stranded = handOvers.filter(({ sig }) => !sig).length;
    if (stranded && !(await mayStrand(stranded))) return;
    await replaceSecret(next, handOvers);
    offerToManager(handle, next);
    toast("Your secret has been replaced");
  });
  openForSession({ title: "Replace your secret", body: form });
}

/** @param {number} games */
function mayStrand(games) {
  const body =
    `This browser cannot sign for ${counted(games, "game")} that you have in play, so you could not move there again. ` +
    "Finish first, or replace the secret on the device that sat down.";
  return ask({ title: "Replace it all the same?", body, yes: "Replace it", danger: true });
}

/** @param {Session} session @param {boolean} everywhere */
export async function askToSignOut(session, everywhere) {
  const what = everywhere
    ? "Every device is signed out, this one too. Somebody who knows your secret can sign in again: replace it to stop that."
    : "This device forgets your secret and your account’s games. Those in play go on, and so do their clocks.";
  const [yes, body] = [
    everywhere ? "Sign out everywhere" : "Sign out",
    [h("p", {}, what), h("p", {}, SAVE_IT), ownSecret(session)],
  ];
  if (!(await ask({ title: `${yes}?`, body, yes, danger: true }))) return;
  if (everywhere) await signOutEverywhere().catch(toast);
  else await signOut().catch(() => toast("This device is signed out, but the server could not be told"));
}

/** @param {Session} session */
export function openClosing({ handle, secret }) {
  const typed = handleInput({ autocomplete: "off" });
  const fields = [
    h("p", {}, "This cannot be undone. Every device is signed out, and you cannot move again in your games in play."),
    h("p", {}, "Your handle stays in the logs of your games, and nobody can take it again."),
    field(`Type ${handle} to confirm`, typed),
  ];
  const close = async () => {
    if (typed.value.trim().normalize() !== handle.normalize()) throw new Error("That is not your handle");
    await closeAccount(secret);
    toast("Your account is closed");
  };
  openForSession({ title: "Close your account?", body: credentialForm(fields, "Close it for good", close, "danger") });
}
