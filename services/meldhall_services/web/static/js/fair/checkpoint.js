/** The ledger's checkpoints, and the keys that sign them: C2SP's signed-note, tlog-checkpoint and tlog-cosignature. */

import { digest, fromBase64, fromHex, hex, utf8 } from "./bytes.js";
import { Fault, quoted } from "./fault.js";
import { isSignedBy } from "./signatures.js";

/** @import {Bytes} from "./bytes.js" */
/** @typedef {{name: string, id: string, key: string}} NamedKey `id` and `key` are in hex */
/** @typedef {{name: string, id: string, signature: Bytes}} SignatureLine */
/** @typedef {{origin: string, size: bigint, root: string, body: string, lines: SignatureLine[]}} Checkpoint */

export const LEDGER_KEY = 1;
export const WITNESS_KEY = 4;

const MOST_SIGNATURES = 100;
const LONGEST_NOTE = 128 * 1024; // bytes
const SIGNERS_NAME = /^[^\p{White_Space}+]+$/u;
const KEYS_NAME = /^[^\p{Z}\p{C}+]{1,200}$/u;

/** @param {string} message */
export function badProof(message) {
  return new Fault("bad_proof", message);
}

/** @param {string} text @param {string} what it is, for a message */
export function readCount(text, what) {
  if (/^(0|[1-9]\d{0,18})$/.test(text) && BigInt(text) < 2n ** 63n) return BigInt(text);
  throw badProof(`${what} must be a whole number with no leading zero, and ${quoted(text)} is not.`);
}

/** @param {string} text @param {string} what it is, for a message */
export function readHash(text, what) {
  const bytes = fromBase64(text);
  if (bytes?.length !== 32) throw badProof(`${what} must be 32 bytes in base64, and ${quoted(text)} is not.`);
  return bytes;
}

/** @param {string} name @param {number} type @param {string} key in hex @returns {Promise<NamedKey>} */
export async function namedKey(name, type, key) {
  return { name, id: hex(await digest(utf8(`${name}\n`), [type], fromHex(key))).slice(0, 8), key };
}

/** @param {string} vkey @param {number} type `LEDGER_KEY` or `WITNESS_KEY` */
export async function readVkey(vkey, type) {
  const [, name = "", id = "", encoded = ""] = /^([^+]*)\+([0-9a-f]{8})\+(.*)$/i.exec(vkey.trim()) ?? [];
  const bytes = fromBase64(encoded);
  if (!KEYS_NAME.test(name) || bytes?.length !== 33) {
    throw badProof(`A vkey is a name, 8 hex digits and a key in base64, joined by +, and ${quoted(vkey)} is not.`);
  }
  if (bytes[0] !== type) {
    throw badProof(`The vkey of ${quoted(name)} is not that of a ${type === WITNESS_KEY ? "witness" : "ledger"}.`);
  }
  const named = await namedKey(name, type, hex(bytes.subarray(1)));
  if (named.id !== id.toLowerCase())
    throw badProof(`The vkey of ${quoted(name)} was changed: its 8 digits do not fit its key.`);
  return named;
}

/** Nothing in it is to be believed before `isSigner` has said so. @param {string} note @returns {Checkpoint} */
export function readCheckpoint(note) {
  if (utf8(note).length > LONGEST_NOTE) throw badProof("A checkpoint may have 128 KiB at most.");
  if (/[^\n -\u{d7ff}\u{e000}-\u{10ffff}]/u.test(note)) throw badProof("The checkpoint holds a control character.");
  const gap = note.lastIndexOf("\n\n");
  if (gap < 0 || !note.endsWith("\n") || gap + 2 === note.length) {
    throw badProof("A checkpoint is its text, an empty line and its signatures, and each line has its end.");
  }
  const text = note.slice(0, gap).split("\n");
  if (text.length < 3 || text.includes("")) {
    throw badProof("A checkpoint's text is an origin, a size and a root, each on a line, with no empty line.");
  }
  const lines = note.slice(gap + 2, -1).split("\n");
  if (lines.length > MOST_SIGNATURES) throw badProof(`A checkpoint may have ${MOST_SIGNATURES} signatures at most.`);
  return {
    origin: text[0],
    size: readCount(text[1], "The checkpoint's size"),
    root: hex(readHash(text[2], "The checkpoint's root")),
    body: note.slice(0, gap + 1),
    lines: lines.map(readSignatureLine),
  };
}

/** @param {string} line @returns {SignatureLine} */
function readSignatureLine(line) {
  const [dash, name = "", encoded = "", ...rest] = line.split(" ");
  const bytes = fromBase64(encoded);
  if (dash !== "—" || !SIGNERS_NAME.test(name) || !bytes || bytes.length < 5 || rest.length) {
    throw badProof(`A signature's line is a dash, a name and base64, and ${quoted(line)} is not.`);
  }
  return { name, id: hex(bytes.subarray(0, 4)), signature: bytes.slice(4) };
}

/** @param {Checkpoint} checkpoint @param {NamedKey} signer */
function signaturesBy({ lines }, { name, id }) {
  return lines.filter((line) => line.name === name && line.id === id).map((line) => line.signature);
}

/**
 * Whether this key signed the checkpoint as the ledger's; null if it seems to have, and this browser cannot tell.
 * @param {Checkpoint} checkpoint @param {string} key in hex
 */
export async function isSigner(checkpoint, key) {
  const signatures = signaturesBy(checkpoint, await namedKey(checkpoint.origin, LEDGER_KEY, key));
  const held = await Promise.all(signatures.map((each) => isSignedBy(key, hex(each), utf8(checkpoint.body))));
  return held.includes(null) ? null : held.includes(true);
}

/**
 * The witness's cosignature, or null if there is none. `time` is in seconds since 1970. A false one is a fault, where
 * this browser can tell.
 * @param {Checkpoint} checkpoint @param {NamedKey} witness
 */
export async function cosignatureBy(checkpoint, witness) {
  let found = null;
  for (const signature of signaturesBy(checkpoint, witness)) {
    const time = BigInt(`0x${hex(signature.subarray(0, 8))}`);
    const text = utf8(`cosignature/v1\ntime ${time}\n${checkpoint.body}`);
    const holds = await isSignedBy(witness.key, hex(signature.subarray(8)), text);
    if (holds === false) throw badProof(`The cosignature of the witness ${quoted(witness.name)} is false.`);
    found ??= { name: witness.name, key: witness.key, time: Number(time) };
  }
  return found;
}
