/** The forms that make an account and sign in to one, and the dialog that offers both on any page. */

import { load } from "../browser/storage.js";
import { fillDialog, openDialog, toast } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { field } from "../ui/forms.js";
import { credentialForm, handleInput, offerToManager, secretField } from "./credential-form.js";
import { readSecret } from "./secret.js";
import { onSession, signedIn } from "./session.js";
import { draftSignUp, signIn, signUp } from "./signing-in.js";

/** @param {string} [suggested] a handle */
export function signUpForm(suggested = load("name") ?? "") {
  const draft = draftSignUp();
  const handle = handleInput({ value: draft.handle ?? suggested });
  const hint = "Save it in your password manager, or copy it. There is no email, so a lost secret cannot be recovered.";
  const secret = secretField({ label: "Your secret", hint, drawn: draft.secret });
  const fields = [
    field("Handle", handle, "Your public name. It stays in the logs of your games, even if you close the account."),
    secret.element,
  ];
  return credentialForm(fields, "Make my account", async () => {
    secret.requireUnchanged();
    welcome(await signUp(handle.value.trim(), draft));
  });
}

/** @param {string} [known] the handle */
export function signInForm(known = "") {
  const handle = handleInput({ value: known });
  const hint = "A device that is signed in shows it, and a QR code, on the account’s page.";
  const secret = secretField({ label: "Secret", hint });
  return credentialForm([field("Handle", handle), secret.element], "Sign in", async () => {
    welcome(await signIn(handle.value.trim(), readSecret(secret.input.value)));
  });
}

/** @param {boolean} lasts whether the session will outlast the page */
export function welcome(lasts) {
  const session = signedIn();
  if (!session) return;
  offerToManager(session.handle, session.secret);
  const fleeting = "This browser stores nothing, so you are signed in only until you leave this page.";
  toast(lasts ? `Signed in as ${session.handle}` : fleeting);
}

/**
 * Resolves to the session once the player has signed up or in, or to null if they close the dialog.
 * @param {{why?: string, handle?: string, way?: "up" | "in"}} [offer] what the account is for, a handle to suggest, and the first form
 * @returns {Promise<import("./session.js").Session | null>}
 */
export function openSignUp({ why, handle, way: first = "up" } = {}) {
  if (signedIn()) return Promise.resolve(signedIn());
  const forms = { up: signUpForm(handle), in: signInForm() };
  /** @param {"up" | "in"} way @returns {import("../ui/dialogs.js").Contents} */
  const contents = (way) => {
    const onclick = () => fillDialog(dialog, contents(way === "up" ? "in" : "up"));
    const other = h(
      "button",
      { class: "button quiet small", onclick },
      way === "up" ? "I have an account" : "Make an account",
    );
    return {
      title: way === "up" ? "Make an account" : "Sign in",
      body: [why && h("p", {}, why), h("div", { key: way }, forms[way]), other],
    };
  };
  const dialog = openDialog(contents(first));
  onSession(() => signedIn() && dialog.close());
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(signedIn())));
}
