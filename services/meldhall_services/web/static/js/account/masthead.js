/** On every page: who is signed in, and word that the server has ended the session. */

import { openDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { noteEndingTold, onSession, signedIn, untoldEnding } from "./session.js";

/** @type {HTMLDialogElement | undefined} */
let dialog;

function draw() {
  const link = document.getElementById("own-account");
  const handle = signedIn()?.handle;
  link?.replaceChildren(handle ?? "Sign in");
  link?.setAttribute("aria-label", handle ? `Your account, ${handle}` : "Sign in");
  link?.classList.toggle("signed-in", Boolean(handle));
  if (!document.hidden) tellEnding();
}

/** It counts as told only once it is closed, since a table's page reloads when its seat is lost. */
function tellEnding() {
  const ended = untoldEnding();
  if (!ended) return dialog?.close();
  if (dialog?.open) return;
  const why = ended.suspended
    ? `The operator has suspended the account ${ended.handle}, so it cannot be used for now.`
    : `This device is no longer signed in as ${ended.handle}. That happens when you sign out everywhere, ` +
      "replace the secret or close the account on another device.";
  dialog = openDialog({
    title: ended.suspended ? "Your account is suspended" : "You have been signed out",
    body: [h("p", {}, why), h("p", {}, "You can still play as a guest.")],
    actions: [
      !ended.suspended &&
        location.pathname !== "/account" &&
        h("a", { class: "button", href: "/account", onclick: noteEndingTold }, "Sign in again"),
      h("button", { class: "button primary", autofocus: true, onclick: () => dialog?.close() }, "Go on as a guest"),
    ],
  });
  dialog.addEventListener("close", noteEndingTold);
}

onSession(draw);
document.addEventListener("visibilitychange", draw);
draw();
