/** Asking a guest for the name under which they seek. */

import { openSignUp } from "../account/sign-up.js";
import { load, save } from "../browser/storage.js";
import { openDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { field } from "../ui/forms.js";

export const NAME_HINT = "Names and games are public, and kept for good.";

export function nameInput() {
  return h("input", { value: load("name"), required: true, pattern: ".*\\S.*", autocomplete: "nickname" });
}

/**
 * Resolves to whether the player now has a name, or has signed in.
 * @param {string} [refusal] why the name that they had will not do @returns {Promise<boolean>}
 */
export function askName(refusal) {
  const name = Object.assign(nameInput(), { autofocus: true });
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    save("name", name.value.trim());
    dialog.close("named");
  };
  const signIn = async () => (await openSignUp({ way: "in" })) && dialog.close("named");
  const dialog = openDialog({
    title: "What shall we call you?",
    body: h(
      "form",
      { id: "guest-name", class: "stack", onsubmit },
      h("p", { class: "notice warn", role: "alert" }, refusal),
      field("Your name", name, NAME_HINT),
    ),
    actions: [
      h("button", { class: "button", onclick: signIn }, "Sign in"),
      h("button", { class: "button primary", form: "guest-name" }, "Find an opponent"),
    ],
    stays: true,
  });
  name.select();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "named")));
}
