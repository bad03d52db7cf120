/** Which alerts and sounds this browser gives. */

import { load, onSavedElsewhere, save } from "../browser/storage.js";

/** `cards` is the sound of play at a table. @typedef {"sound" | "vibration" | "title" | "notification" | "cards"} Kind */

const NAME = "alerts";
const AT_FIRST = { sound: true, vibration: true, title: true, notification: false };

/** @type {(() => void)[]} */
const listeners = [];

/** @param {Kind} kind @returns {boolean} */
export function isOn(kind) {
  // Whoever has silenced the alert wants no other sound, until they say so.
  return load(NAME)?.[kind] ?? (kind === "cards" ? isOn("sound") : AT_FIRST[kind]);
}

/** @param {Kind} kind @param {boolean} on */
export function setOn(kind, on) {
  save(NAME, { ...load(NAME), [kind]: on });
  for (const listener of listeners) listener();
}

/** Calls the listener after a change in any tab. @param {() => void} listener */
export function onAlertSettings(listener) {
  listeners.push(listener);
  onSavedElsewhere(NAME, listener);
}
