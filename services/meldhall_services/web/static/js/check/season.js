/** A season's entries, its table, and what ties it to its events. Who came to one, and their wins, need the rules. */

import { canonical } from "../fair/chain.js";
import { Fault } from "../fair/fault.js";
import { SEASON_EVENTS } from "./events.js";
import { rulingNote } from "./report.js";
import { seasonTable } from "./season-table.js";
import { TournamentCheck } from "./tournament.js";

/** @import {Note} from "./report.js" */
/** @import {Finish} from "./season-table.js" */
/** @import {Content} from "./stream.js" */

/**
 * An event. `guests` has, by player, the members who were entered as guests.
 * @typedef {{number: number, added: Entry, counted?: Entry, dropped?: true, met?: true, guests: Map<number, number>}} Leg
 */

const MOST_EVENTS = 500;

export class SeasonCheck {
  noun = "season";
  depth = 2;
  owner = null;
  events = SEASON_EVENTS;
  finished = false;
  /** @type {Note[]} */
  flags = [];
  /** By id. @type {Map<string, Leg>} */
  #legs = new Map();
  /** Of all who have come. @type {Map<number, string>} */
  #names = new Map();
  /** The number that each merged member has now. @type {Map<number, number>} */
  #merged = new Map();

  /** @param {Entry} first */
  constructor({ stream, data }) {
    this.id = stream;
    this.opened = data;
    this.title = `${data.club_name}: ${data.title}`;
  }

