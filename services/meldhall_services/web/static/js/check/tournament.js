/** What ties a tournament to its tables. Its pairings, rulings and standings need the rules, and are not judged. */

import { canonical } from "../fair/chain.js";
import { Fault } from "../fair/fault.js";
import { TOURNAMENT_EVENTS } from "./events.js";
import { gameOf } from "./games.js";
import { rulingNote } from "./report.js";

/** @import {Note} from "./report.js" */
/** @import {TableCheck} from "./table.js" */

export class TournamentCheck {
  noun = "tournament";
  events = TOURNAMENT_EVENTS;
  finished = false;
  /** @type {Note[]} */
  flags = [];
  /** @type {Map<number, {name: string, bot: string | null}>} */
  #entrants = new Map();
  /** By id. `end` is the entry that recorded how it ended. @type {Map<string, {seq: number, players: number[], end?: Entry, met?: true}>} */
  #tables = new Map();

  /** @param {Entry} first */
  constructor({ stream, data: { plan } }) {
    gameOf(plan);
    this.id = stream;
    this.plan = plan;
    /** @type {string} */
    this.title = plan.name;
  }

  /** @param {Entry} entry whose author and shape are right */
  async take(entry) {
    const { seq, type, data } = entry;
    if (type === "entered") for (const entrant of data.entrants) this.#entrants.set(entrant.player, entrant);
    if (type === "round_started") for (const { table, players } of data.tables) this.#name(table, seq, players);
    if (type === "result_recorded" || type === "table_reopened") {
      const named = this.#tables.get(data.table);
      if (!named || named.end) throw new Fault("bad_tournament", `No table ${data.table} is in play.`);
      named.end = entry;
      if (type === "table_reopened") this.#name(data.new_table, seq, named.players);
    }
    if (TOURNAMENT_EVENTS.get(type)?.isRuling || (type === "table_reopened" && data.author)) {
      this.flags.push(rulingNote(entry, this.#entrants.get(data.player)?.name));
    }
    this.finished = type === "closed";
  }

  /** Any table that follows it in the file. @param {TableCheck} table @param {Entry} last its last entry */
  admit(table, last) {
    const named = this.#tables.get(last.stream);
    if (!named) {
      if (table.opened.tournament !== this.id) return;
      throw new Fault("wrong_table", "The table claims a tournament that never named it.", 1);
    }
    named.met = true;
    this.#requireAsPaired(table.opened, named.players);
    const { end } = named;
    const isGivenUp = end?.type === "table_reopened" && end.data.author;
    if (!end || isGivenUp || (!table.finished && last.seq < end.data.seq)) return;
    if (!table.finished || last.seq !== end.data.seq || last.hash !== end.data.hash) {
      throw new Fault(
        "wrong_table",
        `This is not the table whose end the tournament recorded in its entry ${end.seq}.`,
      );
    }
    if (end.type === "result_recorded" && !alike(end.data, last.data, ["totals", "places"])) {
      const fault = new Fault("wrong_result", `The recorded result is not how table ${last.stream} ended.`, end.seq);
      throw Object.assign(fault, { stream: this.id });
    }
  }

  /** @returns {Note[]} */
  absent() {
    const unmet = [...this.#tables].filter(([, { met }]) => !met);
    return unmet.map(([id, { seq }]) => ({
      stream: this.id,
      seq,
      code: "absent_table",
      message: `Table ${id} is not in the file.`,
    }));
  }

  /** @param {string} table @param {number} seq @param {number[]} players */
  #name(table, seq, players) {
    if (this.#tables.has(table) || table === this.id) throw new Fault("bad_tournament", `The id ${table} is in use.`);
    this.#tables.set(table, { seq, players });
  }

  /** @param {Json} opened @param {number[]} players */
  #requireAsPaired(opened, players) {
    const seated = players.every((number, seat) => {
      const paired = { ...this.#entrants.get(number), player: `${this.id}/${number}` };
      return alike(paired, opened.seats[seat] ?? {}, ["name", "player", "bot"]);
    });
    const planned = alike({ ...this.plan, tournament: this.id }, opened, ["rules", "options", "tournament"]);
    if (!seated || !planned || players.length !== opened.seats.length) {
      throw new Fault("wrong_table", "The table's game or players are not those that its tournament named.", 1);
    }
  }
}

/** @param {Json} one @param {Json} other @param {string[]} fields */
function alike(one, other, fields) {
  return fields.every((field) => canonical(one[field] ?? null) === canonical(other[field] ?? null));
}
