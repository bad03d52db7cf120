/** A game's positions, fetched a hand at a time. */

const HANDS_KEPT = 12;

export class Positions {
  /** The seq of the last entry. */
  length = 0;
  table = "";
  /** @type {HandSummary[]} */
  hands = [];
  /** All those of an opened file. @type {TableSummary[]} */
  tables = [];
  /** @type {FileFacts | null} */
  file = null;
  /** Whether it is a stored table whose match goes on. */
  live = false;
  /** The hands fetched, the latest first. @type {Replay[]} */
  #kept = [];
  /** The seq of the last score heard of. A hand that was fetched before it may lack cards that can be shown. */
  #scoredAt = 0;
  /** How far the table had come when `hands` was fetched. */
  #listedAt = 0;
  #fetch;

  /** @param {(at: number) => Promise<Replay>} fetch gives the hand that holds a seq */
  constructor(fetch) {
    this.#fetch = fetch;
  }

  open() {
    return this.upTo(1);
  }

  /** Take note of what a live table has added. @param {Entry[]} entries @returns whether the hands have changed */
  grow(entries) {
    for (const { seq, type } of entries) {
      this.length = Math.max(this.length, seq);
      if (type === "hand_scored") this.#scoredAt = seq;
      if (type === "match_ended") this.live = false;
    }
    return entries.some(({ type }) => type === "dealt" || type === "hand_scored");
  }

  /** The steps of one hand, ending with this one. @param {number} seq */
  async upTo(seq) {
    const isCurrent = (/** @type {Replay} */ kept) => kept.seq >= this.#scoredAt || kept.steps.at(-1)?.view.exposed;
    let replay = this.#kept.find((kept) => isCurrent(kept) && kept.steps.some(({ entry }) => entry.seq === seq));
    if (!replay) {
      replay = await this.#fetch(seq);
      this.#keep(replay);
    }
    return replay.steps.filter(({ entry }) => entry.seq <= seq);
  }

  /** @param {Replay} replay */
  #keep(replay) {
    this.#kept = [replay, ...this.#kept.filter(({ hand }) => hand !== replay.hand)].slice(0, HANDS_KEPT);
    if (replay.seq < this.#listedAt) return;
    ({ seq: this.#listedAt, hands: this.hands, tables: this.tables, file: this.file } = replay);
    this.table = replay.table.id;
    if (replay.seq >= this.length) this.live = !replay.file && replay.table.status !== "ended";
    this.length = Math.max(this.length, replay.seq);
  }
}
