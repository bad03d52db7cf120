/** The proof that a finished stream is in the ledger: C2SP's tlog-proof, whose `extra` is the leaf. */

import { digest, fromBase64, hex, utf8 } from "./bytes.js";
import { canonical, jcs } from "./chain.js";
import {
  badProof,
  cosignatureBy,
  isSigner,
  LEDGER_KEY,
  readCheckpoint,
  readCount,
  readHash,
  readVkey,
  WITNESS_KEY,
} from "./checkpoint.js";
import { Fault, quoted } from "./fault.js";
import { isObject, readJson } from "./strict-json.js";

/** @import {Bytes} from "./bytes.js" */
/** @import {NamedKey} from "./checkpoint.js" */

/**
 * @typedef {object} Signers
 * @property {string[]} keys in hex, of which one must have signed the checkpoint
 * @property {string | null} [vkey] the ledger's, as one more such key
 * @property {string[]} [witnesses] vkeys of witnesses, who are reported if they have cosigned
 * @property {string[]} [required] vkeys of witnesses who must have
 */

/**
 * @typedef {object} Inclusion
 * @property {Record<string, Json>} leaf which `requireLeafOf` has yet to compare with the stream
 * @property {bigint} index
 * @property {bigint} size
 * @property {string} origin
 * @property {string} key that signed the checkpoint
 * @property {boolean} checked false where this browser cannot check signatures, so that nothing is proved
 * @property {{name: string, key: string, time: number}[]} witnesses who cosigned, and when in seconds since 1970
 */

export const PROOF_HEADER = "c2sp.org/tlog-proof@v1";

const LONGEST_PROOF = 256 * 1024; // bytes
const LONGEST_PATH = 63;

/** Editors and mail add a BOM, CRs and blanks, which are passed over. @param {string} saved */
export function readProof(saved) {
  const lines = withoutBlanks(saved.replace(/^\ufeff/, "")).split(/\r\n?|\n/);
  const text = `${lines.map(withoutBlanks).join("\n")}\n`;
  if (utf8(text).length > LONGEST_PROOF) throw badProof("A proof may have 256 KiB at most.");
  if (!text.startsWith(`${PROOF_HEADER}\n`)) throw badProof(`A proof's first line is ${PROOF_HEADER}.`);
  const gap = text.indexOf("\n\n");
  if (gap < 0) throw badProof("The proof has no checkpoint, which follows an empty line.");
  const [, extra = "", index = "", ...path] = text.slice(0, gap).split("\n");
  const leaf = extra.startsWith("extra ") ? fromBase64(extra.slice(6)) : null;
  if (!leaf) throw badProof("The proof's second line must be “extra” and the leaf in base64.");
  if (!index.startsWith("index ")) throw badProof("The proof's third line must be “index” and a number.");
  if (path.length > LONGEST_PATH) throw badProof(`A proof's path may have ${LONGEST_PATH} hashes at most.`);
  return {
    leaf,
    index: readCount(index.slice(6), "The proof's index"),
    path: path.map((line) => readHash(line, "Each hash of the proof's path")),
    checkpoint: readCheckpoint(text.slice(gap + 2)),
  };
}

/** Unlike `trim`, it takes only ASCII's blanks. @param {string} text */
function withoutBlanks(text) {
  let end = text.length;
  while (end && " \t\n\v\f\r".includes(text[end - 1])) end--;
  return text.slice(0, end).replace(/^[ \t-\r]+/, "");
}

