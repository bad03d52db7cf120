/** A seat's part in the fair deal: it checks each entry, keeps receipts, and reveals only once that is safe. */

import { load, save } from "../browser/storage.js";
import { Problem, post } from "../server/api.js";
import { follows, GENESIS, seatCommitment, signatureHolds } from "./chain.js";

/** @import {HeldSeat} from "./seats.js" */

export class Ceremony {
  /** Why this server's log cannot be trusted, once there is a reason. @type {string | null} */
  fault = null;
  /** Null until the first deal. @type {boolean | null} */
  entropyUsed = null;
  signaturesChecked = true;
  checked = 0;
  #hash = GENESIS;
  #committed = false;
  #closed = false;
  #revealed = false;
  #revealing = false;
  #queue = Promise.resolve();

  /** @param {HeldSeat} held @param {() => void} onChange */
  constructor(held, onChange) {
    this.held = held;
    this.onChange = onChange;
    this.name = `table:${held.table}:receipts:${held.seat}`;
    /** @type {{closing?: Entry, latest?: Entry}} */
    this.kept = load(this.name) ?? {};
  }

  /** Give it every frame, from the log's first entry on. @param {Frame} frame */
  hear(frame) {
    this.#queue = this.#queue.then(() => this.#take(frame)).catch(reportError);
  }

  /** As JSON Lines, for `meldhall verify --receipt`. */
  receipts() {
    const lines = [this.kept.closing, this.kept.latest]
      .flatMap((entry) => entry ?? [])
      .map((entry) => `${JSON.stringify(entry)}\n`);
    return [...new Set(lines)].join("");
  }

  /** @param {Frame} frame */
  async #take({ seq, entries, view }) {
    const { latest } = this.kept;
    for (const entry of entries) {
      this.fault ??= await this.#faultIn(entry);
      if (!this.fault) await this.#note(entry);
    }
    if (latest && latest.seq > seq && entries[0]?.seq === 1) {
      this.fault ??= `The log ends before entry ${latest.seq}, for which you hold a receipt.`;
    }
    if (this.kept.latest !== latest) save(this.name, this.kept);
    if (dealAwaits(view) && this.#closed && this.#committed && !this.#revealed && !this.fault) this.#reveal();
    this.onChange();
  }

  /** @param {Entry} entry */
  async #faultIn(entry) {
    const { seq, stream, by, type, sig } = entry;
    if (stream !== this.held.table || seq !== this.checked + 1 || !(await follows(entry, this.#hash))) {
      return `Entry ${seq} does not follow from the one before it.`;
    }
    if (Object.values(this.kept).some((receipt) => receipt.seq === seq && receipt.hash !== entry.hash)) {
      return `Entry ${seq} is not the one for which you hold a receipt.`;
    }
    if (!sig && by === "referee" && type !== "seating_closed") return null;
    const holds = await signatureHolds(entry);
    this.signaturesChecked &&= holds !== null;
    return holds === false ? `The signature on entry ${seq} is wrong.` : null;
  }

  /** @param {Entry} entry */
  async #note(entry) {
    const { table, seat, entropy } = this.held;
    const { type, data } = entry;
    this.#hash = entry.hash;
    this.checked = entry.seq;
    if (type === "sat" && data.seat === seat && !this.#closed) {
      this.#committed = data.commitment === (await seatCommitment(table, seat, entropy));
    } else if (type === "seating_closed") {
      this.#closed = true;
      this.kept.closing ??= entry;
    } else if (type === "revealed" && data.seat === seat) {
      this.#revealed = data.entropy === entropy;
    } else if (type === "dealt") {
      this.entropyUsed ??= this.#committed && this.#revealed;
    }
    if (entry.sig && entry.seq > (this.kept.latest?.seq ?? 0)) this.kept.latest = entry;
  }

  /** If the server stays out of reach, the first frame after the feed's return brings it here again. */
  async #reveal() {
    if (this.#revealing) return;
    this.#revealing = true;
    const { table, token, entropy, key } = this.held;
    try {
      await post(`/v1/tables/${table}/reveal`, { entropy }, { token, key });
    } catch (error) {
      this.#revealing = error instanceof Problem && !error.passing;
    }
  }
}

/** In a tournament those who have not sat forfeit first, which may end the match. @param {View} view */
function dealAwaits({ stage, tournament, seats }) {
  return stage === "reveal" && !(tournament && seats.some(({ sat, bot, left }) => !sat && !bot && !left));
}
