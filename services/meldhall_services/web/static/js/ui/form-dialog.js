/** A form in a dialog, which is sent once however often it is tapped. */

import { uuid } from "../server/api.js";
import { messageOf, openDialog, toast } from "./dialogs.js";
import { h } from "./dom.js";

const PATIENCE_MS = 1_500;
export const STILL_TRYING = "The server has not answered yet. Still trying…";

/** Call `tell` if the server is slow, but not while it is the user who is being waited for. @param {() => void} tell */
export function unlessPrompt(tell) {
  const open = document.querySelectorAll("dialog").length;
  return setTimeout(() => document.querySelectorAll("dialog").length <= open && tell(), PATIENCE_MS);
}

/**
 * A form in a dialog, which stays open with the reason if `submit` fails, or if it returns false.
 * @param {{title: string, body: Child, yes: string, danger?: boolean, submit: (key: string) => Promise<unknown>}} form
 */
export function openForm({ title, body, yes, danger, submit }) {
  const key = uuid();
  const refusal = h("p", { class: "notice bad", role: "alert" });
  const send = h("button", { class: ["button", danger ? "danger" : "primary"], form: key }, yes);
  /** @param {string} words */
  function say(words) {
    if (!dialog.open) return toast(`${title}: ${words}`);
    refusal.textContent = words;
    refusal.scrollIntoView({ block: "center" }); // at the edge, the buttons would cover it
  }
  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (send.hasAttribute("aria-disabled")) return;
    send.setAttribute("aria-disabled", "true");
    refusal.textContent = "";
    const slow = unlessPrompt(() => say(STILL_TRYING));
    try {
      if ((await submit(key)) !== false) dialog.close();
      refusal.textContent = "";
    } catch (error) {
      say(messageOf(error));
    }
    clearTimeout(slow);
    send.removeAttribute("aria-disabled");
  }
  const form = h("form", { id: key, class: "stack", onsubmit }, body, refusal);
  const cancel = h("button", { class: "button", onclick: () => dialog.close() }, "Cancel");
  const dialog = openDialog({ title, body: form, actions: [cancel, send] });
  return { form, send };
}
