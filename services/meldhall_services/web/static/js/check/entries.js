/** From a line's bytes to an entry, as strictly as `meldhall verify` reads it. */

import { Fault, quoted } from "../fair/fault.js";
import { isObject, readJson } from "../fair/strict-json.js";
import { LF, LONGEST_LINE } from "./contents.js";
import { FEATURES, FORMAT } from "./events.js";
import { between, bytes, listOf, matching, misfit, orAbsent, stranger, streamId, text, whole } from "./shapes.js";

/** @typedef {Entry & {secret?: Record<string, Json>}} LoggedEntry */

const FIELDS = {
  stream: streamId,
  seq: between(1),
  at: between(0),
  by: matching(/^[a-z_]{1,40}$/),
  type: text,
  v: whole,
  data: isObject,
  hash: bytes(32),
  key: orAbsent(bytes(32)),
  sig: orAbsent(bytes(64)),
  secret: orAbsent(isObject),
};
const BLANKS = [32, 9, 13, LF];
/** One of these finishes the token in which a line of JSON was cut, and gives its key a value. */
const ENDINGS = [
  ...["", "0", ":0", '"":0', "rue", "ue", "e", "alse", "lse", "se", "ull", "ll", "l"],
  ...["", "n", "0000"].flatMap((rest) => [`${rest}"`, `${rest}":0`]),
];

const strictly = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const loosely = new TextDecoder("utf-8", { ignoreBOM: true });

/** Empty if the line is blank. Files that were joined may have a BOM on any line. @param {Uint8Array} line */
export function textOf(line) {
  if (line.length > LONGEST_LINE) throw new Fault("malformed", "A line may have 4 MiB at most.");
  try {
    return strictly.decode(trimmed(line));
  } catch {
    throw new Fault("malformed", "This line is not text in UTF-8.");
  }
}

/** @param {string} line */
export function readEntry(line) {
  return asEntry(readJson(line));
}

/** @param {Json} value @returns {LoggedEntry} */
export function asEntry(value) {
  if (!isObject(value)) throw new Fault("malformed", "This is no entry: an entry is a JSON object.");
  const [lacking, unknown] = [misfit(value, FIELDS), stranger(value, FIELDS)];
  if (lacking) throw new Fault("malformed", `This is no entry: its “${lacking}” is missing or has the wrong form.`);
  if (unknown !== undefined) throw new Fault("malformed", `This is no entry: none has a field ${quoted(unknown)}.`);
  if (hasHalfAPair([value.type, value.data])) throw new Fault("malformed", "A string holds half of a surrogate pair.");
  return /** @type {LoggedEntry} */ (value);
}

/**
 * Whether the file stops in the middle of what could have been an entry. Its `first` must at least open as one does.
 * @param {Uint8Array} line @param {boolean} first
 */
export function isCut(line, first) {
  if (line.at(-1) === LF || line.length > LONGEST_LINE) return false;
  const begun = loosely.decode(trimmed(line));
  const start = begun.slice(0, 200).replace(/[ \t\r]/g, "");
  const openings = first ? Object.keys(FIELDS).map((name) => `{"${name}"`) : ["{"];
  if (!openings.some((each) => start.startsWith(each) || each.startsWith(start))) return false;
  const closers = [];
  for (const mark of begun.replace(/\\./g, "").replace(/"[^"]*"?|[^"[\]{}]+/g, "")) {
    if ("[{".includes(mark)) closers.push(mark === "[" ? "]" : "}");
    else closers.pop();
  }
  const closing = closers.reverse().join("");
  return closing !== "" && ENDINGS.some((ending) => parsed(begun + ending + closing) !== undefined);
}

/** What a stream's first line asks for that this page lacks. The rest of it may be beyond this format. @param {Uint8Array} line */
export function newerFormat(line) {
  const { format, requires } = (line.length <= LONGEST_LINE && parsed(loosely.decode(trimmed(line)))?.data) || {};
  if (!whole(format)) return null;
  if (format !== FORMAT) return `The log has format ${format}, and this page knows format ${FORMAT}.`;
  const lacking = listOf(text)(requires)
    ? requires.find((/** @type {string} */ f) => !FEATURES.includes(f))
    : undefined;
  return lacking === undefined ? null : `The log requires the feature ${quoted(lacking)}, which this page lacks.`;
}

/** @param {Uint8Array} line */
function trimmed(line) {
  let [start, end] = [line[0] === 0xef && line[1] === 0xbb && line[2] === 0xbf ? 3 : 0, line.length];
  while (start < end && BLANKS.includes(line[start])) start++;
  while (start < end && BLANKS.includes(line[end - 1])) end--;
  return line.subarray(start, end);
}

/** @param {string} json @returns {Json} */
function parsed(json) {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

/** @param {Json} value @returns {boolean} */
function hasHalfAPair(value) {
  if (typeof value === "string") return /\p{Surrogate}/u.test(value);
  return typeof value === "object" && value !== null && Object.values(value).some(hasHalfAPair);
}
