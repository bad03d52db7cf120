/** The check of one stream by itself: the chain, the server's signatures, and the shape of every event. */

import { follows, GENESIS, signatureHolds } from "../fair/chain.js";
import { Fault, quoted } from "../fair/fault.js";
import { AUTHORS, FEATURES, FORMAT, isKnown, SEASON_EVENTS, TABLE_EVENTS, TOURNAMENT_EVENTS } from "./events.js";
import { SeasonCheck } from "./season.js";
import { listOf, misfit, oneOf } from "./shapes.js";
import { TableCheck } from "./table.js";
import { TournamentCheck } from "./tournament.js";

/** @import {LoggedEntry} from "./entries.js" */
/** @import {Receipts} from "./receipts.js" */
/** @import {Note} from "./report.js" */

/** @typedef {TableCheck | TournamentCheck | SeasonCheck} Content */

const WITH_SECRETS = ["dealt", "reshuffled"];
/** By the type of a stream's first entry. @type {[type: string, events: typeof TABLE_EVENTS, check: new (first: LoggedEntry) => Content][]} */
const STARTS = [
  ["opened", TABLE_EVENTS, TableCheck],
  ["created", TOURNAMENT_EVENTS, TournamentCheck],
  ["season_opened", SEASON_EVENTS, SeasonCheck],
];

export class StreamCheck {
  /** @type {Entry | null} */
  first = null;
  /** The last entry that was found to hold. @type {Entry | null} */
  last = null;
  /** Null unless every event was understood. @type {Content | null} */
  content = null;
  /** Each with the seq of its first signature. @type {Map<string, number>} */
  keys = new Map();
  signatures = 0;
  hasUnchecked = false;
  /** @type {Note | null} */
  #unsupported = null;
  #vouched = 0;

  /** @param {string[]} trusted the only keys that may sign, if there are any @param {Receipts} receipts */
  constructor(trusted, receipts) {
    this.trusted = trusted;
    this.receipts = receipts;
  }

  /** @param {LoggedEntry} entry */
  async take(entry) {
    const { stream, seq, by, data, key } = entry;
    if (!AUTHORS.includes(by) && isKnown(entry)) throw new Fault("malformed", `No part of a server is called ${by}.`);
    if (seq === 1 && (data.format !== FORMAT || !listOf(oneOf(...FEATURES))(data.requires))) {
      throw new Fault("bad_data", "A first entry must give its format and a list of what it requires.");
    }
    await this.#requireChained(entry);
    await this.#requireSigned(entry);
    try {
      if (!this.#unsupported) await this.#judge(entry);
    } catch (error) {
      if (!(error instanceof Fault && error.code === "unsupported")) throw error;
      // The chain is still followed, since an entry that was tampered with must not pass for a newer one.
      this.#unsupported = { stream, seq, code: error.code, message: error.message };
      this.content = null;
    }
    this.receipts.compare(entry, this.keys);
    if (key) {
      if (!this.keys.has(key)) this.keys.set(key, seq);
      this.#vouched = seq;
      this.signatures++;
    }
    this.first ??= entry;
    this.last = entry;
  }

  /** What could not be checked, if the stream stops here. @returns {Note[]} */
  gaps() {
    const { last, content } = this;
    if (!last || !content || content.finished) return this.#unsupported ? [this.#unsupported] : [];
    /** @type {(seq: number, code: string, message: string) => Note} */
    const gap = (seq, code, message) => ({ stream: last.stream, seq, code, message });
    const gaps = [gap(last.seq, "unfinished", `The log stops before the end of the ${content.noun}.`)];
    if (this.#vouched < last.seq) {
      const message = "The server has signed nothing from here on, so anybody could have written these entries.";
      gaps.push(gap(this.#vouched + 1, "unvouched", message));
    }
    if (content instanceof TableCheck && content.deals.withheldAt) {
      const message = "The cards of the hand in play are still secret, so its shuffle could not be checked.";
      gaps.push(gap(content.deals.withheldAt, "unchecked_hand", message));
    }
    return gaps;
  }

  /** @param {Entry} entry */
  async #requireChained(entry) {
    const { last } = this;
    if (entry.seq !== 1 && entry.stream !== last?.stream) {
      throw new Fault("out_of_order", "A game's entries stand together and start at 1, and this one stands apart.");
    }
    if (last && entry.seq !== last.seq + 1) {
      throw new Fault("out_of_order", `Entry ${last.seq + 1} should follow entry ${last.seq}.`);
    }
    if (!(await follows(entry, last?.hash ?? GENESIS))) {
      throw new Fault(
        "bad_hash",
        "The hash does not follow from this entry and the one before: something was changed.",
      );
    }
    if (last && entry.at < last.at) throw new Fault("bad_time", "Its time is earlier than that of the entry before.");
  }

  /** @param {Entry} entry */
  async #requireSigned(entry) {
    const { by, key, sig } = entry;
    if (by === "referee") {
      if (key || sig) throw new Fault("stray_signature", "An entry by the referee has no key and no signature.");
      return;
    }
    if (!key || !sig) throw new Fault("missing_signature", `An entry by ${by} needs a key and a signature.`);
    const holds = await signatureHolds(entry);
    if (holds === false) throw new Fault("bad_signature", "The signature is not one that this key made of this entry.");
    if (this.trusted.length && !this.trusted.includes(key)) {
      throw new Fault("untrusted_key", `It is signed with ${key}, which is not among the keys that you trust.`);
    }
    this.hasUnchecked ||= holds === null;
  }

  /** @param {LoggedEntry} entry */
  async #judge(entry) {
    const { content } = this;
    const { type, v, by, data, secret } = entry;
    if (content?.finished) throw new Fault("out_of_place", `Nothing may follow the end of a ${content.noun}.`);
    if (!isKnown(entry)) throw new Fault("unsupported", `This page knows no event ${quoted(type)} of version ${v}.`);
    const [, events, Check] = STARTS.find(([first]) => first === type) ?? [];
    const shape = (content?.events ?? events)?.get(type);
    if (!shape) throw new Fault("out_of_place", `An entry of the type ${type} cannot stand here.`);
    if (by !== shape.by) throw new Fault("wrong_author", `${type} is written by ${shape.by}, and not by ${by}.`);
    const field = misfit(data, shape.fields);
    if (field) throw new Fault("bad_data", `In this ${type}, “${field}” is missing or has the wrong form.`);
    if (secret && !WITH_SECRETS.includes(type)) throw new Fault("stray_secret", `No secret belongs on ${type}.`);
    if (content) await content.take(entry);
    else if (Check) this.content = new Check(entry);
  }
}
