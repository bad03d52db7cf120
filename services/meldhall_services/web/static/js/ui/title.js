/** The tab's title, which starts with whatever the player is wanted for, unless they have turned that off. */

import { isOn, onAlertSettings } from "../alerts/settings.js";
import { gameTitle } from "../server/site.js";

const MOST_NAMES = 4;
const SITE = / · Meldhall$/;

let title = document.title;
let here = "";
let elsewhere = "";
let news = "";

/** @param {string} words @param {string} call what the player is wanted for on this page, if anything */
export function setTitle(words, call) {
  // A browser's Share button reads this one.
  if (words !== title)
    document.querySelector('[property="og:title"]')?.setAttribute("content", words.replace(SITE, ""));
  [title, here] = [words, call];
  show();
}

/** As `gateway/pages/previews.py` words it, with the names as they are now. @param {View} view */
export function tableTitle({ seats, rules }) {
  const named = seats.length > MOST_NAMES ? seats.slice(0, MOST_NAMES - 1) : seats;
  const more = named.length < seats.length ? ` and ${seats.length - named.length} more` : "";
  return `${named.map(({ name }) => name).join(" v ")}${more}, ${gameTitle(rules)} · Meldhall`;
}

/** For when the operator masks a name while its page is open. @param {string} before @param {string} now */
export function renameInTitle(before, now) {
  if (before !== now)
    setTitle(
      title.replace(before, () => now),
      here,
    );
}

/** @param {string} call what the player is wanted for on another page, if anything */
export function callInTitle(call) {
  elsewhere = call;
  show();
}

/** It stays until the player looks at the tab. @param {string} words */
export function noteInTitle(words) {
  news = document.hidden ? words : "";
  show();
}

function show() {
  const whole = [isOn("title") && (here || elsewhere || news), title].filter(Boolean).join(" · ");
  if (document.title !== whole) document.title = whole;
}

onAlertSettings(show);
document.addEventListener("visibilitychange", () => noteInTitle(""));
