/** A bundle: one line with receipts and the ledger's proof, and then a log, byte for byte. */

import { Fault, quoted } from "./fault.js";
import { isObject, readJson } from "./strict-json.js";

/**
 * @typedef {object} BundleHead
 * @property {Entry[]} receipts
 * @property {string | null} proof a tlog-proof
 * @property {string | null} vkey the ledger's
 * @property {string[]} witnesses their vkeys
 */

/** @param {string} id of the table or tournament */
export function bundleName(id) {
  return `${id}.bundle.jsonl`;
}

/** @param {Partial<BundleHead>} head @param {BlobPart} log as the server gave it */
export function writeBundle({ receipts = [], proof = null, vkey = null, witnesses = [] }, log) {
  const head = JSON.stringify({ meldhall_bundle: 1, receipts, proof, vkey, witnesses });
  return new Blob([`${head}\n`, log], { type: "application/octet-stream" });
}

/** Its fields may have been sorted. @param {string} line a file's first */
export function startsBundle(line) {
  return /^\s*\{\s*("(receipts|proof|vkey|witnesses)"[^\n]*)?"meldhall_bundle"/.test(line);
}

/** The receipts are as the line has them, and yet to be read as entries. @param {string} line @returns {BundleHead} */
export function readBundleHead(line) {
  const { meldhall_bundle: version, receipts = [], proof = null, vkey = null, witnesses = [] } = readJson(line);
  if (version !== 1) {
    throw new Fault("unsupported", `This is a bundle of version ${quoted(version)}, and only version 1 is known here.`);
  }
  if (!Array.isArray(receipts) || !receipts.every(isObject)) throw malformed("receipts", "a list of entries");
  if (proof !== null && typeof proof !== "string") throw malformed("proof", "text or null");
  if (vkey !== null && typeof vkey !== "string") throw malformed("vkey", "text or null");
  if (!Array.isArray(witnesses) || witnesses.some((each) => typeof each !== "string")) {
    throw malformed("witnesses", "a list of texts");
  }
  return { receipts: /** @type {Entry[]} */ (receipts), proof, vkey, witnesses };
}

/** @param {string} field @param {string} wanted */
function malformed(field, wanted) {
  return new Fault("malformed", `In a bundle's first line, “${field}” must be ${wanted}.`);
}
