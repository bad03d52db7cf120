/** A report as the page shows it: the verdict, what holds, what to note, and what was not checked. */

import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { finding, panel, pending } from "../ui/panels.js";
import { placings } from "../ui/placings.js";
import { counted, figure, listed } from "../ui/words.js";
import { checks, limits } from "./findings.js";

/** @import {Note, Report, StreamReport} from "./report.js" */

const MOST_SHOWN = 50;
const RULES_LEFT = "The rules and the scores were not checked: that is left to the program “meldhall verify”.";

/** @type {Record<Report["verdict"], [tone: string, title: string, meaning: string]>} */
const VERDICTS = {
  verified: [
    "good",
    "This file passes the check",
    "The shuffles are right, and nothing was changed after it was signed.",
  ],
  flagged: ["warn", "It passes, with things to note", "No check fails, but something happened that you should read."],
  incomplete: ["warn", "Sound so far", "No check fails, but play is not over, or a part of the file is missing."],
  unsupported: ["warn", "This page is too old", "A newer program wrote this file. Save a newer checking page."],
  unchecked: [
    "warn",
    "Only partly checked",
    "Nothing wrong was found, but signatures cannot be checked here, so anybody could have made this file.",
  ],
  failed: ["bad", "This file fails the check", ""],
};

/** What a failure means to a player, by its codes. @type {[codes: string, meaning: string][]} */
const MEANINGS = [
  ["bad_hash out_of_order bad_time repeated_stream", "The record was changed or damaged after it was written."],
  ["bad_signature missing_signature stray_signature", "A part of the record does not have the server’s signature."],
  ["untrusted_key", "It was signed with a key other than the one that you trust."],
  ["bad_shuffle bad_link bad_reveal", "The cards are not those of a fair shuffle."],
  ["missing_secret", "Cards that must be shown were left out."],
  ["forged_move", "It has a move that its player did not sign."],
  ["receipt", "The record is not the one that the player was shown during play."],
  ["bad_receipt", "A receipt is damaged or false."],
  ["bad_proof", "The proof that the game is in the server’s ledger is damaged or false."],
  ["wrong_leaf", "The record is not the one in the server’s ledger."],
  ["unwitnessed", "A witness that you trust has not vouched for it."],
  ["wrong_table bad_tournament", "The tournament and its tables do not agree."],
  ["wrong_result", "A result is not the one that was played."],
  ["wrong_event bad_season", "The season and its events do not agree."],
  ["malformed no_entries unreadable", "The file is damaged, so a part of it cannot be read."],
];

/** @param {string} why */
export function notChecked(why) {
  return verdictBox("warn", "Nothing was checked", h("p", {}, why));
}

/** @param {Report} report @param {string} name the file's */
export function reportView(report, name) {
  const { verdict, failure, flags, gaps, counts, streams, signaturesChecked } = report;
  const [tone, title, meaning] = VERDICTS[verdict];
  const about = h("p", { class: "small" }, streams.length > 0 && [subjectOf(report), h("br")], name);
  if (failure) return [verdictBox(tone, title, h("p", {}, meaningOf(failure)), about), failurePanel(failure, report)];
  const said = signaturesChecked || verdict === "unsupported" ? meaning : VERDICTS.unchecked[2];
  const rulingsLast = [...gaps, ...flags].sort((a, b) => Number(a.code === "ruling") - Number(b.code === "ruling"));
  const notes = rulingsLast.map((note) => finding(false, note.message, " ", placeOf(note, report)));
  return [
    verdictBox(tone, title, h("p", {}, said, verdict !== "unsupported" && ` ${RULES_LEFT}`), about),
    notes.length > 0 && panel("To note", list(notes, counts.flags + counts.gaps)),
    verdict !== "unsupported" && [
      streams[0]?.standings.length > 0 && panel("The table, as this page adds it up", placings(streams[0].standings)),
      counts.results > 0 && resultsPanel(report),
      panel("What was checked", list(checks(report))),
      panel("What was not checked", list(limits(report, name))),
      details(report),
    ],
  ];
}

