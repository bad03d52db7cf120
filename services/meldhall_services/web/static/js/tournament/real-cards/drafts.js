/** What has been typed and not yet accepted. It outlasts a refusal, a closed form and a reload. */

import { forget, load, save } from "../../browser/storage.js";

/** @typedef {"hand" | "report" | "entry" | "row"} Purpose */

/** Kept under the table, and so forgotten with old tables. @param {Fixture} fixture @param {Purpose} purpose */
const nameOf = ({ table }, purpose) => `table:${table}:draft:${purpose}`;

/** @param {Fixture} fixture @param {Purpose} purpose @returns {Json} */
export function draftOf(fixture, purpose) {
  return load(nameOf(fixture, purpose));
}

/** @param {Fixture} fixture @param {Purpose} purpose @param {object | null} draft */
export function keepDraft(fixture, purpose, draft) {
  if (draft) save(nameOf(fixture, purpose), draft);
  else forget(nameOf(fixture, purpose));
}
