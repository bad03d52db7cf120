/** Getting the player's attention, in the ways that they allow, from one tab only. */

import { load, save } from "../browser/storage.js";
import { randomHex } from "../server/api.js";
import { noteInTitle } from "../ui/title.js";
import { notify, permission } from "./notification.js";
import { isOn } from "./settings.js";
import { chime } from "./sound.js";

/**
 * @typedef {object} Alert
 * @property {string} id the same in every tab. Each id alerts once.
 * @property {string} title such as "Opponent found"
 * @property {string} [body] It may be seen on a locked screen, so it names no card.
 * @property {string} [href] where a tap on the notification leads
 * @property {string} [tag] A notification replaces the last with its tag.
 * @property {boolean} [inTitle] false if the caller keeps the tab's title itself
 */

const NAME = "alerted";
const MOST_KEPT = 200;
const DEFERENCE_MS = 200;
const SETTLING_MS = 60; // for a write to reach the other tabs
const BUZZ_MS = [70, 60, 70];
const TAB = randomHex(4);

let tapped = false;

/** @param {Alert} alert */
export async function alertPlayer({ id, title, body, href, tag = id, inTitle = true }) {
  if (claimant(id)) return;
  if (inTitle) noteInTitle(title);
  // The tab that is being looked at goes first, and then one that the browser will let sound.
  if (!isLookedAt()) await pause(DEFERENCE_MS * (tapped ? 1 : 2));
  if (!(await claim(id))) return;
  if (isOn("sound")) chime();
  if (isOn("vibration")) vibrate();
  if (isOn("notification") && permission() === "granted" && !isLookedAt()) {
    await notify({ title, body, href, tag }).catch(() => "the system would not show it");
  }
}

/** The player knows already, so no tab need alert. @param {string} id */
export function skipAlert(id) {
  if (!claimant(id)) save(NAME, [[id, TAB], ...(load(NAME) ?? [])].slice(0, MOST_KEPT));
}

/** Browsers refuse it until the page has been tapped. */
export function vibrate() {
  if (tapped) navigator.vibrate?.(BUZZ_MS);
}

/** Of tabs that write at the same moment, the last wins. Web Locks would do, but plain HTTP has none. @param {string} id */
async function claim(id) {
  if (claimant(id)) return false;
  skipAlert(id);
  await pause(SETTLING_MS);
  return (claimant(id) ?? TAB) === TAB;
}

/** @param {string} id @returns {string | undefined} */
function claimant(id) {
  return new Map(load(NAME)).get(id);
}

function isLookedAt() {
  return !document.hidden && document.hasFocus();
}

/** @param {number} ms */
function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

addEventListener(
  "click",
  ({ isTrusted }) => {
    tapped ||= isTrusted;
  },
  true,
);
