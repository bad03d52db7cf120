/** Saying what shape a JSON value must have. A shape is a test of a value, and an absent field is `undefined`. */

import { isHex } from "../fair/bytes.js";
import { isObject } from "../fair/strict-json.js";

/** @typedef {(value: Json) => boolean} Shape */
/** @typedef {Record<string, Shape>} Fields */

/** @type {Shape} */
export const whole = Number.isInteger;
/** @type {Shape} */
export const text = (value) => typeof value === "string";
/** @type {Shape} */
export const truth = (value) => typeof value === "boolean";

/** @type {(least: number, most?: number) => Shape} */
export const between =
  (least, most = Infinity) =>
  (value) =>
    whole(value) && value >= least && value <= most;
/** @type {(length: number) => Shape} */
export const bytes = (length) => (value) => isHex(value, length);
/** @type {(pattern: RegExp) => Shape} */
export const matching = (pattern) => (value) => text(value) && pattern.test(value);
/** @type {(...values: unknown[]) => Shape} */
export const oneOf =
  (...values) =>
  (value) =>
    values.includes(value);
/** @type {(shape: Shape) => Shape} */
export const orNull = (shape) => (value) => value === null || shape(value);
/** @type {(shape: Shape) => Shape} */
export const orAbsent = (shape) => (value) => value === undefined || shape(value);
/** Null or absent will do. @type {(shape: Shape) => Shape} */
export const optional = (shape) => orAbsent(orNull(shape));
/** @type {(shape: Shape) => Shape} */
export const listOf = (shape) => (value) => Array.isArray(value) && value.every((item) => shape(item));
/** Other fields are passed over. @type {(fields: Fields) => Shape} */
export const having = (fields) => (value) => isObject(value) && !misfit(value, fields);

export const streamId = matching(/^[a-z0-9_-]{1,64}$/);

/** The first of the fields that the object lacks or has in another shape. @param {Record<string, Json>} object @param {Fields} fields */
export function misfit(object, fields) {
  return Object.keys(fields).find((name) => !fields[name](object[name]));
}

/** The first field of the object that is not among these. @param {Record<string, Json>} object @param {Fields} fields */
export function stranger(object, fields) {
  return Object.keys(object).find((name) => !Object.hasOwn(fields, name));
}
