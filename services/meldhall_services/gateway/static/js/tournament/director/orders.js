/** The director's token, and the commands that are sent with it. */

import { hideToken, tokenInAddress } from "../../kit/address.js";
import { get, Problem, post, uuid } from "../../kit/api.js";
import { messageOf, openDialog, toast } from "../../kit/dialogs.js";
import { byId, h } from "../../kit/dom.js";
import { load, save } from "../../kit/saved.js";
import { banner, link } from "../frame.js";
import { api, home, id, refresh } from "../tournament.js";

const PAST_EVERYONE = 2_048;

export const token = tokenInAddress() ?? load(`tournament:${id}:director`);
/** As others reach them. @type {{console: string, page: string, join: string}} */
export let addresses;

let busy = false;

/** Whether this browser holds the director's token; if not, the page says so. The token leaves the address bar, which a room may see. */
export async function admitted() {
  let words =
    "Open the director’s link, which was made with the tournament. If it is lost, the link that the server prints when it starts leads back here.";
  try {
    if (token) addresses = await get(`${api}/links?offset=${PAST_EVERYONE}`, { token });
  } catch (error) {
    const passing = error instanceof Problem && error.passing;
    words = `${messageOf(error)}. ${passing ? "Reload in a moment." : "Open the director’s link again, and see that it is whole."}`;
  }
  if (!addresses) {
    const actions = link("See the public page", home, "primary");
    byId("event").append(banner({ title: "This page is the director’s", words, actions, held: true }));
    return false;
  }
  save(`tournament:${id}:director`, new URL(addresses.console).hash.slice(1)); // never the operator's token
  hideToken();
  return true;
}

/** @param {string} route @param {unknown} [body] @param {string} [key] */
export async function order(route, body, key) {
  try {
    await post(`${api}/${route}`, body, { token, key });
  } finally {
    await refresh();
  }
}

/** An order from a button. A second tap while it is on its way does nothing. @param {string} route @param {unknown} [body] */
export async function tapped(route, body) {
  if (busy) return;
  busy = true;
  await order(route, body).catch(toast);
  busy = false;
}

/**
 * A form in a dialog, which stays open with the reason if `submit` fails, or if it returns false.
 * @param {{title: string, body: Child, yes: string, danger?: boolean, submit: (key: string) => Promise<unknown>}} form
 */
export function openForm({ title, body, yes, danger, submit }) {
  const key = uuid();
  const refusal = h("p", { class: "notice bad", role: "alert" });
  const send = h("button", { class: ["button", danger ? "danger" : "primary"], form: key }, yes);
  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (send.ariaDisabled) return;
    send.ariaDisabled = "true";
    refusal.textContent = "";
    try {
      if ((await submit(key)) !== false) dialog.close();
    } catch (error) {
      refusal.textContent = messageOf(error);
      refusal.scrollIntoView({ block: "nearest" });
    }
    send.ariaDisabled = null;
  }
  const form = h("form", { id: key, class: "stack", onsubmit }, body, refusal);
  const cancel = h("button", { class: "button", onclick: () => dialog.close() }, "Cancel");
  const dialog = openDialog({ title, body: form, actions: [cancel, send] });
  return { form, send };
}

/** @typedef {[label: string, meaning: string, act: () => unknown]} Choice */

/** @param {string} title @param {Child} about @param {(Choice | false)[]} choices */
export function openChoices(title, about, choices) {
  const items = choices.map((choice) => {
    if (!choice) return null;
    const [label, meaning, act] = choice;
    const onclick = () => {
      dialog.close();
      act();
    };
    return h("button", { onclick }, h("b", {}, label), " ", h("small", {}, meaning));
  });
  const dialog = openDialog({ title, body: [about, h("div", { class: "choices" }, items)] });
}
