/** Judging the signatures of a table's moves, for one seat's player. */

import { claimOf } from "./seats.js";
import { noteUnsignedDevice } from "./shared-keys.js";
import { SignedMoves } from "./signed-moves.js";
import { sharedAt, signersAt, tokensOf } from "./signing.js";

/** @typedef {{seq: number, seat: number, why: string}} Forgery */

export class SeatWatch {
  /** Of the seat's own moves. */
  counts = { signed: 0, unsigned: 0 };
  /** Whether the seat was handed to a device that cannot sign. */
  handedToNoKey = false;
  /** Moves of any seat that its key did not sign. @type {Forgery[]} */
  #forged = [];
  /** Moves that the log's rules allow, but only because the server gave this seat to somebody else. @type {Forgery[]} */
  #strange = [];
  /** Why the seat is no longer this player's, while that is so. */
  #loss = "";
  #moves = new SignedMoves();

  /** @param {import("./seats.js").HeldSeat} held */
  constructor(held) {
    this.held = held;
  }

  get forgeries() {
    return [...this.#forged, ...this.#strange].sort((a, b) => a.seq - b.seq);
  }

  /** Give it each entry whose hash holds, from the first on. @param {Entry} entry */
  async take(entry) {
    const { seq, type, data } = entry;
    const judgement = await this.#moves.take(entry);
    if (judgement?.verdict === "forged") {
      this.#forged.push({ seq, seat: judgement.seat, why: judgement.why ?? "" });
      return;
    }
    if (data.seat !== this.held.seat) return;
    if (type === "link_replaced") this.#replaced(data.generation);
    const newKey = type === "sat" && !this.held.inherited ? data.key : data.signed?.key;
    if (newKey && (await this.#isStrangers(newKey))) this.#loss ||= "It is signed with a key that is not yours.";
    if (!judgement || judgement.verdict === "forced") return;
    if (this.#loss) this.#strange.push({ seq, seat: data.seat, why: this.#loss });
    else this.counts[data.signed ? "signed" : "unsigned"]++;
    if (data.rekey?.key === null) {
      this.handedToNoKey = true;
      tokensOf(this.held).forEach(noteUnsignedDevice);
    }
  }

  /** An honest server tells the holder of an older link nothing more. What came before one's own link was another's. @param {number} generation */
  #replaced(generation) {
    if (generation > claimOf(this.held.token ?? "").generation) {
      this.#loss = "The server took your key off the seat by replacing its link.";
    } else {
      [this.#loss, this.#strange, this.counts] = ["", [], { signed: 0, unsigned: 0 }];
      this.handedToNoKey = false;
    }
  }

  /** A player's other device may have used a key that this one never had. @param {string} key */
  async #isStrangers(key) {
    return !sharedAt(this.held).seeds.length && !(await signersAt(this.held)).some((signer) => signer.key === key);
  }
}
