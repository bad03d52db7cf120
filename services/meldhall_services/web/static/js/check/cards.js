/**
 * Where each card of a hand is, from the deal on. Without this a server could log a fair shuffle and deal other cards.
 * It asks only that a card be where an entry takes it from, and not whether the rules allow the move.
 */

import { canonical } from "../fair/chain.js";
import { Fault, quoted } from "../fair/fault.js";
import { JOKER } from "../fair/jokers.js";

/** @typedef {{seat: number | null, melds: Groups, laid_off: Card[], deadwood: Card[]}} SheetLine */

export class Cards {
  /** By seat, and the house's under null. @type {Map<number | null, {held: Card[], laid: Card[]}>} */
  #seats;
  /** Top first. */
  #stock;
  /** Bottom first. @type {Card[]} */
  #pile = [];
  #jokersOnTable = 0;

  /** One at a time, round the table. @param {Card[]} pack @param {(number | null)[]} order @param {number} each */
  constructor(pack, order, each) {
    this.#stock = [...pack];
    const dealt = this.#stock.splice(0, order.length * each);
    const heldAt = (/** @type {number} */ place) => dealt.filter((_, at) => at % order.length === place);
    this.#seats = new Map(order.map((seat, place) => [seat, { held: heldAt(place), laid: [] }]));
  }

  /** The stock's top cards: one that starts the pile, and one that shows the wild rank. @param {boolean} [hasWild] */
  turnUp(hasWild) {
    const [up, wild = null] = this.#stock.splice(0, hasWild ? 2 : 1);
    this.#pile = [up];
    return { up, wild };
  }

  /** All of the pile but its top card becomes the stock. @param {(cards: Card[]) => Promise<Card[]>} shuffle */
  async restock(shuffle) {
    this.#stock = await shuffle(this.#pile.splice(0, this.#pile.length - 1));
    return this.#stock;
  }

  /** @param {Entry} entry a move other than a resignation */
  play({ type, data }) {
    const seat = this.#seats.get(data.seat);
    if (!seat) throw new Fault("illegal_move", "This player was dealt no cards.");
    const { held, laid } = seat;
    if (type === "drew") held.push(...this.#stock.splice(0, 1));
    if (type === "took") held.push(...this.#take([data.card], data.signed));
    if (type === "melded" || type === "laid_off") {
      held.push(...this.#take(data.took ?? [], data.signed));
      const cards = takeOut(held, type === "melded" ? data.melds.flat() : data.cards, "illegal_move");
      laid.push(...cards);
      this.#jokersOnTable += cards.filter((card) => card === JOKER).length;
    }
    if (type === "swapped") {
      if (--this.#jokersOnTable < 0) throw new Fault("illegal_move", "No joker is on the table to be swapped for.");
      laid.push(...takeOut(held, [data.card], "illegal_move"));
      held.push(JOKER);
    }
    if (["discarded", "knocked", "declared"].includes(type) && data.card !== null) {
      this.#pile.push(...takeOut(held, [data.card], "illegal_move"));
    }
    if (type === "knocked") takeOut([...held], data.melds.flat(), "illegal_move");
    if (type === "declared") takeOut([...held], data.groups.flat(), "illegal_move");
  }

  /** @param {SheetLine[]} sheet */
  requireOwn(sheet) {
    for (const { seat, melds, laid_off, deadwood } of sheet) {
      const { held = [], laid = [] } = this.#seats.get(seat) ?? {};
      takeOut([...held, ...laid], [melds, laid_off, deadwood].flat(2), "wrong_score");
    }
  }

  /** @param {Card[]} named from the top of the pile @param {unknown} signed the move's signature, which names no card */
  #take(named, signed) {
    const taken = this.#pile.splice(Math.max(0, this.#pile.length - named.length));
    if (canonical(taken) === canonical(named)) return taken;
    throw new Fault(signed ? "forged_move" : "illegal_move", "What is taken here is not what lay on top of the pile.");
  }
}

/** @param {Card[]} cards which lose those named @param {Card[]} named @param {string} code of the fault if one is absent */
function takeOut(cards, named, code) {
  for (const card of named) {
    if (!cards.includes(card))
      throw new Fault(code, `The shuffle and the moves did not put ${quoted(card)} in this hand.`);
    cards.splice(cards.indexOf(card), 1);
  }
  return named;
}
