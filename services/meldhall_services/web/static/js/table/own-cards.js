/** A player's own cards: their order, their groups, and which are selected. It is kept across a reload. */

import { load, save } from "../browser/storage.js";
import { byRank, bySuit } from "./cards.js";

/** A card with an identity, since two packs hold twins. @typedef {{id: number, card: Card}} Held */
/** @typedef {"melds" | "suit" | "rank" | "own"} Order */

export class OwnCards {
  /** @type {Held[][]} */
  groups = [];
  /** @type {Set<Held>} */
  selected = new Set();
  /** Those picked up in this turn. @type {Held[]} */
  fresh = [];
  /** @type {Order} */
  order;
  #lastId = 0;
  /** @type {Held[]} */
  #played = [];
  /** @type {Groups} */
  #melds = [];

  /** @param {string} table @param {number} seat */
  constructor(table, seat) {
    this.name = `table:${table}:rack:${seat}`;
    /** @type {{hand: number, order: Order, groups: Groups}} */
    const saved = load(this.name) ?? { hand: 0, order: "melds", groups: [] };
    this.hand = saved.hand;
    this.order = saved.order;
    this.groups = saved.groups.map((group) => group.map((card) => this.#hold(card)));
  }

  get cards() {
    return this.groups.flat();
  }

  /** The selected cards, in the order in which they lie. */
  get chosen() {
    return this.cards.filter((held) => this.selected.has(held));
  }

  /** Hold what the view holds, disturbing as little as may be. @param {View} view */
  follow(view) {
    if (view.hand_number !== this.hand) {
      this.hand = view.hand_number;
      this.groups = [];
      this.selected.clear();
      this.order = load("order") ?? "melds";
    }
    const added = [...view.hand];
    const playedLast = this.cards.sort((a, b) => Number(this.#played.includes(a)) - Number(this.#played.includes(b)));
    this.#remove(playedLast.filter(({ card }) => !takeOut(added, (other) => other === card)));
    const picked = added.map((card) => this.#hold(card));
    if (view.to_move !== view.seat) this.fresh = [];
    else if (picked.length && this.groups.length) this.fresh = picked;
    if (picked.length) this.groups.push([...(this.groups.pop() ?? []), ...picked]);
    for (const held of this.selected) if (!this.cards.includes(held)) this.selected.delete(held);
    this.#melds = view.arrangement?.melds ?? [];
    this.#settle(this.order);
  }

  /** Moves have been taken back, so a card that has come back was not picked up. */
  forgetTurn() {
    this.fresh = [];
    this.selected.clear();
  }

  /** A move is on its way with the selected cards: of twins, it is these that go. */
  play() {
    this.#played = this.chosen;
  }

  /** @param {Held} held */
  toggle(held) {
    if (!this.selected.delete(held)) this.selected.add(held);
  }

  /** @param {Order} order */
  sort(order) {
    if (order !== "own") save("order", order);
    this.#settle(order);
  }

  /** Set these cards apart as a group, at the left or the right. @param {Held[]} cards */
  group(cards, atEnd = false) {
    this.#remove(cards);
    this.groups.splice(atEnd ? this.groups.length : 0, 0, cards);
    this.#settle("own");
  }

  /** @param {Held[]} cards @param {Held} neighbour @param {boolean} after */
  place(cards, neighbour, after) {
    if (cards.includes(neighbour)) return;
    this.#remove(cards);
    const group = this.groups.find((group) => group.includes(neighbour));
    group?.splice(group.indexOf(neighbour) + Number(after), 0, ...cards);
    this.#settle("own");
  }

  /** One place left or right; from a group's end into the next, or out on its own. @param {Held} held @param {-1 | 1} by */
  nudge(held, by) {
    const neighbour = this.cards[this.cards.indexOf(held) + by];
    if (!neighbour) return this.group([held], by > 0);
    const together = this.groups.some((group) => group.includes(held) && group.includes(neighbour));
    this.place([held], neighbour, together === by > 0);
  }

  /** @param {Card} card */
  #hold(card) {
    return { id: ++this.#lastId, card };
  }

  /** @param {Held[]} cards */
  #remove(cards) {
    this.groups = this.groups
      .map((group) => group.filter((held) => !cards.includes(held)))
      .filter((group) => group.length);
  }

  /** @param {Order} order */
  #settle(order) {
    this.order = order;
    if (order !== "own") {
      const loose = this.cards.sort((a, b) => (order === "rank" ? byRank : bySuit)(a.card, b.card));
      const melds = (order === "melds" ? this.#melds : []).map((meld) =>
        meld.flatMap((card) => takeOut(loose, (held) => held.card === card) ?? []),
      );
      this.groups = [...melds, loose].filter((group) => group.length);
    }
    save(this.name, { hand: this.hand, order, groups: this.groups.map(cardsOf) });
  }
}

/** @param {Held[]} group */
export function cardsOf(group) {
  return group.map((held) => held.card);
}

/** @template T @param {T[]} items @param {(item: T) => boolean} wanted @returns {T | undefined} */
function takeOut(items, wanted) {
  const index = items.findIndex(wanted);
  return index < 0 ? undefined : items.splice(index, 1)[0];
}