/** @param {Report} report */
function resultsPanel(report) {
  const points = report.results.map((note) => pending(note.message, " ", placeOf(note, report)));
  const words =
    "The server saw no cards in these matches. Without a game record, a result is only the word of those named.";
  return panel("Results that were not played online", h("p", {}, words), list(points, report.counts.results));
}

/** @param {string} tone @param {string} title @param {Child[]} body */
function verdictBox(tone, title, ...body) {
  const words = h("div", {}, h("h2", {}, title), body);
  return h("section", { class: `notice verdict ${tone}` }, icon(tone === "good" ? "shield" : "alert"), words);
}

/** @param {Child[]} points @param {number} [count] of all that there are */
function list(points, count = 0) {
  return [
    h("ul", { class: "findings plain" }, points.slice(0, MOST_SHOWN)),
    count > MOST_SHOWN && h("p", { class: "muted" }, `And ${figure(count - MOST_SHOWN)} more.`),
  ];
}

/** @param {Report} report */
function subjectOf({ streams: [first], counts: { tables, tournaments } }) {
  if (first.noun === "season") return [h("bdi", {}, short(first.title)), `, with ${counted(tournaments, "event")}`];
  if (first.noun === "tournament") return [h("bdi", {}, short(first.title)), `, with ${counted(tables, "table")}`];
  return tables > 1 ? counted(tables, "game") : tableName(first);
}

/** @param {StreamReport} table */
function tableName({ title, seats }) {
  return h("bdi", {}, `${title}: ${listed(seats.map((seat) => short(seat.name)))}`);
}

/** Only the writer of a file limits its names. @param {string} name */
function short(name) {
  return name.length > 80 ? `${name.slice(0, 79)}…` : name;
}

/** @param {Note} failure */
function meaningOf({ code }) {
  const found = MEANINGS.find(([codes]) => codes.split(" ").includes(code));
  return found?.[1] ?? "The record tells of something that cannot happen in a game.";
}

/** @param {Note} note @param {Report} report */
function placeOf({ stream, seq, line }, { streams }) {
  const isAlone = streams.length === 1 && streams[0].stream === stream;
  const entry = seq && `entry ${seq}${isAlone || !stream ? "" : ` of ${stream}`}`;
  const place = [entry, line && `line ${figure(line)} of the file`].filter(Boolean).join(", ");
  return place && h("span", { class: "muted" }, `(${place})`);
}

/** @param {Note} failure @param {Report} report */
function failurePanel(failure, report) {
  return [
    panel(
      "What is wrong",
      h("p", {}, failure.message, " ", placeOf(failure, report)),
      h("p", { class: "muted small" }, "The check stops at the first fault. Its code is ", h("code", {}, failure.code)),
    ),
    panel(
      "What to do",
      h(
        "p",
        {},
        "Keep this file as it is: it may be evidence. Then download the game once more, in case this copy was damaged on its way, and check any keys that you typed. If it still fails, do not trust the result, and show the file to the other players and to whoever runs the server.",
      ),
    ),
  ];
}

/** For comparing with the other players, and with what the operator has published. @param {Report} report */
function details({ keys, streams: [first], inclusion }) {
  /** @param {Child} name @param {string[]} values */
  const item = (name, values) =>
    values.length > 0 && [
      h("h3", {}, name),
      h(
        "p",
        {},
        values.slice(0, MOST_SHOWN).map((value) => h("div", {}, h("code", {}, value))),
      ),
    ];
  return h(
    "details",
    { class: "panel trust", key: "details" },
    h("summary", {}, "Keys and fingerprints, to compare with others"),
    h(
      "div",
      { class: "stack" },
      item("The server’s key", keys),
      first && item(`The fingerprint of ${first.stream}, which is its last hash`, [first.hash]),
      first?.seats.map((seat) => item(["The key of ", h("bdi", {}, short(seat.name))], seat.keys)),
      inclusion && item("The ledger’s name", [inclusion.origin]),
    ),
  );
}
