/** Who is waiting for an opponent. It is asked for now and then, while the page is looked at. */

import { markedName } from "../account/names.js";
import { signedIn } from "../account/session.js";
import { load } from "../browser/storage.js";
import { get } from "../server/api.js";
import { h } from "../ui/dom.js";

const LOOK_MS = 3_000;

/** People before bots, and the longest waiting first. @type {Schemas["Waiting"][]} */
export let waiting = [];

/** @type {(() => void)[]} */
const listeners = [];
let timer = 0;
let looks = 0;

/** Calls the listener after each look. @param {() => void} listener */
export function onWaiting(listener) {
  listeners.push(listener);
  look();
}

async function look() {
  clearTimeout(timer);
  const turn = ++looks;
  if (document.hidden || !listeners.length) return;
  /** @type {Schemas["WaitingList"]} */
  const { items } = await get("/v1/seeks").catch(() => ({ items: [] }));
  if (turn !== looks) return;
  waiting = items.sort((a, b) => Number(a.bot) - Number(b.bot));
  timer = setTimeout(look, LOOK_MS);
  for (const listener of listeners) listener();
}

/** Whether the server takes it for this player's, who cannot meet it. @param {Schemas["Waiting"]} seek */
export function isOwn({ account, name }) {
  const own = signedIn()?.id;
  return own ? account === own : !account && name.toLowerCase() === load("name")?.toLowerCase();
}

/** Marked as an account with its rating, or as a guest. @param {Schemas["Waiting"]} seek */
export function seekerName(seek) {
  const kind = seek.bot ? "Bot" : !seek.account && "Guest";
  return h(
    "span",
    { class: "tagged" },
    markedName(seek, { link: false }),
    seek.rating !== null && h("span", { class: "rating muted", title: "Rating" }, seek.rating),
    kind && h("span", { class: "badge" }, kind),
  );
}

/** @param {Schemas["Waiting"]} seek @param {string} words what it is for @param {string} verb @param {() => void} onclick */
export function waitingRow(seek, words, verb, onclick) {
  return h(
    "button",
    { class: "seeker", key: `${seek.account ?? seek.name} ${seek.since}`, onclick },
    h("span", { class: "about" }, seekerName(seek), h("small", { class: "muted" }, words)),
    h("span", { class: "badge good" }, verb),
  );
}

document.addEventListener("visibilitychange", look);
