/** What a report that does not fail proves and leaves open, in plain words. */

import { quoted } from "../fair/fault.js";
import { h } from "../ui/dom.js";
import { finding, pending } from "../ui/panels.js";
import { counted, figure, listed } from "../ui/words.js";

/** @import {Report, SeatReport} from "./report.js" */

const SEASON_CHECKED =
  "Each event in the file is the one that the season named and counted, with the same players in the same order. This page added up the table from those results.";
const SEASON_LEFT =
  "Who came to each event, how many matches they won and who was disqualified are taken from the season’s own entries. The same command works those out again.";

/** @param {string} topic @param {Child[]} words */
const headed = (topic, ...words) => [h("b", {}, `${topic}. `), words];
/** @param {{name: string}[]} people */
const named = (people) => listed(people.map(({ name }) => quoted(name)));
/** @param {number} count */
const are = (count) => (count === 1 ? "is" : "are");

/** Only what was checked and holds. @param {Report} report */
export function checks(report) {
  const { counts, keysNamed, signaturesChecked } = report;
  const entries = counted(counts.entries, "entry", "entries");
  const chain = `It has ${entries}, each tied to the one before, with none missing or out of order.`;
  const byKey = keysNamed ? ", and made with a key that you trust" : "";
  const signatures = `Its ${counted(counts.signatures, "signature")} ${are(counts.signatures)} genuine${byKey}.`;
  const receipts = `The record agrees with the ${counted(counts.receipts, "receipt")} that a player kept during play.`;
  return [
    counts.entries > 0 && headed("The record", chain),
    report.streams[0]?.noun === "season" && headed("The season", SEASON_CHECKED),
    counts.packs > 0 && headed("The shuffles", shuffles(report)),
    ...(signaturesChecked
      ? [
          counts.signatures > 0 && headed("The server", signatures),
          counts.signed > 0 && headed("The moves", signedMoves(report)),
          counts.receipts > 0 && headed("The receipts", receipts),
          ...inLedger(report),
        ]
      : []),
  ].map((words) => words && finding(true, words));
}

/** @param {Report} report @param {string} name the file's */
export function limits(report, name) {
  const { counts, keysNamed, signaturesChecked, inclusion } = report;
  const command = h("code", {}, `meldhall verify ${/^\w[\w.-]*$/.test(name) ? name : "FILE"}`);
  const standings = counts.tournaments ? ", nor a tournament’s pairings and standings" : "";
  const unsigned = `${counted(counts.unsigned, "move")}${ofSeats(report, (seat) => !seat.bot && seat.unsigned)}`;
  const forced = `The server played ${counted(counts.forced, "move")} for players, saying that their time had run out.`;
  return [
    headed(
      "Rules and scores",
      `This page does not check that the moves were legal, that the match ended when it should, or that the clocks and scores are right${standings}. `,
      ["Anyone with Meldhall installed can, with ", command],
    ),
    report.streams[0]?.noun === "season" && headed("What the table rests on", SEASON_LEFT),
    !signaturesChecked &&
      headed(
        "Signatures",
        "None could be checked here: not the server’s, the players’, the receipts’ or the ledger’s.",
      ),
    !keysNamed &&
      headed(
        "Whose server it was",
        "Anybody can make a key and sign a file. To rule that out, give the server’s under “Keys that you trust”.",
      ),
    counts.packs > 0 &&
      !counts.contributors &&
      headed("Who chose the cards", "No player added randomness, so the server alone could have picked the deal."),
    counts.unsigned > 0 && headed("Unsigned moves", `For ${unsigned} there is only the server’s word.`),
    counts.forced > 0 && headed("Time-outs", forced),
    counts.unvouchedKeys > 0 &&
      headed(
        "A new key",
        "A seat’s link was replaced, and only the server vouches for the key that signed after that.",
      ),
    !counts.receipts &&
      headed("Receipts", "This file has none. They show that the record is the one that a player saw during play."),
    !inclusion &&
      headed("The ledger", "This file has no proof that it is in the server’s public list of finished games."),
    inclusion && !inclusion.trusted.length && headed("A second history", secondHistory(inclusion)),
    headed("What no file can show", "Whether the server peeked at cards or held a move back, or players colluded."),
  ].map((words) => words && pending(words));
}

/** The names of such seats after a "by", if the file is of one table. @param {Report} report @param {(seat: SeatReport) => unknown} test */
function ofSeats({ streams }, test) {
  return streams.length === 1 ? ` by ${named(streams[0].seats.filter(test))}` : "";
}

/** @param {Report} report */
function shuffles(report) {
  const { packs, stocks, contributors, doubtfulSeats } = report.counts;
  const repeated = counted(packs, "deal") + (stocks ? ` and ${counted(stocks, "reshuffle")}` : "");
  const who = ofSeats(report, (seat) => seat.randomness) || ` at ${counted(contributors, "seat")}`;
  const sure = doubtfulSeats ? "" : " If some of it was yours, nobody could choose the cards.";
  return [
    `This page repeated ${repeated}, and followed the cards: each that was played or counted is one that its player was given.`,
    contributors > 0 && ` Randomness was added${who}.${sure}`,
  ];
}

/** @param {Report} report */
function signedMoves(report) {
  const { signed, byBots } = report.counts;
  const moves = `${counted(signed, "move")}${ofSeats(report, (seat) => seat.signed)}`;
  return [`${moves} ${are(signed)} signed with the player’s own key.`, byBots > 0 && " House bots do not sign."];
}

/** @param {Report} report */
function inLedger({ inclusion, streams }) {
  if (!inclusion) return [];
  const { index, size, stream, witnesses, trusted } = inclusion;
  const subject = streams[0]?.stream === stream && !streams[0].seats.length ? `This ${streams[0].noun}` : "This game";
  const place = `number ${figure(Number(index) + 1)} of ${figure(Number(size))}`;
  const yours = witnesses.filter(({ key }) => trusted.includes(key));
  return [
    headed(
      "The ledger",
      subject === "This game" && streams.length > 1 ? `The game ${stream}` : subject,
      ` is ${place} in the server’s signed public list of finished games.`,
    ),
    yours.length > 0 && headed("The witnesses", `That list was countersigned by ${named(yours)}, whom you trust.`),
  ];
}

/** @param {NonNullable<Report["inclusion"]>} inclusion */
function secondHistory({ witnesses, checked }) {
  const risk = "The server could show other people another ledger.";
  if (!witnesses.length || !checked) return `${risk} A witness that you trust would rule that out.`;
  return `${risk} This one is countersigned in the name of ${named(witnesses)}, but the key for that came with the file. Get it from the witness, and give it under “Keys that you trust”.`;
}
