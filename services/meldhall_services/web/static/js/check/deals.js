/** Following the server's links from its commitment, and shuffling every pack and pile again. */

import { digest, fromHex, hex } from "../fair/bytes.js";
import { canonical } from "../fair/chain.js";
import { Fault } from "../fair/fault.js";
import { Cards } from "./cards.js";
import { bytes, listOf, misfit, stranger, text } from "./shapes.js";
import { firstDealer, handSeed, shuffled } from "./shuffle.js";

/** @import {LoggedEntry} from "./entries.js" */
/** @import {Dealing, LastHand} from "./games.js" */

const STOCK = { cards: listOf(text) };
const WHOLE_PACK = { ...STOCK, link: bytes(32) };

/** It takes the scores and rulings at their word: they say who is dealt in, and who deals. */
export class Deals {
  hand = 0;
  packsChecked = 0;
  stocksChecked = 0;
  /** The seq of the first entry without its secret. @type {number | null} */
  withheldAt = null;
  #reshuffles = 0;
  #seed = new Uint8Array();
  /** Null between hands, and once a secret is withheld. @type {Cards | null} */
  #cards = null;
  /** @type {LastHand} */
  #last = { dealer: 0, winner: null };
  #link;

  /** @param {Dealing} game @param {Json} opened */
  constructor(game, opened) {
    this.game = game;
    this.options = opened.options;
    this.#link = opened.commitment;
    /** The seats that are still in the match. @type {number[]} */
    this.staying = [...opened.seats.keys()];
  }

  /** @param {LoggedEntry} entry @param {(string | null)[]} entropies */
  async deal({ stream, seq, data, secret }, entropies) {
    if (data.hand !== this.hand + 1) throw new Fault("out_of_place", `The next hand is ${this.hand + 1}.`);
    this.hand++;
    this.#reshuffles = 0;
    if (!secret) {
      this.withheldAt = seq;
      if (data.dealer !== null && !(data.dealer in entropies)) throw new Fault("bad_data", "The dealer has no seat.");
      return;
    }
    requireShape(secret, WHOLE_PACK);
    if (hex(await digest(fromHex(secret.link))) !== this.#link) {
      throw new Fault("bad_link", "The hand's secret is not the one that the server committed to before the game.");
    }
    this.#link = secret.link;
    this.#seed = await handSeed(stream, this.hand, secret.link, entropies);
    const pack = await shuffled(this.game.pack(this.staying.length, this.options), this.#seed, "deal");
    if (canonical(secret.cards) !== canonical(pack)) {
      throw new Fault("bad_shuffle", "The pack is not in the order that follows from everybody's randomness.");
    }
    const { dealer, up, wild } = await this.#layOut(pack, entropies.length);
    if (data.dealer !== dealer || data.up !== up || data.wild !== wild) {
      throw new Fault("bad_shuffle", "The dealer or a card turned up is not the one that follows from the shuffle.");
    }
    this.#last = { dealer: dealer ?? 0, winner: null };
    this.packsChecked++;
  }

  /** @param {LoggedEntry} entry */
  async reshuffle({ seq, data, secret }) {
    const count = ++this.#reshuffles;
    if (data.hand !== this.hand || data.count !== count) {
      throw new Fault("out_of_place", `This should be reshuffle ${count} of hand ${this.hand}.`);
    }
    if (!secret) {
      this.withheldAt ??= seq;
      this.#cards = null;
      return;
    }
    requireShape(secret, STOCK);
    if (!this.#cards) return;
    const stock = await this.#cards.restock((pile) => shuffled(pile, this.#seed, `reshuffle/${count}`));
    if (canonical(secret.cards) !== canonical(stock)) {
      throw new Fault("bad_shuffle", "The new stock is not the pile in the order that follows from the randomness.");
    }
    this.stocksChecked++;
  }

  /** @param {Entry} entry a move */
  played(entry) {
    if (entry.type === "resigned") this.leave([entry.data.seat]);
    else this.#cards?.play(entry);
  }

  /** @param {number[]} seats */
  leave(seats) {
    this.staying = this.staying.filter((seat) => !seats.includes(seat));
  }

  /** @param {{winner: number | null, totals: number[], sheet?: import("./cards.js").SheetLine[]}} score */
  scored({ winner, totals, sheet = [] }) {
    this.#cards?.requireOwn(sheet);
    this.#cards = null;
    this.#last.winner = winner;
    this.leave(this.staying.filter((seat) => this.game.isOut?.(totals[seat], this.options)));
  }

  requireSecrets() {
    if (this.withheldAt) {
      throw new Fault("missing_secret", `Hand ${this.hand} is scored, and its cards are left out.`, this.withheldAt);
    }
  }

  /** Deals the pack, and gives what the deal's entry must say. @param {Card[]} pack @param {number} seats at the table */
  async #layOut(pack, seats) {
    const { game, staying } = this;
    const each = this.options.hand_size || game.handSize(staying.length);
    if (game.hasHouse) {
      this.#cards = new Cards(pack, [...staying, null], each);
      return { dealer: null, up: null, wild: null };
    }
    const next = game.dueToDeal?.(this.#last, staying.length, this.options) ?? this.#last.dealer + 1;
    const due = this.hand === 1 ? await firstDealer(this.#seed, seats) : next;
    const dealer = staying.find((seat) => seat >= due) ?? staying[0];
    const order = [...staying.filter((seat) => seat > dealer), ...staying.filter((seat) => seat <= dealer)];
    this.#cards = new Cards(pack, order, each);
    return { dealer, ...this.#cards.turnUp(game.hasWild) };
  }
}

/** @param {Record<string, Json>} secret @param {import("./shapes.js").Fields} fields */
function requireShape(secret, fields) {
  if (misfit(secret, fields) || stranger(secret, fields) !== undefined) {
    throw new Fault("bad_data", `The secret must hold exactly: ${Object.keys(fields).join(", ")}.`);
  }
}
