/** Fetching and checking the proof that a finished game is in the ledger, until every witness has cosigned it. */

import { Fault } from "../fair/fault.js";
import { checkProof } from "../fair/proof.js";
import { get, Problem } from "../server/api.js";

/** The leaf and the cosignatures each take a second or two. After these waits it asks only when told to. */
const WAITS_MS = [500, 1_000, 1_000, 2_000, 2_000, 4_000, 5_000, 15_000, 30_000];
const PROMPT_LOOKS = 7; // after so many, what has not come is overdue

/**
 * @typedef {object} Subject
 * @property {string} api the path of the table or tournament
 * @property {string[]} keys that signed its log
 * @property {(leaf: Record<string, Json>) => Promise<void>} requireLeaf throws a `Fault` unless the leaf tells that log
 */

export class ProofWatch {
  /** @type {Schemas["Ledger"] | null} */
  ledger = null;
  /** As the server gave it, even if it is false. @type {string | null} */
  proof = null;
  /** @type {import("../fair/proof.js").Inclusion | null} */
  inclusion = null;
  /** Why the proof is false. */
  fault = "";
  /** Why there is no proof. @type {Problem | null} */
  problem = null;
  #looks = 0;
  #timer = 0;
  #queue = Promise.resolve();

  /** @param {Subject} subject @param {() => void} onChange */
  constructor(subject, onChange) {
    this.subject = subject;
    this.onChange = onChange;
    this.look();
  }

  get overdue() {
    return this.#looks > PROMPT_LOOKS;
  }

  /** Whether a key that signed nothing in the log signed the proof. */
  get keyChanged() {
    return this.inclusion !== null && !this.subject.keys.includes(this.inclusion.key);
  }

  get #settled() {
    const witnessed = this.inclusion && this.inclusion.witnesses.length >= (this.ledger?.witnesses.length ?? 0);
    return Boolean(witnessed || this.fault || this.problem?.code === "imported");
  }

  /** Ask now, unless there is no more to learn. */
  look() {
    this.#queue = this.#queue.then(() => this.#ask()).catch(reportError);
    return this.#queue;
  }

  async #ask() {
    if (this.#settled) return;
    clearTimeout(this.#timer);
    try {
      await this.#check(await get(`${this.subject.api}/proof`, { as: "text" }), await get("/v1/ledger"));
    } catch (error) {
      if (error instanceof Fault) this.fault = error.message;
      else if (error instanceof Problem) this.problem = error;
      else throw error;
    }
    const wait = WAITS_MS[this.#looks++];
    if (wait && !this.#settled) this.#timer = setTimeout(() => this.look(), wait);
    this.onChange();
  }

  /** @param {string} proof @param {Schemas["Ledger"]} ledger */
  async #check(proof, ledger) {
    [this.proof, this.ledger, this.problem] = [proof, ledger, null];
    const witnesses = ledger.witnesses.map(({ vkey }) => vkey);
    const inclusion = await checkProof(proof, { keys: this.subject.keys, vkey: ledger.vkey, witnesses });
    await this.subject.requireLeaf(inclusion.leaf);
    this.inclusion = inclusion;
  }
}
