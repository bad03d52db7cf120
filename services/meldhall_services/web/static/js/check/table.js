/** The checks of a table that need no rules: the ceremony, the order of its hands, its shuffles and its signed moves. */

import { seatCommitment } from "../fair/chain.js";
import { Fault, quoted } from "../fair/fault.js";
import { JOKER } from "../fair/jokers.js";
import { VERBS } from "../fair/move-text.js";
import { SignedMoves } from "../fair/signed-moves.js";
import { TableLeaf } from "../fair/table-leaf.js";
import { Deals } from "./deals.js";
import { HOUSE_RULES, TABLE_EVENTS } from "./events.js";
import { gameOf, PACK, usesHouseRules } from "./games.js";
import { rulingNote } from "./report.js";

/** @import {LoggedEntry} from "./entries.js" */
/** @import {Note, SeatReport} from "./report.js" */

const NAMING_CARDS = ["card", "cards", "took", "stands_for", "melds", "groups", "up", "wild"];
const VOIDING = ["hand_voided", "abandoned", "annulled"];

export class TableCheck {
  depth = 0;
  noun = "table";
  events = TABLE_EVENTS;
  finished = false;
  /** @type {Note[]} */
  flags = [];
  /** Whether a player's signature was met that this browser cannot check. */
  hasUnchecked = false;
  #signatures = new SignedMoves();
  /** The seats that were given to somebody new, who cannot know the randomness. @type {Set<number>} */
  #replaced = new Set();
  #closed = false;
  #paused = false;
  /**
   * What the hand awaits, or null between hands. Only the rules can tell what follows a forfeit.
   * @type {"move" | "reshuffle" | "score" | "any" | null}
   */
  #due = null;

  /** @param {Entry} first */
  constructor(first) {
    const opened = first.data;
    const game = gameOf(opened);
    const [fewest, most] = game.players;
    if (opened.seats.length < fewest || opened.seats.length > most) {
      throw new Fault("bad_data", `${game.title} is not for ${opened.seats.length} players.`);
    }
    if (opened.requires.join() !== (usesHouseRules(game, opened.options, opened.seats.length) ? HOUSE_RULES : "")) {
      throw new Fault("bad_data", "The table must require the features that its options use, and no others.");
    }
    this.opened = opened;
    this.leaf = new TableLeaf(first);
    this.title = game.title;
    this.deals = new Deals(game, opened);
    /** @type {(SeatReport & {sat: boolean, commitment: string | null, entropy: string | null})[]} */
    this.seats = opened.seats.map((/** @type {Player} */ { name, bot = null }) => ({
      ...{ name, bot, randomness: false, signed: 0, unsigned: 0, forced: 0, keys: [], unvouchedKeys: 0 },
      ...{ sat: false, commitment: null, entropy: null },
    }));
  }

