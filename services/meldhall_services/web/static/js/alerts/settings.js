/** Which alerts this browser gives. */

import { load, onSavedElsewhere, save } from "../browser/storage.js";

/** @typedef {"sound" | "vibration" | "title" | "notification"} Kind */

const NAME = "alerts";
const AT_FIRST = { sound: true, vibration: true, title: true, notification: false };

/** @type {(() => void)[]} */
const listeners = [];

/** @param {Kind} kind @returns {boolean} */
export function isOn(kind) {
  return load(NAME)?.[kind] ?? AT_FIRST[kind];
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
