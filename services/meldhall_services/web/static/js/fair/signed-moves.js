/** The players' signatures: what a seat's key signs, which key a seat has, and whether each move was its holder's. */

import { jcs } from "./chain.js";
import { quoted } from "./fault.js";
import { asksFor, VERBS, WITHIN_A_TURN } from "./move-text.js";
import { isSignedBy } from "./signatures.js";

/**
 * @typedef {object} SeatKey
 * @property {string | null} key that must sign the seat's next move
 * @property {number} handOvers so far, which is the `n` of the next
 * @property {string | null} sat the hash of the seat's `sat`, with which a resignation is signed
 * @property {boolean} cleared its link was replaced, so a move may bring a key that nobody vouches for
 */

/**
 * `signed`: by `key`. `unchecked`: all holds but the signatures, which this browser cannot check. `unsigned`: the seat
 * has no key. `forced`: the referee's, after a time-out. `forged`: `why` says how, in a sentence.
 * @typedef {object} Judgement
 * @property {number} seat
 * @property {"signed" | "unchecked" | "unsigned" | "forced" | "forged"} verdict
 * @property {string | null} key
 * @property {string} [why]
 */

/** Besides the plays, what makes every move stale that answers an earlier entry. */
const MOVING_ON = ["dealt", "paused", "resumed", "hand_voided", "forfeited", "no_show", "abandoned", "annulled"];

/**
 * What is signed for a move. `hash` is that of entry `after`, or for a resignation that of the seat's `sat`.
 * @param {string} stream @param {number} seat @param {number} after @param {string} hash @param {string} move
 */
export function moveText(stream, seat, after, hash, move) {
  return jcs(["meldhall/1/move", stream, seat, after, hash, move]);
}

/** What a key signs to hand its seat on. @param {string} stream @param {number} seat @param {number} n @param {string | null} next */
export function handOverText(stream, seat, n, next) {
  return jcs(["meldhall/1/key", stream, seat, n, next]);
}

export class SignedMoves {
  /** @type {Map<number, SeatKey>} */
  #seats = new Map();
  /** By seq, of the entries that a move may answer without being stale. @type {Map<number, string>} */
  #hashes = new Map();
  /** @type {Set<string>} */
  #used = new Set();
  /** The seat whose turn the referee is playing out. @type {number | null} */
  timedOut = null;

  /** As it stands after the entries given so far. @param {number} seat @returns {SeatKey} */
  seat(seat) {
    const known = this.#seats.get(seat) ?? { key: null, handOvers: 0, sat: null, cleared: false };
    this.#seats.set(seat, known);
    return known;
  }

  /**
   * Give it each of a table's entries, from the first on, and wait for one before giving the next.
   * @param {Entry} entry whose hash has been checked @returns {Promise<Judgement | null>} null unless it is a move
   */
  async take(entry) {
    const { seq, type, data, hash } = entry;
    const isPlay = VERBS.has(type);
    const judgement = isPlay ? await this.#judge(entry) : null;
    if (type === "sat") Object.assign(this.seat(data.seat), { key: data.key ?? null, sat: hash, cleared: false });
    if (type === "link_replaced") Object.assign(this.seat(data.seat), { key: null, cleared: true });
    if (type === "timed_out") this.timedOut = data.seat;
    if (isPlay && !(WITHIN_A_TURN.includes(type) && !data.then)) this.timedOut = null;
    if (isPlay || MOVING_ON.includes(type)) this.#hashes.clear();
    this.#hashes.set(seq, hash);
    return judgement;
  }

  /** @param {Entry} entry @returns {Promise<Judgement>} */
  async #judge(entry) {
    const { seat, signed, rekey } = entry.data;
    const held = this.seat(seat);
    /** @param {Judgement["verdict"]} verdict @param {string} [why] */
    const judged = (verdict, why) => ({ seat, verdict, key: held.key, ...(why && { why }) });

    if (this.timedOut === seat) {
      return signed || rekey ? judged("forged", "A move that a time-out forced bears a signature.") : judged("forced");
    }
    const handedOn = rekey ? await this.#handOver(entry, held) : true;
    if (handedOn === false) return judged("forged", "The seat is handed to another key without its own key's word.");
    if (signed?.key) {
      if (!held.cleared) {
        return judged("forged", "The move brings a new key, and the seat's link was not replaced.");
      }
      Object.assign(held, { key: signed.key, cleared: false });
    }
    if (!held.key) {
      if (signed) return judged("forged", "The move bears a signature, and the seat has no key.");
      return judged(handedOn ? "unsigned" : "unchecked");
    }
    if (!signed) return judged("forged", "The seat has a key, and the move has no signature.");

    const { after, move, sig } = signed;
    const hash = move === "resign" ? (held.sat ?? "") : this.#hashes.get(after);
    if (this.#used.has(sig)) return judged("forged", "The signature was used for an earlier move.");
    if (hash === undefined || !(after < entry.seq))
      return judged("forged", "The move was signed for another moment of the game.");
    const holds = await isSignedBy(held.key, sig, moveText(entry.stream, seat, after, hash, move));
    if (holds === false) return judged("forged", "The signature is not one that the seat's key made of this move.");
    if (!asksFor(move, entry)) return judged("forged", `The player signed ${quoted(move)}, which is another move.`);
    this.#used.add(sig);
    return judged(holds && handedOn ? "signed" : "unchecked");
  }

  /** @param {Entry} entry @param {SeatKey} held */
  async #handOver({ stream, data: { seat, rekey } }, held) {
    const holds = await isSignedBy(held.key, rekey.sig, handOverText(stream, seat, held.handOvers, rekey.key));
    if (holds !== false) Object.assign(held, { key: rekey.key, handOvers: held.handOvers + 1 });
    return holds;
  }
}