  /** @param {Entry} entry whose author and shape are right */
  async take(entry) {
    const { type, data } = entry;
    const about = this.#names.get(data.member ?? data.merged) ?? this.#legs.get(data.event)?.added.data.title;
    if (type === "event_added") this.#add(entry);
    else if (type === "members_merged") this.#merge(data);
    else if (type === "season_closed") this.#close(data);
    else if (type === "member_named") {
      need(this.#names.has(data.member), "That member has not come to this season.");
      this.#names.set(data.member, data.called);
    } else this.#change(entry);
    if (SEASON_EVENTS.get(type)?.isRuling) this.flags.push(rulingNote(entry, about));
  }

  /** As it stands. */
  standings() {
    return this.#table().map(({ member, place, hundredths }) => ({
      place,
      name: String(this.#names.get(member)),
      points: hundredths / 100,
    }));
  }

  /** Any stream that follows it in the file, but for its events' tables. @param {Content} event @param {Entry} last */
  admit(event, last) {
    const leg = this.#legs.get(last.stream);
    if (!leg) {
      if (event.owner !== this.id) return;
      throw new Fault("wrong_event", "The event claims a season that never named it.", 1);
    }
    if (!(event instanceof TournamentCheck)) throw new Fault("wrong_event", "This event is no tournament.", 1);
    leg.met = true;
    const { club, name, rules } = event.plan;
    const named = [this.opened.club, this.id, leg.number, leg.added.data.title, leg.added.data.rules];
    if ([club?.id, club?.season, club?.number, name, rules].some((planned, index) => planned !== named[index])) {
      throw new Fault("wrong_event", `The event's plan is not that of event ${leg.number} of its season.`, 1);
    }
    const { counted } = leg;
    if (!counted || (!event.finished && last.seq < counted.data.seq)) return;
    if (!event.finished || last.seq !== counted.data.seq || last.hash !== counted.data.hash) {
      throw new Fault("wrong_event", `This is not the event that the season counted in its entry ${counted.seq}.`);
    }
    if (!areAsClosed(counted.data.finishes, event, last)) {
      const fault = new Fault(
        "wrong_result",
        `The counted places are not those of the event ${event.id}.`,
        counted.seq,
      );
      throw Object.assign(fault, { stream: this.id });
    }
  }

  /** @returns {Note[]} */
  absent() {
    const unmet = [...this.#legs].filter(([, { met, dropped }]) => !met && !dropped);
    return unmet.map(([id, { number, added }]) => ({
      stream: this.id,
      seq: added.seq,
      code: "absent_event",
      message: `Event ${number}, ${id}, is not in the file.`,
    }));
  }

  /** @param {Entry} added */
  #add(added) {
    const { event } = added.data;
    need(event.startsWith(`${this.id}-e`), "An event's id starts with its season's.");
    need(!this.#legs.has(event), "The season has that event already.");
    need(this.#legs.size < MOST_EVENTS, `A season has at most ${MOST_EVENTS} events.`);
    this.#legs.set(event, { number: this.#legs.size + 1, added, guests: new Map() });
  }

  /** @param {Entry} entry that counts or drops an event, or counts a guest there */
  #change(entry) {
    const { type, data } = entry;
    const leg = this.#legs.get(data.event);
    need(leg && !leg.dropped, "The season has no such event, or has dropped it.");
    if (type === "event_dropped") leg.dropped = true;
    else if (type === "event_counted") {
      need(!leg.counted, "That event has been counted already.");
      leg.counted = entry;
    } else {
      const isGuest = finishesOf(leg).some(({ player, member }) => player === data.player && !member);
      need(isGuest, "That player was no guest at an event that counts.");
      leg.guests.set(data.player, data.member);
    }
    for (const { member, name } of finishesOf(leg))
      if (member && !this.#names.has(member)) this.#names.set(member, name);
  }

  /** @param {{kept: number, merged: number}} data */
  #merge({ kept, merged }) {
    const name = this.#names.get(merged);
    need(name !== undefined, "The merged member has not come to this season.");
    need(kept !== merged && !this.#merged.has(kept) && !this.#merged.has(merged), "Those are not two members.");
    for (const [earlier, now] of this.#merged) if (now === merged) this.#merged.set(earlier, kept);
    this.#merged.set(merged, kept);
    if (!this.#names.has(kept)) this.#names.set(kept, name);
  }

  /** @param {{standings: {member: number, place: number, hundredths: number}[]}} data */
  #close({ standings }) {
    const isSettled = [...this.#legs.values()].every(({ counted, dropped }) => counted || dropped);
    need(isSettled, "An event has been neither counted nor dropped.");
    const signed = standings.map(({ member, place, hundredths }) => ({ member, place, hundredths }));
    need(canonical(signed) === canonical(this.#table()), "The final table does not follow from the events.");
    this.finished = true;
  }

  #table() {
    /** @param {Finish} finish */
    const asNow = (finish) => ({ ...finish, member: this.#merged.get(Number(finish.member)) ?? finish.member });
    const events = [...this.#legs.values()].map((leg) => finishesOf(leg).map(asNow));
    return seasonTable(this.opened.scoring, events);
  }
}

/** None unless the event counts. A guest who was counted has their member's number. @param {Leg} leg @returns {Finish[]} */
function finishesOf({ counted, dropped, guests }) {
  /** @type {Finish[]} */
  const finishes = counted && !dropped ? counted.data.finishes : [];
  return finishes.map((finish) => ({ ...finish, member: finish.member ?? guests.get(finish.player) ?? null }));
}

/**
 * Whether these are the event's entrants, placed among themselves as its final standings have them.
 * @param {Finish[]} finishes @param {TournamentCheck} event @param {Entry} closed
 */
function areAsClosed(finishes, event, closed) {
  const came = new Set(finishes.map(({ player }) => player));
  /** @type {{player: number, place: number}[]} */
  const standings = closed.data.standings.filter((/** @type {Json} */ { player }) => came.has(player));
  let place = 0;
  const expected = standings.map(({ player, place: overall }, index) => {
    if (standings[index - 1]?.place !== overall) place = index + 1;
    const entrant = event.entrants.get(player);
    return [player, entrant?.member ?? null, entrant?.name ?? null, place];
  });
  return canonical(expected) === canonical(finishes.map((each) => [each.player, each.member, each.name, each.place]));
}

/** @param {unknown} holds @param {string} message @returns {asserts holds} */
function need(holds, message) {
  if (!holds) throw new Fault("bad_season", message);
}