/** Throws a `Fault`: `bad_proof` or `unwitnessed`. @param {string} text @param {Signers} signers @returns {Promise<Inclusion>} */
export async function checkProof(text, { keys, vkey = null, witnesses = [], required = [] }) {
  const { leaf: bytes, index, path, checkpoint } = readProof(text);
  const { origin, size, root } = checkpoint;
  const leaf = readLeaf(bytes);
  const candidates = vkey === null ? keys : [...keys, (await readVkey(vkey, LEDGER_KEY)).key];
  if ((await rootFrom(bytes, index, size, path)) !== root) {
    throw badProof("The proof's path does not lead from its leaf to the checkpoint's root.");
  }
  const signed = await Promise.all(candidates.map((key) => isSigner(checkpoint, key)));
  const signer = signed.findIndex((holds) => holds !== false);
  if (signer < 0) throw badProof("The checkpoint has no true signature by the server's key.");

  /** @type {Inclusion["witnesses"]} */
  const cosigned = [];
  const named = await Promise.all([...required, ...witnesses].map((each) => readVkey(each, WITNESS_KEY)));
  const known = new Map(named.map((witness) => [`${witness.name}+${witness.key}`, witness]));
  for (const witness of known.values()) {
    const cosignature = await cosignatureBy(checkpoint, witness);
    if (cosignature) cosigned.push(cosignature);
  }
  const key = candidates[signer];
  const inclusion = { leaf, index, size, origin, key, checked: signed[signer] === true, witnesses: cosigned };
  requireWitnesses(inclusion, named.slice(0, required.length));
  return inclusion;
}

/** Throws the `Fault` `unwitnessed`. @param {Inclusion} inclusion @param {NamedKey[]} required */
export function requireWitnesses({ witnesses }, required) {
  const absent = required.find(({ name, key }) => !witnesses.some((each) => each.name === name && each.key === key));
  if (absent) throw new Fault("unwitnessed", `The witness ${quoted(absent.name)} has not cosigned this checkpoint.`);
}

/** @param {Record<string, Json>} leaf @param {string} stream its id */
export async function isAbout(leaf, stream) {
  if (leaf.type === "unlisted") return leaf.tag === hex(await digest(utf8(stream)));
  return leaf.stream === stream && "hash" in leaf;
}

/**
 * Throws the `Fault` `wrong_leaf` unless the leaf tells this finished stream as it is.
 * @param {Record<string, Json>} leaf
 * @param {Record<string, Json>} fields those that the stream's type adds, or none if the stream was not understood
 * @param {Entry} last
 */
export async function requireLeafOf(leaf, fields, { stream, seq, hash, at }) {
  if (!(await isAbout(leaf, stream))) throw new Fault("wrong_leaf", "The proof is of another game.");
  const mayHide = leaf.type === "unlisted" && !fields.rated; // which would keep a rated match out of the ratings
  for (const [field, right] of Object.entries(mayHide ? { hash, at } : { ...fields, seq, hash, at })) {
    if (canonical(leaf[field]) !== canonical(right)) {
      throw new Fault("wrong_leaf", `The ledger has this game with another “${field}” than the log has.`);
    }
  }
}

/** @param {Bytes} bytes */
function readLeaf(bytes) {
  try {
    const leaf = readJson(new TextDecoder().decode(bytes));
    if (isObject(leaf) && hex(jcs(leaf)) === hex(bytes)) return leaf;
  } catch {
    // as for any other value that is no object
  }
  throw badProof("The proof's leaf must be an object in canonical JSON.");
}

/** RFC 9162, 2.1.3.2; null if the path has the wrong length. @param {Bytes} leaf @param {bigint} index @param {bigint} size @param {Bytes[]} path */
async function rootFrom(leaf, index, size, path) {
  if (index >= size) return null;
  const siblings = [...path];
  let hash = await digest([0], leaf);
  for (let [node, last] = [index, size - 1n]; last > 0n; [node, last] = [node / 2n, last / 2n]) {
    const isRight = node % 2n === 1n;
    if (!isRight && node === last) continue; // it has no sibling on this level
    const sibling = siblings.shift();
    if (!sibling) return null;
    hash = await (isRight ? digest([1], sibling, hash) : digest([1], hash, sibling));
  }
  return siblings.length ? null : hex(hash);
}
