/** Dialogs, questions, passing messages, and announcements for screen readers. */

import { byId, h, patch } from "./dom.js";
import { icon } from "./icons.js";

const TOAST_MS = 4_500;

/** @typedef {{title: string, body: Child, actions?: Child, wide?: boolean, stays?: boolean}} Contents */

/**
 * A modal dialog, which Escape, its cross or a tap outside closes. One that `stays` is not closed by a tap outside,
 * nor by the second half of the double tap that opened it.
 * @param {Contents} contents
 */
export function openDialog(contents) {
  const dialog = h("dialog", { class: contents.wide && "wide" });
  dialog.addEventListener("close", () => dialog.remove());
  dialog.addEventListener("pointerdown", (event) => {
    const box = dialog.getBoundingClientRect();
    const outside = event.x < box.left || event.x > box.right || event.y < box.top || event.y > box.bottom;
    dialog.onclick = outside && event.target === dialog && !contents.stays ? () => dialog.close() : null;
  });
  if (contents.stays) dialog.addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), true);
  fillDialog(dialog, contents);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** @param {HTMLDialogElement} dialog @param {Contents} contents */
export function fillDialog(dialog, { title, body, actions }) {
  const cross = { class: "button quiet square", "aria-label": "Close", onclick: () => dialog.close() };
  dialog.setAttribute("aria-label", title);
  patch(
    dialog,
    h("header", {}, h("h2", {}, title), h("button", cross, icon("close"))),
    h("div", { class: "stack" }, body),
    h("footer", {}, actions),
  );
}

/**
 * With `danger`, the focus starts on `no`, so that a stray Enter does no harm.
 * @param {{title: string, body: Child, yes: string, no?: string, danger?: boolean}} question
 * @returns {Promise<boolean>}
 */
export function ask({ title, body, yes, no = "Cancel", danger = false }) {
  const actions = [
    h("button", { class: "button", autofocus: danger, onclick: () => dialog.close() }, no),
    h(
      "button",
      { class: ["button", danger ? "danger" : "primary"], autofocus: !danger, onclick: () => dialog.close("yes") },
      yes,
    ),
  ];
  const dialog = openDialog({ title, body, actions });
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes")));
}

/** @param {unknown} message some text, or an error */
export function toast(message) {
  const shown = h("p", { class: "toast", role: "alert" }, messageOf(message));
  document.querySelector(".toast")?.remove();
  ([...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body).append(shown);
  setTimeout(() => shown.remove(), TOAST_MS);
}

/** @param {unknown} error */
export function messageOf(error) {
  const text = error instanceof Error ? error.message : String(error);
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {string} text */
export function announce(text) {
  const region = byId("announcer");
  region.append(h("p", {}, text));
  if (region.childElementCount > 5) region.firstElementChild?.remove();
}
