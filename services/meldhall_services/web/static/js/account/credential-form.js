/** A form of a handle and a secret, as password managers know it. Its fields have no names, so submitting sends neither. */

import { messageOf } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { copy } from "../ui/share.js";
import { writeSecret } from "./secret.js";

const VERBATIM = { autocapitalize: "none", autocorrect: "off", spellcheck: "false", required: true };

let made = 0;

/** @param {import("../ui/dom.js").Props} [props] */
export function handleInput(props) {
  return h("input", { id: `username-${++made}`, autocomplete: "username", ...VERBATIM, ...props });
}

/** With a `drawn` secret it shows that one, and otherwise asks for one. @param {{label: string, hint?: string, drawn?: string}} wanted */
export function secretField({ label, hint, drawn }) {
  const [id, written] = [`password-${++made}`, drawn && writeSecret(drawn)];
  const autocomplete = drawn ? "new-password" : "current-password";
  const input = h("input", { id, type: "password", class: "secret", autocomplete, ...VERBATIM });
  input.value = written ?? "";
  /** @param {boolean} shown */
  const show = (shown) => {
    input.type = shown ? "text" : "password";
    toggle.textContent = shown ? "Hide" : "Show";
  };
  const small = { type: "button", class: "button quiet small" };
  const toggle = h("button", { ...small, onclick: () => show(input.type === "password") }, "Show");
  const copyIt = () => {
    input.value = written ?? "";
    show(true); // a password field cannot be copied from
    copy(input);
  };
  const heading = [h("label", { for: id }, label), toggle, drawn && h("button", { ...small, onclick: copyIt }, "Copy")];
  return {
    element: h(
      "div",
      { class: "field" },
      h("span", { class: "secret-heading" }, heading),
      input,
      hint && h("small", {}, hint),
    ),
    input,
    /** The field is not read-only, since managers pass over those. So one may have put its own password there. */
    requireUnchanged() {
      show(input.value !== written);
      if (input.value === written) return;
      input.value = written ?? "";
      throw new Error("The secret cannot be chosen, so it has been put back. Save this one, and try again");
    },
  };
}

/**
 * One submission runs at a time, and what it throws is shown.
 * @param {Child} fields @param {string} label of its button @param {() => Promise<unknown>} submit
 */
export function credentialForm(fields, label, submit, tone = "primary") {
  const refusal = h("p", { class: "notice bad", role: "alert" });
  const button = h("button", { class: ["button", tone] }, label);
  /** @param {SubmitEvent} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    if (button.hasAttribute("aria-disabled")) return;
    button.setAttribute("aria-disabled", "true");
    refusal.textContent = "";
    await submit().catch((error) => {
      refusal.textContent = messageOf(error).replace(/\.?$/, ".");
      refusal.scrollIntoView({ block: "nearest" });
    });
    button.removeAttribute("aria-disabled");
  };
  return h("form", { class: "stack", method: "post", action: "/account", onsubmit }, fields, refusal, button);
}

/** Chromium does not always notice a form that a script submits. @param {string} handle @param {string} secret */
export function offerToManager(handle, secret) {
  const { PasswordCredential } = /** @type {Json} */ (window);
  if (!PasswordCredential) return;
  const credential = new PasswordCredential({ id: handle, password: writeSecret(secret) });
  navigator.credentials.store(credential).catch(() => "the browser keeps no passwords");
}
