/** A tournament's terms as people read them. */

import { gameTitle } from "../server/site.js";
import { counted, figure, listed } from "../ui/words.js";

const FINALS = ["Final", "Semi-finals", "Quarter-finals"];
const MOST_NAMES = 4;

/** @type {Record<Format, string>} */
export const FORMATS = { swiss: "Swiss", "round-robin": "Round robin", knockout: "Knockout" };

/** @type {Record<string, {name: string, meaning: string}>} */
export const PLAYS = {
  online: { name: "Online", meaning: "The server deals, and referees every move." },
  cards: {
    name: "With real cards",
    meaning: "One player reports the score and another confirms it, or the director enters it. There is no clock.",
  },
  either: {
    name: "Online or with real cards",
    meaning:
      "Each table chooses. It opens online when all its players ask for that, and otherwise they report a score.",
  },
};

/** @type {Record<string, {name: string, meaning: string}>} */
export const DEADLINE_RULES = {
  director: {
    name: "The director decides",
    meaning: "The director decides any match that has not been played by then.",
  },
  attendance: {
    name: "Whoever came wins",
    meaning:
      "If a match has not begun by then, whoever came to it at any time beats whoever did not. Those who came are level, and if nobody did, all lose.",
  },
};

/** @type {Record<string, {name: string, short: string, meaning: string}>} */
export const TIEBREAKS = {
  "buchholz-cut1": { name: "Buchholz cut 1", short: "BH−1", meaning: "Buchholz without its lowest term." },
  buchholz: {
    name: "Buchholz",
    short: "BH",
    meaning: "Each opponent’s score. A round that was not played counts the player’s own.",
  },
  "sonneborn-berger": {
    name: "Sonneborn-Berger",
    short: "SB",
    meaning: "Each opponent’s score, times the result against them.",
  },
  spread: { name: "Spread", short: "+/−", meaning: "The margin in card points; more is better." },
  "head-to-head": {
    name: "Head to head",
    short: "H2H",
    meaning: "Results among those who are tied, if they have all met.",
  },
};

/** @type {Record<Outing["how"], string>} */
export const OUTINGS = {
  played: "Played",
  playing: "In play",
  forfeit_win: "Won by forfeit",
  no_show: "No-show",
  bye: "Bye",
  requested_bye: "Requested bye",
  missed: "Not paired",
};

/** As 2½, where it is a whole number of halves. @param {number} value */
export function points(value) {
  return Math.abs(value % 1) === 0.5 ? `${figure(Math.trunc(value)).replace(/^(−?)0$/, "$1")}½` : figure(value);
}

/**
 * How to write the numbers of one column: all as 2½ where halves will do, and otherwise all as 2.50.
 * @param {(number | null)[]} values @returns {(value: number) => string}
 */
export function columnOf(values) {
  if (values.every((value) => Number.isInteger((value ?? 0) * 2))) return points;
  return (value) =>
    value.toLocaleString("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 }).replace("-", "−");
}

/** How to write the points that a round gave. @param {Round} round */
export function gainsOf({ tables }) {
  return columnOf(tables.flatMap(({ seats }) => seats.map((side) => side.points)));
}

/** @param {Standing[]} rows @param {number} index of the tie-break @returns {(row: Standing) => string} */
export function tiebreakColumn(rows, index) {
  const written = columnOf(rows.map(({ tiebreaks }) => tiebreaks[index].total));
  return ({ tiebreaks }) => {
    const { total } = tiebreaks[index];
    return total === null ? "–" : written(total);
  };
}

/** @param {number} value */
export function pointsCounted(value) {
  return `${points(value)} ${value > 0 && value <= 1 ? "point" : "points"}`;
}

/** The first few names, and how many more. @param {{name: string}[]} people */
export function someNames(people) {
  const names = people.map(({ name }) => name);
  if (names.length <= MOST_NAMES) return listed(names);
  return listed([...names.slice(0, MOST_NAMES - 1), `${figure(names.length - MOST_NAMES + 1)} others`]);
}

/** @param {string[]} winners */
export function winnerWords(winners) {
  if (!winners.length) return "Closed without a game";
  return `${someNames(winners.map((name) => ({ name })))} ${winners.length > 1 ? "share first place" : "wins"}`;
}

/** @param {Overview} view */
export function planWords({ plan, players }) {
  const cut = plan.cut && (plan.cut === 2 ? "then a final" : `then a knockout of ${plan.cut}`);
  const length = plan.rounds ? counted(plan.rounds, "round") : plan.cycles > 1 && "twice through";
  const format = [FORMATS[plan.format], length, cut].filter(Boolean).join(", ");
  const marks = [
    plan.play !== "online" && PLAYS[plan.play].name,
    plan.rated && "Rated",
    plan.server_ratings && "Seeded by rating",
    plan.unlisted && "Unlisted",
  ];
  return [gameTitle(plan.rules), format, counted(players, "player"), ...marks].filter(Boolean).join(" · ");
}

/** @param {Pick<Overview, "status" | "round" | "rounds"> & {cut_short?: boolean}} view */
export function progressWords({ status, round, rounds, cut_short }) {
  return {
    registration: "Not started yet",
    playing: `Round ${round} of ${rounds}`,
    between_rounds: `After round ${round} of ${rounds}`,
    finished: cut_short ? "Ended early" : "All rounds played",
    closed: "Final result",
  }[status];
}

/** @param {Overview} view */
export function tablesLeftWords({ tables, tables_left, plan }) {
  return `${figure(tables_left)} of ${counted(tables, "table")} still ${plan.deadline ? "to finish" : "playing"}`;
}

/** The name of a knockout round with so many lines in its bracket. @param {number} lines */
export function stageName(lines) {
  return FINALS[Math.log2(lines) - 1] ?? `Last ${lines}`;
}

/**
 * The lines of a knockout round's bracket, or else 0. In a knockout that was cut short, the last round is no final.
 * @param {Pick<Round, "round" | "format">} round @param {Overview} view
 */
function linesOf({ round, format }, { rounds, cut_short }) {
  return format === "knockout" && !cut_short ? 2 ** (rounds - round + 1) : 0;
}

/** @param {Round} round @param {Overview} view */
export function roundName(round, view) {
  const lines = linesOf(round, view);
  return `Round ${round.round}${lines ? ` · ${stageName(lines)}` : ""}`;
}

/** As "Round 2 · Table 1", "Semi-final 1" or "Final". @param {Fixture} fixture @param {Format} format of its round @param {Overview} view */
export function matchName({ round, number }, format, view) {
  const lines = linesOf({ round, format }, view);
  if (lines === 2) return stageName(lines);
  const stage = lines ? stageName(lines) : `Round ${round}`;
  return FINALS.includes(stage) ? `${stage.slice(0, -1)} ${number}` : `${stage} · Table ${number}`;
}

/** @param {number} seconds */
export function duration(seconds) {
  return seconds % 60 || !seconds ? counted(seconds, "second") : counted(seconds / 60, "minute");
}
