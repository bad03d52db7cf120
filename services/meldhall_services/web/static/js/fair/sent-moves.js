/** Telling the moves that this browser sent from others made in its seat. Its tabs share one record. */

import { load, save } from "../browser/storage.js";

/** @typedef {{table: string, seat: number}} Seat */
/** @typedef {{after: number, move: string}} Sent */

const MOST_SENT = 20; // a move is needed only until its entry has come
const CARD = /\b(?:[A2-9TJQK][cdhs]|X)\b/g;
const WITHIN_A_TURN = ["drew", "took", "melded", "laid_off"];

/** The word of the move that leads to each play. @type {Record<string, string>} */
const VERBS = {
  drew: "draw",
  took: "take",
  melded: "meld",
  laid_off: "layoff",
  discarded: "discard",
  passed: "pass",
  knocked: "knock",
  declared: "declare",
  dropped: "drop",
  bet: "bet",
  raised: "raise",
  folded: "fold",
  resigned: "resign",
};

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
    if (!stored || seq > known.seq) save(name, { seq, foreign: [...this.foreign] });
  }

  /** Null for all but the plays that the seat's holder chose. @param {Entry} entry @param {Sent[]} sent */
  #isAsked(entry, sent) {
    const { seq, type, data } = entry;
    const [own, since] = [data.seat === this.held.seat, this.#lastPlay];
    if (type === "timed_out") this.#timedOut = own;
    if (!(type in VERBS)) return null;
    this.#lastPlay = seq;
    if (!own) return null;
    if (this.#timedOut) {
      this.#timedOut = WITHIN_A_TURN.includes(type) && !data.then; // the referee plays out the turn
      return null;
    }
    return sent.some(({ after, move }) => after < seq && (after >= since || move === "resign") && leadsTo(move, entry));
  }
}

/** The referee orders the cards and finds those left unnamed, so an entry may hold more. @param {string} move @param {Entry} entry */
function leadsTo(move, { type, data }) {
  const words = move.split(" ");
  if (type === "bet")
    return data.ante === Number(words[1]) && data.bonus === Number(words[3] ?? 0) && words[0] === type;
  const played = JSON.stringify(data);
  return words.includes(VERBS[type]) && (move.match(CARD) ?? []).every((card) => played.includes(`"${card}"`));
}
