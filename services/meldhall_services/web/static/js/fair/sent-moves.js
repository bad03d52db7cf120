/**
 * Telling the moves that this browser sent from others made in its seat. That is all that guards a seat with no key;
 * of a signed move it shows only that the player's other device made it. The browser's tabs share one record.
 */

import { load, save } from "../browser/storage.js";
import { asksFor, VERBS, WITHIN_A_TURN } from "./move-text.js";

/** @typedef {{table: string, seat: number}} Seat */
/** @typedef {{after: number, move: string}} Sent */

const MOST_SENT = 20; // a move is needed only until its entry has come

/** @param {Seat} held @param {"sent" | "witnessed"} part */
const nameOf = ({ table, seat }, part) => `table:${table}:${part}:${seat}`;

/** For a seat that is new to this browser, which has therefore sent none of its moves. @param {Seat} held */
export function startRecord(held) {
  save(nameOf(held, "witnessed"), { seq: 0, foreign: [] });
}

/** Call it before the move is sent. @param {Seat} held @param {Sent} sent */
export function noteSent(held, sent) {
  save(nameOf(held, "sent"), [...(load(nameOf(held, "sent")) ?? []), sent].slice(-MOST_SENT));
}

export class SentMoves {
  /** The seqs of the seat's plays that this browser did not send. @type {Set<number>} */
  foreign = new Set();
  /** Those of them that bear no signature. @type {Set<number>} */
  unsigned = new Set();
  #lastPlay = 0;
  #timedOut = false;

  /** @param {Seat} held */
  constructor(held) {
    this.held = held;
  }

  /** Give it every frame, from the log's first entry on. @param {Frame} frame */
  hear({ seq, entries }) {
    const name = nameOf(this.held, "witnessed");
    const stored = load(name);
    const known = stored ?? { seq, foreign: [] }; // of a seat with no record, the past cannot be told
    /** @type {Sent[]} */
    const sent = load(nameOf(this.held, "sent")) ?? [];
    const unasked = entries.filter((entry) => this.#isAsked(entry, sent) === false && entry.seq > known.seq);
    this.foreign = new Set([...known.foreign, ...unasked.map((entry) => entry.seq)]);
    for (const entry of entries) if (this.foreign.has(entry.seq) && !entry.data.signed) this.unsigned.add(entry.seq);
    if (!stored || seq > known.seq) save(name, { seq, foreign: [...this.foreign] });
  }

  /** Null for all but the plays that the seat's holder chose. @param {Entry} entry @param {Sent[]} sent */
  #isAsked(entry, sent) {
    const { seq, type, data } = entry;
    const [own, since] = [data.seat === this.held.seat, this.#lastPlay];
    if (type === "timed_out") this.#timedOut = own;
    if (!VERBS.has(type)) return null;
    this.#lastPlay = seq;
    if (!own) return null;
    if (this.#timedOut) {
      this.#timedOut = WITHIN_A_TURN.includes(type) && !data.then; // the referee plays out the turn
      return null;
    }
    return sent.some(({ after, move }) => after < seq && (after >= since || move === "resign") && asksFor(move, entry));
  }
}
