/** The director's token, and the commands that are sent with it. */

import { hideToken, tokenInAddress } from "../../browser/address.js";
import { load, save } from "../../browser/storage.js";
import { get, Problem, post } from "../../server/api.js";
import { ask, messageOf, toast } from "../../ui/dialogs.js";
import { byId, h } from "../../ui/dom.js";
import { STILL_TRYING, unlessPrompt } from "../../ui/form-dialog.js";
import { banner, link } from "../layout.js";
import { api, home, id, refresh } from "../tournament.js";

const PAST_EVERYONE = 2_048;
/** The routes, besides that of rulings, whose commands may upset something. */
const PREVIEWED = ["start", "pairing", "entrants", "byes", "check-in", "withdraw"];

export const token = tokenInAddress() ?? load(`tournament:${id}:director`);
/** As others reach them. @type {Pick<Schemas["Links"], "console" | "page" | "join">} */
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

/**
 * What a command would change and upset. If it would be refused, that is left for the command itself to say.
 * @param {string} route @param {unknown} body @returns {Promise<Preview>}
 */
export function fetchPreview(route, body) {
  return post(`${api}/preview`, { [route]: body }, { token }).catch((error) => {
    if (error instanceof Problem && !error.passing) return { changes: [], upsets: [] };
    throw new Error(`${messageOf(error)}, so this was not sent. Try again in a moment.`);
  });
}

/** @param {Omit<Preview, "seq">} preview */
export function previewWarning({ changes, upsets }) {
  return [
    changes.length > 0 &&
      h(
        "div",
        { class: "notice" },
        h(
          "div",
          {},
          changes.map((text) => h("p", {}, `${text}.`)),
        ),
      ),
    upsets.map(({ text }) => h("p", { class: "notice warn" }, `${text}.`)),
  ];
}

/**
 * Asks first if the server says that it should. A ruling's form does that for itself.
 * @param {string} route @param {unknown} [body] @param {string} [key] @returns {Promise<boolean>} whether it was sent
 */
export async function order(route, body, key) {
  if (PREVIEWED.includes(route)) {
    const seen = await fetchPreview(route, body);
    const question = { title: "Before you go on", body: previewWarning(seen), yes: "Go ahead", danger: true };
    if (seen.upsets.some((upset) => upset.ask) && !(await ask(question))) return false;
  }
  try {
    await post(`${api}/${route}`, body, { token, key });
  } catch (error) {
    if (error instanceof Problem && error.passing && error.status !== 429) {
      throw new Error("The server did not answer, so this may not have been recorded. Try again in a moment.");
    }
    await refresh();
    throw error;
  }
  await refresh();
  return true;
}

/** An order from a button, which says so if it fails or is slow. @param {string} route @param {unknown} [body] */
export async function told(route, body) {
  const slow = unlessPrompt(() => toast(STILL_TRYING));
  const sent = await order(route, body).catch(toast);
  clearTimeout(slow);
  return Boolean(sent);
}

/** As `told`, but a second tap while it is on its way does nothing. @param {string} route @param {unknown} [body] */
export async function tapped(route, body) {
  if (busy) return false;
  busy = true;
  const sent = await told(route, body);
  busy = false;
  return sent;
}

export { openChoices } from "../../ui/choices.js";

/** @typedef {import("../../ui/choices.js").Choice} Choice */
