/** Receipts: signed entries that a player kept, which any later log of that stream must contain. */

import { signatureHolds } from "../fair/chain.js";
import { Fault } from "../fair/fault.js";

/** @import {Note} from "./report.js" */
/** @typedef {Entry & {key: string, genuine: boolean | null, found?: true}} Receipt */

export class Receipts {
  /** By stream and seq. @type {Map<string, Receipt[]>} */
  #at = new Map();

  /** Those that are unsigned are passed over. @param {Entry[]} entries */
  async add(entries) {
    for (const entry of entries) {
      const { stream, seq, hash, key, sig } = entry;
      const there = this.#at.get(`${stream} ${seq}`) ?? [];
      if (!key || !sig || there.some((each) => each.hash === hash && each.key === key && each.sig === sig)) continue;
      there.push({ ...entry, key, genuine: await signatureHolds(entry) });
      this.#at.set(`${stream} ${seq}`, there);
    }
  }

  get found() {
    return [...this.#at.values()].flat().filter((receipt) => receipt.found).length;
  }

  /** @param {Entry} entry of the log @param {Map<string, number>} keys that have signed its stream */
  compare({ stream, seq, hash, key }, keys) {
    for (const receipt of this.#at.get(`${stream} ${seq}`) ?? []) {
      if (receipt.genuine === false) continue;
      if (receipt.hash !== hash) {
        const rewritten = "A receipt has another hash for this entry: the history has been rewritten.";
        throw new Fault("receipt", accusation(receipt, [...keys.keys(), key ?? ""], rewritten));
      }
      receipt.found = true;
    }
  }

  /** Once the log has been read. @param {string[]} keys its own and those to trust @param {boolean} isAllRead @returns {Note | null} */
  failure(keys, isAllRead) {
    const all = [...this.#at.values()].flat();
    all.sort((a, b) => (a.stream === b.stream ? a.seq - b.seq : a.stream < b.stream ? -1 : 1));
    for (const receipt of all) {
      const { stream, seq } = receipt;
      if (receipt.genuine === false) {
        const message = "The receipt's own signature is false, so it says nothing about the log.";
        return { stream, seq, code: "bad_receipt", message };
      }
      if (!receipt.found && isAllRead) {
        const lacking = "A receipt shows that this entry was signed, and the log lacks it. Is it of another game?";
        return { stream, seq, code: "receipt", message: keys.length ? accusation(receipt, keys, lacking) : lacking };
      }
    }
    return null;
  }
}

/** Anybody can make a key and sign a receipt. @param {Receipt} receipt @param {string[]} keys @param {string} message */
function accusation({ key, genuine }, keys, message) {
  if (!genuine) return "The log lacks a receipt, whose own signature this browser cannot check.";
  if (keys.includes(key)) return message;
  return `The log lacks a receipt that another key signed, which counts only if that was the server's: ${key}`;
}