  /** The cards of the hand in play are withheld, so the order of its entries is not judged. */
  get #blind() {
    return this.deals.withheldAt !== null;
  }

  /** The tournament that it names. @returns {string | null} */
  get owner() {
    return this.opened.tournament;
  }

  /** @param {LoggedEntry} entry whose author and shape are right */
  async take(entry) {
    const { type, data } = entry;
    const { fields, isRuling } = /** @type {import("./events.js").EventShape} */ (TABLE_EVENTS.get(type));
    if ("seat" in fields && data.seat !== null && !(data.seat in this.seats)) {
      throw new Fault("bad_data", `This table has no seat ${data.seat}.`);
    }
    if (this.#signatures.timedOut !== null && !this.#blind && !VERBS.has(type)) {
      throw new Fault("bad_timeout", "A turn that has timed out is played to its end before anything else happens.");
    }
    const judgement = await this.#signatures.take(entry);
    if (judgement) this.#play(entry, judgement);
    else if (isRuling) this.#ruling(entry);
    else await this.#step(entry);
    this.leaf.take(entry);
    if (type === "link_replaced" && !this.deals.hand) this.seats[data.seat].name = this.opened.seats[data.seat].name;
    if (this.#blind) {
      const named = NAMING_CARDS.flatMap((name) => (name in fields ? [data[name] ?? []].flat(2) : []));
      const unreal = named.find((card) => card !== JOKER && !PACK.includes(card));
      if (unreal !== undefined) throw new Fault("bad_data", `${quoted(unreal)} is not a card.`);
    }
  }

  /** @param {LoggedEntry} entry */
  async #step(entry) {
    const { type, data } = entry;
    switch (type) {
      case "sat":
        return this.#sit(data);
      case "seating_closed":
        if (this.#closed || this.#paused) throw outOfPlace("Seating closes once, and not during a pause.");
        this.#closed = true;
        return;
      case "revealed":
        return this.#reveal(entry);
      case "dealt":
        if (!this.#closed || this.#due || this.#paused) throw outOfPlace("No deal is due.");
        await this.deals.deal(
          entry,
          this.seats.map((seat) => seat.entropy),
        );
        if (data.hand === 1) this.#noteRandomness(entry);
        this.#due = "move";
        return;
      case "reshuffled":
        if (!this.#blind && !this.#awaits("reshuffle")) throw outOfPlace("No reshuffle is due.");
        this.#due = "move";
        return this.deals.reshuffle(entry);
      case "hand_scored":
        this.deals.requireSecrets();
        if (!this.#awaits("score")) throw outOfPlace("No hand has ended that could be scored.");
        this.#due = null;
        return this.deals.scored(data);
      case "match_ended":
        if (this.#due) throw outOfPlace("The match ends in the middle of a hand.");
        this.finished = true;
        return;
      case "timed_out":
        if (this.#paused || !(this.#blind || this.opened.clock)) throw new Fault("bad_timeout", "No clock is running.");
        return;
      case "opened":
        throw outOfPlace("The table is open already.");
    }
  }

  /** @param {string} step */
  #awaits(step) {
    return this.#due === step || this.#due === "any";
  }

  /** @param {{seat: number, commitment: string | null, key?: string, name?: string}} sat */
  #sit({ seat: number, commitment, key, name }) {
    const seat = this.seats[number];
    if (seat.sat) throw outOfPlace(`${quoted(seat.name)} has sat down already.`);
    if (seat.bot !== null && (commitment || key)) {
      throw new Fault("bad_data", "A house bot sits without a commitment and without a key.");
    }
    Object.assign(seat, { sat: true, commitment: this.#closed ? null : commitment, keys: key ? [key] : [] });
    if (name) seat.name = name;
  }

  /** @param {Entry} entry */
  async #reveal({ stream, data }) {
    const seat = this.seats[data.seat];
    if (seat.entropy || !this.#closed || this.deals.hand || this.#replaced.has(data.seat)) {
      throw new Fault("bad_reveal", "A player reveals once, after seating has closed and before the first deal.");
    }
    if (seat.commitment !== (await seatCommitment(stream, data.seat, data.entropy))) {
      throw new Fault("bad_reveal", `This is not the randomness that ${quoted(seat.name)} committed to in time.`);
    }
    seat.entropy = data.entropy;
  }

  /** @param {Entry} entry the first deal */
  #noteRandomness({ stream, seq }) {
    this.seats.forEach((seat, number) => {
      const name = quoted(seat.name);
      seat.randomness = seat.entropy !== null;
      if (seat.randomness) return;
      if (seat.commitment) {
        const message = `${name} committed to randomness that is not in the log: the server may have chosen between deals.`;
        this.flags.push({ stream, seq, code: "missing_reveal", message });
      } else if (seat.bot === null && this.deals.staying.includes(number)) {
        const message = `${name} put no randomness in, and has only the server's word that the deal was fair.`;
        this.flags.push({ stream, seq, code: "no_entropy", message });
      }
    });
  }

  /** @param {Entry} entry @param {import("../fair/signed-moves.js").Judgement} judgement */
  #play(entry, { verdict, why, key }) {
    const { type, data } = entry;
    const seat = this.seats[data.seat];
    if (verdict === "forged") {
      throw new Fault("forged_move", `Nothing shows that ${quoted(seat.name)} made this move. ${why}`);
    }
    const mayMove = this.#blind || this.#awaits("move");
    if (type === "resigned" ? !mayMove && this.#due : !mayMove || this.#paused) {
      throw new Fault("illegal_move", "No move can be made at this point.");
    }
    seat[verdict === "unchecked" ? "signed" : verdict]++;
    this.hasUnchecked ||= verdict === "unchecked";
    if (key && key !== seat.keys.at(-1)) seat.keys.push(key);
    if (data.signed?.key) seat.unvouchedKeys++;
    this.deals.played(entry);
    if (this.#due) this.#due = data.then === "void" ? "score" : (data.then ?? "move");
  }

  /** @param {Entry} entry */
  #ruling(entry) {
    const { type, data } = entry;
    if (type === "paused" || type === "resumed") this.#paused = type === "paused";
    if (type === "link_replaced" && data.nonce && !data.taken && this.seats[data.seat].sat) {
      this.#replaced.add(data.seat);
    }
    if (type === "forfeited" || type === "no_show") {
      this.deals.leave(type === "no_show" ? data.seats : [data.seat]);
      this.#due &&= "any";
    }
    if (VOIDING.includes(type)) this.#due &&= "score";
    this.flags.push(rulingNote(entry, this.seats[data.seat]?.name));
  }
}

/** @param {string} message */
function outOfPlace(message) {
  return new Fault("out_of_place", message);
}
