/** The check of a whole log or bundle: its lines, its streams, what holds between them, and the verdict. */

import { readBundleHead, startsBundle } from "../fair/bundle.js";
import { LEDGER_KEY, readVkey, WITNESS_KEY } from "../fair/checkpoint.js";
import { Fault } from "../fair/fault.js";
import { checkProof, isAbout, requireLeafOf, requireWitnesses } from "../fair/proof.js";
import { linesOf } from "./contents.js";
import { asEntry, isCut, newerFormat, readEntry, textOf } from "./entries.js";
import { Receipts } from "./receipts.js";
import { MOST_LISTED, noCounts } from "./report.js";
import { SeasonCheck } from "./season.js";
import { StreamCheck } from "./stream.js";
import { TableCheck } from "./table.js";
import { TournamentCheck } from "./tournament.js";

/** @import {BundleHead} from "../fair/bundle.js" */
/** @import {Note, Report} from "./report.js" */

/**
 * What the reader brings. A proof that is given here comes before a bundle's.
 * @typedef {object} Trust
 * @property {string[]} [keys] in hex: the only ones that may sign
 * @property {Entry[]} [receipts]
 * @property {string | null} [proof]
 * @property {string[]} [witnesses] sound vkeys, of those who must have cosigned
 */

/**
 * No content of a file makes it throw. Whatever `onProgress` throws ends the check.
 * @param {Blob} file @param {Trust} [trust] @param {import("./contents.js").OnProgress} [onProgress]
 */
export async function checkLog(file, trust = {}, onProgress) {
  const check = new LogCheck(trust);
  await check.read(linesOf(file, onProgress));
  return check.conclude();
}

class LogCheck {
  /** @type {Report} */
  #report;
  #receipts = new Receipts();
  /** @type {BundleHead | null} */
  #bundle = null;
  /** @type {Set<string>} */
  #keys = new Set();
  /** Each stream that has been read, by its id, with the `fields` for its leaf. @type {Map<string, {fields: Json, last: Entry, finished?: boolean}>} */
  #seen = new Map();
  /** @type {TournamentCheck | null} */
  #tournament = null;
  /** @type {SeasonCheck | null} */
  #season = null;
  #stream;
  #unsupported = false;
  #stopped = false;

