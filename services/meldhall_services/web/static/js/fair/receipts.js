/** The signed entries that this browser keeps of its tables, which expose a log that is rewritten later. */

import { load, savedNames } from "../browser/storage.js";

/** @typedef {{closing?: Entry, latest?: Entry}} Kept */

/** @param {string} table @param {number} seat */
export function receiptsName(table, seat) {
  return `table:${table}:receipts:${seat}`;
}

/** Of every seat that this browser has held at these tables, each entry once. @param {string[]} tables @returns {Entry[]} */
export function receiptsOf(tables) {
  const wanted = new Set(tables);
  const names = savedNames(/^table:[^:]+:receipts:\d+$/).filter((name) => wanted.has(name.split(":")[1]));
  /** @type {Entry[]} */
  const entries = names.map(load).flatMap((/** @type {Kept} */ kept) => [kept.closing ?? [], kept.latest ?? []].flat());
  return [...new Map(entries.map((entry) => [entry.hash, entry])).values()];
}
