/** What ties a tournament to its tables. Its pairings, rulings and standings need the rules, and are not judged. */

import { canonical } from "../fair/chain.js";
import { Fault, quoted } from "../fair/fault.js";
import { TOURNAMENT_EVENTS } from "./events.js";
import { gameOf } from "./games.js";
import { rulingNote } from "./report.js";

/** @import {Note} from "./report.js" */
/** @import {TableCheck} from "./table.js" */

export class TournamentCheck {
  noun = "tournament";
  depth = 1;
  events = TOURNAMENT_EVENTS;
  finished = false;
  /** @type {Note[]} */
  flags = [];
  /** The last result of each match that no table gave, by id. @type {Map<string, Note>} */
  results = new Map();
  #round = 0;
  /** As "Round 1, table 2", by id. @type {Map<string, string>} */
  #places = new Map();
  /** @type {Map<number, {name: string, bot: string | null, member?: number}>} */
  entrants = new Map();
  /** By id. `end` is the entry that recorded how it ended. @type {Map<string, {seq: number, players: number[], end?: Entry, met?: true}>} */
  #tables = new Map();
  /** The players of each table that has not been opened online, by id. @type {Map<string, number[]>} */
  #unopened = new Map();
  /** By seq. @type {Map<number, Json>} */
  #reports = new Map();

  /** @param {Entry} first */
  constructor({ stream, data: { plan } }) {
    gameOf(plan);
    this.id = stream;
    this.plan = plan;
    /** The season that it names. @type {string | null} */
    this.owner = plan.club?.season ?? null;
    /** @type {string} */
    this.title = plan.name;
  }

  /** @param {Entry} entry whose author and shape are right */
  async take(entry) {
    const { seq, type, data } = entry;
    if (type === "entered") for (const entrant of data.entrants) this.entrants.set(entrant.player, entrant);
    if (type === "round_started") {
      this.#round++;
      for (const [index, { table, players }] of data.tables.entries()) {
        this.#name(table, seq, players);
        this.#places.set(table, `Round ${this.#round}, table ${index + 1}`);
      }
    }
    if (type === "result_recorded" || type === "table_reopened") {
      const named = this.#tables.get(data.table);
      if (!named || named.end) throw new Fault("bad_tournament", `No table ${data.table} is in play.`);
      named.end = entry;
      if (type === "table_reopened") {
        this.#name(data.new_table, seq, named.players);
        this.#places.set(data.new_table, `${this.#places.get(data.table)}`);
      }
    }
    if (type === "table_opened") {
      this.#tables.set(data.table, { seq, players: this.#playersAt(data) });
      this.#unopened.delete(data.table);
    }
    if (["result_reported", "result_confirmed", "result_entered", "result_decided"].includes(type)) this.#state(entry);
    if (TOURNAMENT_EVENTS.get(type)?.isRuling || (type === "table_reopened" && data.author)) {
      this.flags.push(rulingNote(entry, this.entrants.get(data.player)?.name));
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
    const isTaken = this.#tables.has(table) || this.#unopened.has(table) || table === this.id;
    if (isTaken) throw new Fault("bad_tournament", `The id ${table} is in use.`);
    if (this.plan.play || this.plan.deadline) this.#unopened.set(table, players);
    else this.#tables.set(table, { seq, players });
  }

  /** @param {Json} data */
  #playersAt({ table }) {
    const players = this.#unopened.get(table);
    if (!players) throw new Fault("bad_tournament", `No table ${table} is waiting for its players.`);
    return players;
  }

  /** A result that no table gave. Its game record needs the rules, and is not judged. @param {Entry} entry */
  #state(entry) {
    const { seq, type, data } = entry;
    const players = this.#playersAt(data);
    if (type !== "result_reported") this.#noteResult(entry, players);
    if (type !== "result_reported" && type !== "result_confirmed") return;
    if (!players.includes(data.player)) throw new Fault("bad_tournament", "That player is not at that table.");
    if (type === "result_reported") {
      this.#reports.set(seq, data);
      return;
    }
    const report = this.#reports.get(data.report);
    if (!report || report.player === data.player || !alike(report, data, ["table", "totals", "places", "absent"])) {
      throw new Fault("bad_tournament", "The result that is confirmed is not one that another player reported.");
    }
  }

  /** @param {Entry} entry @param {number[]} players */
  #noteResult({ seq, type, data }, players) {
    const name = (/** @type {number} */ player) => quoted(this.entrants.get(player)?.name ?? "");
    const report = type === "result_confirmed" && this.#reports.get(data.report);
    const score = players.map(
      (player, seat) => `${name(player)} ${data.absent.includes(player) ? "absent" : data.totals[seat]}`,
    );
    let whose = `Not played, and decided ${data.cause === "forfeit" ? "by a forfeit" : "at the deadline"}`;
    if (report) whose = `Reported by ${name(report.player)} and confirmed by ${name(data.player)}`;
    if (type === "result_entered") whose = `Entered by ${quoted(data.author)}`;
    const record = Boolean(data.record || report?.record);
    const message = [
      `${this.#places.get(data.table)}: ${score.join(", ")}. ${whose}.`,
      record && "It has a game record, which this page does not referee.",
      this.results.has(data.table) && "It replaces an earlier result.",
    ];
    const code = record ? "record" : "reported";
    this.results.set(data.table, { stream: this.id, seq, code, message: message.filter(Boolean).join(" ") });
  }

  /** @param {Json} opened @param {number[]} players */
  #requireAsPaired(opened, players) {
    const seated = players.every((number, seat) => {
      const paired = { ...this.entrants.get(number), player: `${this.id}/${number}` };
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
