/** What the reader gives the page: files, told apart by their contents, and keys to trust. */

import { isHex } from "../fair/bytes.js";
import { LEDGER_KEY, readVkey, WITNESS_KEY } from "../fair/checkpoint.js";
import { Fault, quoted } from "../fair/fault.js";
import { headOf, LONGEST_LINE, opening } from "./contents.js";
import { readEntry } from "./entries.js";

const MOST_FILES = 10;

/** By how a file opens: what it is, and what to do about that. @type {[RegExp, string][]} */
const STRANGERS = [
  [/^PK[^\w\s]{2}/, "a zip or an office document. If it holds the game’s file, unpack it first"],
  [/^(\x89PNG|\xff\xd8\xff|GIF8|RIFF|\0...ftyp)/s, "a picture or a video"],
  [/^(%PDF-|\{\\rtf)/, "a document"],
  [/^(\xef\xbb\xbf)?\s*</, "a web page"],
  [/^\{"type": ?"about:blank"/, "a server’s error message, so the download failed"],
  [/^[^{]*^(rules|players)\s*:/m, "a game record, which lists the moves and holds no evidence"],
  [/^\s*(\[|\{\s*\n)/, "JSON that is not one entry on each line. It may have been reformatted"],
];

/** One log or bundle, with any proof and receipts that came as files of their own. Throws a `Fault`. @param {File[]} files */
export async function sortFiles(files) {
  if (files.length > MOST_FILES) throw unfit(`This page takes one game’s files, and ${MOST_FILES} at most.`);
  const [logs, proofs, receipts] = /** @type {[File[], string[], Entry[][]]} */ ([[], [], []]);
  for (const file of files) {
    const text = new TextDecoder().decode(await headOf(file, LONGEST_LINE));
    const kept = receiptsIn(text);
    if (/^\s*c2sp\.org\/tlog-proof@/.test(text)) proofs.push(text);
    else if (kept) receipts.push(kept);
    else logs.push(file);
  }
  if (logs.length > 1 || proofs.length > 1) throw unfit("Check one game or tournament at a time.");
  if (!logs.length) {
    const given = proofs.length ? "the ledger’s proof" : "receipts";
    throw unfit(`This has ${given}, without the game. Choose it together with the game’s log, both at once.`);
  }
  return { log: logs[0], proof: proofs[0] ?? null, receipts: receipts.flat() };
}

/** What a file without a single entry seems to be, or null if it may be a damaged log. @param {Blob} file */
export async function strangerIn(file) {
  const start = opening(await headOf(file, 200));
  if (!start.replace(/^\xef\xbb\xbf/, "").trim()) return "empty";
  const stranger = STRANGERS.find(([pattern]) => pattern.test(start))?.[1];
  return stranger ?? (/"(meldhall_bundle|receipts|stream|seq|hash)"/.test(start) ? null : "some other kind of file");
}

/** In hex. A ledger's vkey stands for the key in it. Throws a `Fault`. @param {string} typed */
export function readKeys(typed) {
  return Promise.all(
    wordsOf(typed).map(async (word) => {
      if (word.includes("+")) return (await readVkey(word, LEDGER_KEY)).key;
      if (isHex(word.toLowerCase(), 32)) return word.toLowerCase();
      throw new Fault("bad_key", `A server’s key is 64 of the characters 0–9 and a–f, and ${quoted(word)} is not.`);
    }),
  );
}

/** Sound vkeys. Throws a `Fault`. @param {string} typed */
export async function readWitnesses(typed) {
  const vkeys = wordsOf(typed);
  for (const vkey of vkeys) await readVkey(vkey, WITNESS_KEY);
  return vkeys;
}

/** Without the quotes and commas that are copied along with a key. @param {string} typed */
function wordsOf(typed) {
  return typed.split(/[\s,;"“”]+/).filter(Boolean);
}

/** A browser keeps two, and a log starts at entry 1. @param {string} text */
function receiptsIn(text) {
  const lines = text.trim().split("\n", 3);
  try {
    const entries = lines.length < 3 ? lines.map(readEntry) : [];
    return entries.every(({ sig, secret }) => sig && !secret) && entries[0]?.seq > 1 ? entries : null;
  } catch (error) {
    if (error instanceof Fault) return null;
    throw error;
  }
}

/** @param {string} message */
function unfit(message) {
  return new Fault("unreadable", message);
}