  /** @param {Trust} trust */
  constructor({ keys = [], receipts = [], proof = null, witnesses = [] }) {
    this.trust = { keys, receipts, proof, witnesses };
    this.#stream = new StreamCheck(keys, this.#receipts);
    this.#report = {
      ...{ verdict: "failed", failure: null, flags: [], gaps: [], results: [], streams: [], keys: [], inclusion: null },
      ...{ keysNamed: keys.length > 0, signaturesChecked: true, counts: noCounts() },
    };
  }

  /** @param {AsyncIterable<Uint8Array>} lines */
  async read(lines) {
    await this.#receipts.add(this.trust.receipts);
    let number = 0;
    try {
      for await (const line of lines) {
        await this.#take(line, ++number);
        if (this.#stopped) break;
      }
    } catch (error) {
      this.#report.failure = asNote(error, null, null);
    }
    this.#closeStream();
    this.#leave(Infinity);
  }

  async conclude() {
    const report = this.#report;
    const isAllRead = !(this.#unsupported && this.#stopped);
    report.keys = [...this.#keys];
    report.counts.receipts = this.#receipts.found;
    report.failure ??= this.#receipts.failure([...report.keys, ...this.trust.keys], isAllRead);
    try {
      if (!report.counts.entries && !report.counts.gaps) throw new Fault("no_entries", "The file holds no entries.");
      if (!report.failure) await this.#checkInclusion(isAllRead);
    } catch (error) {
      report.failure ??= asNote(error, null, null);
    }
    if (report.failure) report.verdict = "failed";
    else if (report.counts.gaps) report.verdict = this.#unsupported ? "unsupported" : "incomplete";
    else if (!report.signaturesChecked) report.verdict = "unchecked";
    else report.verdict = report.counts.flags ? "flagged" : "verified";
    return report;
  }

  /** @param {Uint8Array} line @param {number} number */
  async #take(line, number) {
    /** @type {Entry | null} */
    let entry = null;
    try {
      const text = textOf(line);
      if (!text) return;
      if (!this.#bundle && !this.#stream.last && startsBundle(text)) return await this.#takeBundle(text, number);
      entry = readEntry(text);
      if (entry.seq === 1 && this.#stream.last) this.#closeStream();
      if (!this.#stopped) await this.#stream.take(entry);
    } catch (error) {
      this.#stop(error, line, number, entry);
    }
  }

  /** @param {string} text @param {number} number */
  async #takeBundle(text, number) {
    try {
      this.#bundle = readBundleHead(text);
      await this.#receipts.add(this.#bundle.receipts.map(asEntry));
    } catch (error) {
      const note = asNote(error, null, null);
      this.#stopped = true;
      if (note.code === "unsupported") this.#noteGaps([note]);
      else
        this.#report.failure = {
          ...note,
          message: `The bundle's first line is damaged. ${note.message}`,
          line: number,
        };
    }
  }

  /**
   * The line fails, unless it is merely cut short or starts a stream of a newer format.
   * @param {unknown} error @param {Uint8Array} line @param {number} number @param {Entry | null} entry
   */
  #stop(error, line, number, entry) {
    const { last, content } = this.#stream;
    const next = last && !content?.finished ? { stream: last.stream, seq: last.seq + 1 } : { stream: null, seq: null };
    const { stream, seq } = entry ?? next;
    const failure = asNote(error, stream, seq);
    const lack = !entry || !last ? newerFormat(line) : null;
    this.#stopped = true;
    if (!entry && isCut(line, !last)) {
      this.#noteGaps([{ stream, seq, code: "cut", message: "The file stops in the middle of a line." }]);
    } else if (lack) {
      this.#noteGaps([{ stream: entry?.stream ?? null, seq: 1, code: "unsupported", message: lack }]);
    } else {
      this.#report.failure = failure.seq === seq ? { ...failure, line: number } : failure;
    }
  }

  #closeStream() {
    const checked = this.#stream;
    const { first, last, content } = checked;
    this.#stream = new StreamCheck(this.trust.keys, this.#receipts);
    if (!first || !last) return;
    try {
      if (this.#seen.has(last.stream)) throw new Fault("repeated_stream", "The file has this game already.", 1);
      const fields = content instanceof TableCheck ? content.leaf.fields() : content ? { type: content.noun } : {};
      this.#seen.set(last.stream, { fields, last, finished: content?.finished });
      this.#count(checked, last);
      if (content && !this.#report.failure) this.#relate(content, last);
    } catch (error) {
      this.#report.failure = asNote(error, last.stream, last.seq);
      this.#stopped = true;
    }
    if (!this.#report.failure) this.#noteGaps(checked.gaps());
  }

  /** @param {StreamCheck} checked @param {Entry} last */
  #count({ content, keys, signatures, hasUnchecked }, { stream, seq, hash }) {
    const report = this.#report;
    const { counts } = report;
    const flags = [...(content?.flags ?? [])];
    for (const [key, seq] of keys) {
      const isNew = this.#keys.size > 0 && !this.#keys.has(key);
      if (isNew) flags.push({ stream, seq, code: "key_changed", message: `Another key signs here: ${key}` });
      this.#keys.add(key);
    }
    this.#noteFlags(flags.sort((a, b) => Number(a.seq) - Number(b.seq)));
    counts.entries += seq;
    counts.signatures += signatures;
    const table = content instanceof TableCheck ? content : null;
    if (hasUnchecked || table?.hasUnchecked) report.signaturesChecked = false;
    if (content && report.streams.length < MOST_LISTED) {
      const standings = content instanceof SeasonCheck ? content.standings() : [];
      const { noun, title } = content;
      report.streams.push({ stream, noun, title, hash, seats: table?.seats ?? [], standings });
    }
    if (content instanceof TournamentCheck) {
      counts.tournaments++;
      counts.results += content.results.size;
      report.results.push(...[...content.results.values()].slice(0, MOST_LISTED - report.results.length));
    }
    if (!table) return;
    counts.tables++;
    counts.packs += table.deals.packsChecked;
    counts.stocks += table.deals.stocksChecked;
    counts.doubtfulSeats += table.flags.filter((flag) => flag.code !== "ruling").length;
    for (const seat of table.seats) {
      counts.contributors += Number(seat.randomness);
      counts[seat.bot === null ? "unsigned" : "byBots"] += seat.unsigned;
      for (const name of /** @type {const} */ (["signed", "forced", "unvouchedKeys"])) counts[name] += seat[name];
    }
  }

  /** @param {import("./stream.js").Content} content @param {Entry} last */
  #relate(content, last) {
    this.#leave(content.depth);
    const parent = this.#tournament ?? this.#season;
    if (this.#tournament && content instanceof TableCheck) this.#tournament.admit(content, last);
    else this.#season?.admit(content, last);
    if (content.owner && content.owner !== parent?.id && this.#seen.has(content.owner) && !this.#unsupported) {
      throw content instanceof TableCheck
        ? new Fault("wrong_table", "The table stands apart from those of the tournament that it names.", 1)
        : new Fault("wrong_event", "The event stands apart from those of the season that it names.", 1);
    }
    if (content instanceof TournamentCheck) this.#tournament = content;
    if (content instanceof SeasonCheck) this.#season = content;
  }

  /** The tournament and the season, if they cannot have a part of this depth. @param {number} depth */
  #leave(depth) {
    for (const parent of [this.#tournament, this.#season]) {
      if (!parent || parent.depth > depth) continue;
      if (!this.#report.failure && !this.#unsupported) this.#noteGaps(parent.absent());
      if (parent === this.#season) this.#season = null;
      else this.#tournament = null;
    }
  }

  /** @param {boolean} isAllRead */
  async #checkInclusion(isAllRead) {
    const { keys, witnesses } = this.trust;
    const proof = this.trust.proof ?? this.#bundle?.proof ?? null;
    if (proof === null) {
      if (!witnesses.length || !isAllRead) return;
      throw new Fault("unwitnessed", "You named a witness, and there is no proof for it to have cosigned.");
    }
    const vkey = this.#bundle?.vkey ?? null;
    const offered = vkey === null ? [] : [(await readVkey(vkey, LEDGER_KEY)).key];
    const inclusion = await checkProof(proof, {
      keys: keys.length ? keys : [...this.#keys, ...offered],
      witnesses: [...witnesses, ...(this.#bundle?.witnesses ?? [])],
    });
    const stream = await this.#requireSubject(inclusion.leaf, isAllRead);
    if (stream === null) return;
    const required = await Promise.all(witnesses.map((each) => readVkey(each, WITNESS_KEY)));
    requireWitnesses(inclusion, required);
    this.#report.inclusion = { ...inclusion, stream, trusted: required.map((witness) => witness.key) };
    this.#report.signaturesChecked &&= inclusion.checked;
    if (!this.#keys.has(inclusion.key)) {
      const message = `The ledger is signed with another key than the log: ${inclusion.key}`;
      this.#noteFlags([{ stream, seq: 1, code: "key_changed", message }]);
    }
  }

  /** The stream that the leaf tells truly; null if it may be one that this page cannot read. @param {Json} leaf @param {boolean} isAllRead */
  async #requireSubject(leaf, isAllRead) {
    for (const [stream, { fields, last, finished }] of this.#seen) {
      if (!(await isAbout(leaf, stream))) continue;
      try {
        if (finished === false)
          throw new Fault("wrong_leaf", "The ledger says that this has ended, and the log stops early.");
        await requireLeafOf(leaf, fields, last);
      } catch (error) {
        throw error instanceof Fault ? Object.assign(error, { stream }) : error;
      }
      return stream;
    }
    if (isAllRead) throw new Fault("wrong_leaf", "The proof is that of another game than any in this file.");
    return null;
  }

  /** @param {Note[]} flags */
  #noteFlags(flags) {
    this.#report.counts.flags += flags.length;
    this.#report.flags.push(...flags.slice(0, MOST_LISTED - this.#report.flags.length));
  }

  /** @param {Note[]} gaps */
  #noteGaps(gaps) {
    this.#unsupported ||= gaps.some((gap) => gap.code === "unsupported");
    this.#report.counts.gaps += gaps.length;
    this.#report.gaps.push(...gaps.slice(0, MOST_LISTED - this.#report.gaps.length));
  }
}

/** Anything but a `Fault` is thrown on. @param {unknown} error @param {string | null} stream @param {number | null} seq @returns {Note} */
function asNote(error, stream, seq) {
  if (!(error instanceof Fault)) throw error;
  return { stream: error.stream ?? stream, seq: error.seq ?? seq, code: error.code, message: error.message };
}
