/** A game's positions, fetched a hand at a time. */

const HANDS_KEPT = 12;

export class Reel {
  /** The seq of the last entry. */
  length = 0;
  table = "";
  /** @type {HandSummary[]} */
  hands = [];
  /** All those of an opened file. @type {TableSummary[]} */
  tables = [];
  /** @type {Replay["steps"][]} */
  #stretches = [];
  #fetch;

  /** @param {(at: number) => Promise<Replay>} fetch gives the hand that holds a seq */
  constructor(fetch) {
    this.#fetch = fetch;
  }

  open() {
    return this.upTo(1);
  }

  /** The steps of one hand, ending with this one. @param {number} seq */
  async upTo(seq) {
    let steps = this.#stretches.find((steps) => steps.some(({ entry }) => entry.seq === seq));
    if (!steps) {
      const replay = await this.#fetch(seq);
      ({ steps, seq: this.length, hands: this.hands, tables: this.tables } = replay);
      this.table = replay.table.id;
      this.#stretches = [steps, ...this.#stretches].slice(0, HANDS_KEPT);
    }
    return steps.filter(({ entry }) => entry.seq <= seq);
  }
}
