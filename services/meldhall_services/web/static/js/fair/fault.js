/** What a check throws when it does not hold. */

/** `code` is one of the failure codes of `meldhall verify`, or "unsupported"; `message` is fit to show as text. */
export class Fault extends Error {
  /** The stream to blame, if it is not the one in hand. @type {string | undefined} */
  stream;

  /** @param {string} code @param {string} message @param {number} [seq] of an earlier entry, if that is to blame */
  constructor(code, message, seq) {
    super(message);
    this.code = code;
    this.seq = seq;
  }
}

/** Some of these turn the rest of a sentence round. The two joiners belong in names. */
const UNSEEN = /(?!\u200c|\u200d)\p{C}/gu;

/** Somebody's input, short enough to repeat in a message. @param {unknown} value */
export function quoted(value, longest = 60) {
  const text = typeof value === "string" ? value : String(JSON.stringify(value));
  const short = text.length > longest ? `${text.slice(0, longest - 1)}…` : text;
  return `“${short.replace(/\s/g, " ").replace(UNSEEN, "\ufffd")}”`;
}
