/** Opening somebody's file: what is inside a gzip, as UTF-8, a line at a time and within a limit. */

import { joined, utf8 } from "../fair/bytes.js";
import { Fault } from "../fair/fault.js";

/** @import {Bytes} from "../fair/bytes.js" */
/** @typedef {AsyncGenerator<Bytes>} Pieces */
/** @typedef {(share: number) => void | Promise<void>} OnProgress is told what share of the file has been read */

export const LONGEST_LINE = 4 * 1024 * 1024; // bytes
export const LF = 10;

const MOST_UNPACKED = 4 * 1024 ** 3;
const PIECE = 64 * 1024;
const WIDE = { "utf-16le": /^(\xff\xfe|([\t-~]\0){2})/, "utf-16be": /^(\xfe\xff|(\0[\t-~]){2})/ };

/** Each line keeps its LF. One that is too long is the last. @param {Blob} file @param {OnProgress} [onProgress] */
export async function* linesOf(file, onProgress) {
  /** @type {Bytes[]} */
  let begun = [];
  let length = 0;
  for await (const piece of contentsOf(file, onProgress)) {
    let start = 0;
    for (let end = piece.indexOf(LF) + 1; end; end = piece.indexOf(LF, start) + 1) {
      yield length ? joined(...begun, piece.subarray(start, end)) : piece.subarray(start, end);
      [begun, length, start] = [[], 0, end];
    }
    begun.push(piece.subarray(start));
    length += piece.length - start;
    if (length > LONGEST_LINE) break;
  }
  if (length) yield joined(...begun);
}

/** The start of the contents, which is longer than `most` bytes only if they are. @param {Blob} file @param {number} most */
export async function headOf(file, most) {
  const pieces = [];
  let length = 0;
  for await (const piece of contentsOf(file)) {
    pieces.push(piece);
    length += piece.length;
    if (length > most) break;
  }
  return joined(...pieces);
}

/** The first bytes, a character for each, to tell a file's kind by. @param {Uint8Array} bytes */
export function opening(bytes) {
  return String.fromCharCode(...bytes.subarray(0, 200));
}

/** @param {Blob} file @param {OnProgress} [onProgress] @returns {Pieces} */
async function* contentsOf(file, onProgress) {
  const progress = { share: 0 };
  const isPacked = opening(await sliceOf(file, 0, 2)) === "\x1f\x8b";
  const pieces = isPacked ? unpacked(piecesOf(file, progress)) : piecesOf(file, progress);
  /** @type {TextDecoder | null | undefined} */
  let wide;
  let size = 0;
  for await (const piece of pieces) {
    if (wide === undefined) wide = wideDecoder(piece);
    size += piece.length;
    if (size > MOST_UNPACKED) throw unreadable("Unpacked, a file may have 4 GiB at most.");
    yield wide ? asUtf8(wide, piece) : piece;
    await onProgress?.(progress.share);
  }
}

/** @param {Blob} file @param {{share: number}} progress @returns {Pieces} */
async function* piecesOf(file, progress) {
  for (let at = 0; at < file.size; at += PIECE) {
    progress.share = at / file.size;
    yield await sliceOf(file, at, at + PIECE);
  }
}

/** @param {Blob} file @param {number} start @param {number} end */
async function sliceOf(file, start, end) {
  try {
    return new Uint8Array(await file.slice(start, end).arrayBuffer());
  } catch {
    throw unreadable("The browser cannot read this. It may be a folder, or have been moved or changed since.");
  }
}

/** @param {Pieces} packed @returns {Pieces} */
async function* unpacked(packed) {
  if (!globalThis.DecompressionStream) throw unreadable("This browser cannot unpack a gzip. Unpack it first.");
  const source = new ReadableStream({
    async pull(controller) {
      const { done, value } = await packed.next();
      done ? controller.close() : controller.enqueue(value);
    },
  });
  const reader = source.pipeThrough(new DecompressionStream("gzip")).getReader();
  try {
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      for (let at = 0; at < read.value.length; at += PIECE) yield read.value.subarray(at, at + PIECE);
    }
  } catch (error) {
    throw error instanceof Fault ? error : unreadable("This gzip is damaged or cut short. Download it again.");
  } finally {
    reader.cancel().catch(() => {}); // it refuses if the stream has failed
  }
}

/** @param {Bytes} first */
function wideDecoder(first) {
  const start = opening(first);
  if (/^(\xff\xfe\0\0|\0\0\xfe\xff)/.test(start)) {
    throw unreadable("This is text in UTF-32. Open it in an editor and save it as UTF-8.");
  }
  const found = Object.entries(WIDE).find(([, pattern]) => pattern.test(start));
  return found ? new TextDecoder(found[0], { fatal: true }) : null;
}

/** Half a character at the end is left out, so that a file that was cut reads as one. @param {TextDecoder} decoder @param {Bytes} piece */
function asUtf8(decoder, piece) {
  try {
    return utf8(decoder.decode(piece, { stream: true }));
  } catch {
    throw unreadable("This starts as text in UTF-16, but is damaged or is no text.");
  }
}

/** @param {string} message */
function unreadable(message) {
  return new Fault("unreadable", message);
}
