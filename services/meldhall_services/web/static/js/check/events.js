/** The events that this page knows, all of version 1: who writes each, and the shape of its data. */

import { isObject } from "../fair/strict-json.js";
import {
  between,
  bytes,
  having,
  listOf,
  matching,
  oneOf,
  optional,
  orAbsent,
  orNull,
  streamId,
  text,
  truth,
  whole,
} from "./shapes.js";

/** @import {Fields, Shape} from "./shapes.js" */
/** @typedef {{by: string, fields: Fields, isRuling: boolean}} EventShape */

export const FORMAT = 1;
export const HOUSE_RULES = "house-rules";
export const FEATURES = [
  "absentees-last",
  "clubs",
  HOUSE_RULES,
  "real-cards",
  "round-deadlines",
  "seasons",
  "server-ratings",
];

const WEEK = 7 * 86_400;
const seconds = between(1, WEEK);
const nonce = orAbsent(bytes(8));
const ofAccount = { account: orAbsent(streamId), bot_account: orAbsent(truth) };
const numbers = listOf(whole);
const cards = listOf(text);
const groups = listOf(cards);
/** @type {Shape} */
const options = (value) => isObject(value) && Object.values(value).every((v) => whole(v) || truth(v) || text(v));
/** @type {Shape} */
const term = (value) => Array.isArray(value) && value.length === 2 && text(value[0]) && whole(value[1]);
const sheetLine = { seat: orNull(whole), melds: groups, laid_off: cards, deadwood: cards, count: whole };
const OUTCOMES = "out rummy stock_out knock gin big_gin undercut declared last_standing settled void".split(" ");

/** @param {string} by @param {Record<string, Fields>} events @param {Fields} [shared] @returns {[string, EventShape][]} */
function written(by, events, shared = {}) {
  const isRuling = "author" in shared;
  return Object.entries(events).map(([type, own]) => [type, { by, fields: { ...shared, ...own }, isRuling }]);
}

const DEALERS = {
  opened: {
    rules: text,
    rules_version: whole,
    options,
    seats: listOf(having({ name: text, player: optional(text), bot: optional(text), ...ofAccount })),
    clock: orNull(having({ turn: seconds, bank: orAbsent(between(0, WEEK)) })),
    commitment: bytes(32),
    tournament: orNull(text),
    pace: orAbsent(having({ bot_ms: orAbsent(whole), hand_ms: orAbsent(whole) })),
    waits: orAbsent(having({ sit: optional(seconds), reveal: optional(seconds), idle: orAbsent(seconds) })),
    nonce,
    rated: orAbsent(truth),
    unlisted: orAbsent(truth),
    needs_all: orAbsent(truth),
  },
  sat: {
    seat: whole,
    commitment: orNull(bytes(32)),
    nonce,
    key: orAbsent(bytes(32)),
    ...ofAccount,
    name: orAbsent(text),
  },
  seating_closed: {},
  revealed: { seat: whole, entropy: bytes(32) },
  dealt: { hand: whole, dealer: orNull(whole), up: orNull(text), wild: orNull(text) },
  reshuffled: { hand: whole, count: whole },
};

const SCORES = {
  hand_scored: {
    hand: whole,
    outcome: oneOf(...OUTCOMES),
    winner: orNull(whole),
    points: numbers,
    totals: numbers,
    sheet: orAbsent(listOf(having({ ...sheetLine, terms: listOf(term) }))),
  },
  match_ended: { totals: numbers, places: numbers },
};

const EVERY_PLAY = {
  seat: whole,
  // biome-ignore lint/suspicious/noThenProperty: it is the name of a field in the log
  then: optional(oneOf("reshuffle", "score", "void")),
  signed: optional(having({ after: whole, move: matching(/^.{0,500}$/su), sig: bytes(64), key: optional(bytes(32)) })),
  rekey: optional(having({ key: orNull(bytes(32)), sig: bytes(64) })),
};

const PLAYS = {
  drew: {},
  took: { card: text },
  melded: { melds: groups, took: orAbsent(cards) },
  laid_off: { cards, on: whole, took: orAbsent(cards), stands_for: orAbsent(cards) },
  swapped: { card: text, on: whole },
  discarded: { card: text },
  passed: {},
  knocked: { card: orNull(text), melds: groups },
  declared: { card: text, groups, valid: truth },
  dropped: {},
  bet: { ante: whole, bonus: whole },
  raised: {},
  folded: {},
  resigned: {},
};

