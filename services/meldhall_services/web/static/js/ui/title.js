/** The tab's title, which starts with whatever the player is wanted for, unless they have turned that off. */

import { isOn, onAlertSettings } from "../alerts/settings.js";

let title = document.title;
let here = "";
let elsewhere = "";
let news = "";

/** @param {string} words @param {string} call what the player is wanted for on this page, if anything */
export function setTitle(words, call) {
  [title, here] = [words, call];
  show();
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
