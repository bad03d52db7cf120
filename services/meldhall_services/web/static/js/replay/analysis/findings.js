/** The analysis of a game's scored hands, fetched a page at a time once it has been asked for. */

export class Findings {
  /** @type {HandAnalysis[]} */
  hands = [];
  isWanted = false;
  isLoading = false;
  /** @type {unknown} */
  error = null;
  #fetch;

  /** @param {(from: number) => Promise<Analysis>} fetch */
  constructor(fetch) {
    this.#fetch = fetch;
  }

  /**
   * Fetch the hands that it lacks.
   * @param {() => number} scored how many there are now @param {() => void} redraw @param {AbortSignal} signal
   */
  async load(scored, redraw, signal) {
    if (this.isLoading) return;
    [this.isWanted, this.isLoading, this.error] = [true, true, null];
    try {
      while (this.hands.length < scored() && !signal.aborted) {
        redraw();
        const page = await this.#fetch(this.hands.length + 1);
        this.hands.push(...page.hands);
        if (!page.hands.length && !page.next) break;
      }
    } catch (error) {
      this.error = error;
    }
    this.isLoading = false;
    redraw();
  }

  /** The hand that holds this entry, if it has been analysed. @param {number} seq */
  handAt(seq) {
    return this.hands.find((hand) => hand.first_seq <= seq && seq <= hand.last_seq);
  }

  /** @param {number} seq */
  decisionAt(seq) {
    return this.handAt(seq)?.decisions.find((each) => each.seq === seq);
  }

  /** The moves worth a look: mistakes, or where no loss is claimed, those that `strong` would not have made. */
  get marked() {
    return this.hands.flatMap((hand) => hand.decisions.filter(isMarked));
  }

  /** One seat's sums over all the hands. @param {number} seat */
  sums(seat) {
    const sum = (/** @type {keyof HandAnalysis["seats"][number]} */ field) =>
      this.hands.reduce((total, hand) => total + (hand.seats[seat][field] ?? 0), 0);
    return {
      ...{ decisions: sum("decisions"), agreed: sum("agreed"), mistakes: sum("mistakes") },
      ...{ loss: sum("loss"), dealLuck: sum("deal_luck"), laterLuck: sum("later_luck") },
    };
  }
}

/** @param {GradedMove} decision */
export function isMarked({ mistake, loss, move, best }) {
  return loss === null ? move !== best : mistake;
}