const CLOCKS = { timed_out: { seat: whole }, clock_restarted: { seat: oneOf(null), since: whole } };

const TABLE_RULINGS = {
  paused: {},
  resumed: {},
  time_added: { seconds },
  hand_voided: { hand: optional(whole) },
  forfeited: { seat: whole },
  no_show: { seats: numbers },
  last_hand_called: {},
  link_replaced: { seat: whole, generation: whole, nonce, taken: orAbsent(truth) },
  abandoned: {},
  annulled: {},
};

export const TABLE_EVENTS = new Map([
  ...written("dealer", DEALERS),
  ...written("scoring", SCORES),
  ...written("referee", PLAYS, EVERY_PLAY),
  ...written("referee", CLOCKS),
  ...written("referee", TABLE_RULINGS, { seat: orNull(whole), author: text, reason: text, cites: optional(whole) }),
]);

const STATED = { table: streamId, totals: numbers, places: numbers, absent: numbers };

/** Only the fields that this page reads. */
const DIRECTORS = {
  created: { plan: having({ name: text, rules: text, rules_version: optional(whole), options: orAbsent(options) }) },
  configured: {},
  entered: { entrants: listOf(having({ player: whole, name: text, bot: orNull(text) })) },
  checked_in: {},
  withdrew: {},
  link_claimed: {},
  bye_granted: {},
  bye_cancelled: {},
  pairing_asked: {},
  paired: {},
  swapped: {},
  round_started: { tables: listOf(having({ table: streamId, players: numbers })) },
  result_recorded: { table: streamId, seq: whole, hash: bytes(32), totals: numbers, places: numbers },
  table_reopened: { table: streamId, seq: whole, hash: bytes(32), new_table: streamId, author: orAbsent(text) },
  arrived: {},
  stepped_away: {},
  table_opened: { table: streamId },
  hand_noted: {},
  result_reported: { ...STATED, player: whole },
  result_confirmed: { ...STATED, player: whole, report: whole },
  result_disputed: {},
  result_entered: STATED,
  result_decided: STATED,
  deadline_moved: {},
  round_ended: {},
  closed: { standings: listOf(having({ player: whole, place: whole })) },
};

const DIRECTORS_RULINGS = {
  pause_ordered: {},
  resume_ordered: {},
  time_granted: {},
  void_ordered: {},
  forfeit_ordered: {},
  penalised: {},
  disqualified: {},
  reinstated: {},
  result_corrected: {},
  time_called: {},
  link_reissued: {},
  cut_short: {},
};

export const TOURNAMENT_EVENTS = new Map([
  ...written("director", DIRECTORS),
  ...written("director", DIRECTORS_RULINGS, { author: text, reason: text }),
]);

const member = between(1, 2_000);
const points = between(0, 10_000);
const FINISH = {
  player: between(1),
  member: orNull(member),
  name: text,
  place: between(1),
  wins: matching(/^-?\d{1,12}(\/[1-9]\d{0,11})?$/),
  disqualified: truth,
};
const SCORING = {
  by: orAbsent(oneOf("place", "match")),
  places: orAbsent(listOf(points)),
  win: orAbsent(between(1, 10_000)),
  coming: orAbsent(points),
  best: optional(between(1, 500)),
};

const REGISTRARS = {
  season_opened: { club: streamId, club_name: text, title: text, scoring: having(SCORING) },
  event_added: { event: streamId, title: text, rules: text },
  event_counted: { event: streamId, seq: whole, hash: bytes(32), finishes: listOf(having(FINISH)) },
  member_named: { member, called: text },
  season_closed: { standings: listOf(having({ member, place: whole, hundredths: whole })) },
};

const SECRETARIES_RULINGS = {
  event_dropped: { event: streamId, reason: text },
  members_merged: { kept: member, merged: member },
  guest_counted: { event: streamId, player: between(1), member },
};

export const SEASON_EVENTS = new Map([
  ...written("registrar", REGISTRARS),
  ...written("registrar", SECRETARIES_RULINGS, { author: text }),
]);

export const AUTHORS = ["dealer", "referee", "scoring", "director", "registrar"];

/** @param {Entry} entry */
export function isKnown({ type, v }) {
  return v === 1 && [TABLE_EVENTS, TOURNAMENT_EVENTS, SEASON_EVENTS].some((events) => events.has(type));
}
