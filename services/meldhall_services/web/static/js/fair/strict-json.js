/** JSON as a log may hold it, refusing all that two readers might understand differently. */

import { Fault } from "./fault.js";

const DEEPEST = 32; // arrays and objects within each other

/** @param {string} text @returns {Json} */
export function readJson(text) {
  let value;
  try {
    value = JSON.parse(text);
  } catch {
    throw new Fault("malformed", "A log has one JSON object on each line, and this line is none.");
  }
  // JSON.parse hides a repeated key and reads 1.0 as 1, so both are sought in what stands outside the strings.
  const outline = text.replace(/\\./g, "").replace(/"[^"]*"/g, "");
  if (/\d[.eE]/.test(outline)) throw noInteger();
  if (countKeys(value, DEEPEST) !== outline.split(":").length - 1) {
    throw new Fault("malformed", "A key is repeated within an object.");
  }
  return value;
}

/** @param {unknown} value @returns {value is Record<string, Json>} */
export function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** It also refuses what is too deep or too large. @param {Json} value @param {number} room @returns {number} */
function countKeys(value, room) {
  if (typeof value === "number" && !Number.isSafeInteger(value)) throw noInteger();
  if (typeof value !== "object" || value === null) return 0;
  if (!room) throw new Fault("malformed", `Arrays and objects may be nested ${DEEPEST} deep at most.`);
  const keys = Array.isArray(value) ? [] : Object.keys(value);
  if (/[\u0080-\uffff]/.test(keys.join(""))) throw new Fault("malformed", "An object has a key that is not ASCII.");
  return Object.values(value).reduce((count, item) => count + countKeys(item, room - 1), keys.length);
}

function noInteger() {
  return new Fault("malformed", "A log's numbers are integers of magnitude below 2^53, and one here is not.");
}
