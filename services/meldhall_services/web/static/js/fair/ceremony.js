/** A seat's part in the fair deal: it checks each entry, keeps receipts, and reveals only once that is safe. */

import { findEntropy } from "../account/seat-secrets.js";
import { load, save } from "../browser/storage.js";
import { Problem, post, uuid } from "../server/api.js";
import { follows, GENESIS, seatCommitment, signatureHolds } from "./chain.js";
import { receiptsName } from "./receipts.js";
import { SeatWatch } from "./seat-watch.js";
import { fitsOtherDevice, meansToMove } from "./signing.js";
import { TableLeaf } from "./table-leaf.js";

/** @import {HeldSeat} from "./seats.js" */

export class Ceremony {
  /** Why this server's log cannot be trusted, once there is a reason. @type {string | null} */
  fault = null;
  /** Null until the first deal. @type {boolean | null} */
  entropyUsed = null;
  signaturesChecked = true;
  /** Whether this browser would sign the seat's next move. */
  signs = false;
  /** Whether the seat has play to come, and a key that this browser cannot use. */
  lacksKey = false;
  /** Of the entries that hold. @type {TableLeaf | undefined} */
  leaf;
  /** @type {Entry | undefined} */
  last;
  /** The server's keys that signed them. @type {Set<string>} */
  keys = new Set();
  #committed = false;
  #ownKey = false;
  #closed = false;
  #revealed = false;
  #revealing = false;
  #queue = Promise.resolve();

  /** @param {HeldSeat} held @param {() => void} onChange */
  constructor(held, onChange) {
    this.held = held;
    this.onChange = onChange;
    this.moves = new SeatWatch(held);
    this.name = receiptsName(held.table, held.seat);
    /** @type {import("./receipts.js").Kept} */
    this.kept = load(this.name) ?? {};
  }

  /** Give it every frame, from the log's first entry on. @param {Frame} frame */
  hear(frame) {
    this.#queue = this.#queue.then(() => this.#take(frame)).catch(reportError);
  }

  /** How many entries hold. */
  get checked() {
    return this.last?.seq ?? 0;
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
    if (view.seq === this.checked && view.hash !== this.last?.hash) {
      this.fault ??= `The server asks for moves to be signed with another hash than that of entry ${view.seq}.`;
    }
    if (this.kept.latest !== latest) save(this.name, this.kept);
    const safe = this.#closed && this.#committed && this.#ownKey && !this.fault;
    if (dealAwaits(view) && safe && !this.#revealed) this.#reveal();
    const means = await meansToMove(this.held, view);
    this.lacksKey = !means && view.status !== "ended" && !view.seats[this.held.seat].left;
    this.signs = means ? Boolean(means.signer) : !this.lacksKey;
    this.onChange();
  }

  /** @param {Entry} entry */
  async #faultIn(entry) {
    const { seq, stream, by, type, sig } = entry;
    if (stream !== this.held.table || seq !== this.checked + 1 || !(await follows(entry, this.last?.hash ?? GENESIS))) {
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
    await this.moves.take(entry);
    this.leaf ??= new TableLeaf(entry);
    this.leaf.take(entry);
    this.last = entry;
    if (entry.key) this.keys.add(entry.key);
    if (type === "sat" && data.seat === seat && !this.#closed) {
      const found = this.held.inherited && (await findEntropy(this.held, data.commitment));
      if (found) this.held.entropy = found;
      this.#committed = data.commitment === (await seatCommitment(table, seat, this.held.entropy));
      if (this.#committed) await this.#checkKey(data.key ?? null);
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

  /** Of a `sat` that has this player's commitment. @param {string | null} key */
  async #checkKey(key) {
    const { inherited, satWith = null } = this.held;
    this.#ownKey = inherited ? await fitsOtherDevice(this.held, key) : key === satWith;
    if (this.#ownKey || inherited) return;
    this.fault = `The server seated you ${key ? "with a key that is not yours" : "without your key"}, so it could move for you.`;
  }

  /** If the server stays out of reach, the first frame after the feed's return brings it here again. */
  async #reveal() {
    if (this.#revealing) return;
    this.#revealing = true;
    const { table, token, entropy } = this.held;
    const key = uuid(entropy); // the same on each of the player's devices, so that none is refused for coming second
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
