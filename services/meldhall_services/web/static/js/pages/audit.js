/** The verifier's report on a table, a tournament or a season, in plain words. */

import { evidencePanels, watchLedger } from "../audit/evidence.js";
import { seasonPanels, seasonPlaces } from "../audit/season.js";
import { signingPoints } from "../audit/signed-moves.js";
import { get } from "../server/api.js";
import { messageOf } from "../ui/dialogs.js";
import { byId, h, patch } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { finding, panel, pending } from "../ui/panels.js";
import { counted, figure } from "../ui/words.js";

/** @typedef {Schemas["Report"]} Report */
/**
 * A failure, a flag, a gap or a note. Only flags and notes can be about a ruling.
 * @typedef {Schemas["Failure" | "Flag" | "Gap" | "Note"] & Partial<Pick<Schemas["Note"], RulingField>>} Remark
 * @typedef {"author" | "reason" | "changes" | "carried_out"} RulingField
 */

const MOST_POINTS = 200;
const PATIENCE_MS = 600_000; // a big tournament has thousands of tables to check

const root = byId("audit");
const { table, tournament, season } = root.dataset;
const id = table ?? tournament ?? season ?? "";
const subject = table ? "game" : tournament ? "tournament" : "season";
const api = `/v1/${table ? "table" : subject}s/${id}`;
/** Where in the tournament or season each of its parts stands, by id. @type {Map<string | null, string>} */
const places = new Map();
/** The tournaments and the season, which have no replay. */
const parents = new Set(table ? [] : [id]);
/** The view's, which has a tournament's correction that the table's own log lacks. @type {Ending | null} */
let ending = null;
/** @type {Schemas["Ledger"] | null} */
let ledger = null;
/** @type {import("../ledger/proof-watch.js").ProofWatch | undefined} */
let watch;

/** @type {Record<string, [tone: string, title: string, meaning: string]>} */
const VERDICTS = {
  verified: [
    "good",
    "Verified",
    "Every shuffle was fair, every move legal and every score right. Nothing was changed, added or left out.",
  ],
  flagged: [
    "warn",
    "Verified, with things to note",
    "Every check holds, but something happened that a person should see.",
  ],
  incomplete: [
    "warn",
    "Sound so far",
    `All that can be checked holds, but the ${subject} is not over, or a part of its log is missing.`,
  ],
  unsupported: ["warn", "Cannot be checked here", "A newer program wrote this log."],
  failed: ["bad", "Failed", `This log does not hold together. Do not trust the ${subject}.`],
};

const ONLY_IN_PART = "Nothing was changed, added or left out. A result that was only reported is somebody’s word.";

const UNPROVED = [
  "bad",
  "Failed",
  `The log holds together, but the ledger does not bear it out. Do not trust the ${subject}.`,
];

/** @type {Record<string, [good: boolean, words: string]>} */
const RANDOMNESS = {
  revealed: [true, "added their own randomness, so they know that nobody chose the cards."],
  house_bot: [true, "is a house bot, which adds none."],
  not_revealed: [
    false,
    "promised randomness that did not go in. That may have let the server choose between two deals.",
  ],
  none: [false, "added no randomness, and has only the word of the server and the others."],
  not_dealt: [true, "has not been dealt cards."],
};

/** @param {string | null} stream */
const placeOf = (stream) => places.has(stream) && h("span", { class: "muted" }, `${places.get(stream)}: `);

/** @param {Child[]} points */
function findings(points) {
  const more = points.length - MOST_POINTS;
  return [
    h("ul", { class: "findings plain" }, points.slice(0, MOST_POINTS)),
    more > 0 && h("p", { class: "muted" }, `And ${figure(more)} more, which the command below lists.`),
  ];
}

/** A game's every seat; of a tournament's hundreds, those to note. @param {Report["streams"]} streams */
function seatPoints(streams) {
  const points = streams.flatMap(({ id, seats }) =>
    seats
      .filter(({ randomness }) => table || !RANDOMNESS[randomness][0])
      .map(({ name, randomness }) =>
        finding(RANDOMNESS[randomness][0], placeOf(id), h("b", {}, name), ` ${RANDOMNESS[randomness][1]}`),
      ),
  );
  const tables = streams.filter(({ kind }) => kind === "table").length;
  const all = `Nobody’s was missing at the ${counted(tables, "table")} of this report. House bots add none.`;
  return points.length || table || !tables ? points : [finding(true, all)];
}

/** @param {Remark} remark @param {boolean} failed */
function remarkPoint({ stream, seq, code, message, author, reason, changes = [], carried_out = [] }, failed) {
  const [reached] = carried_out;
  const replayable = !parents.has(stream ?? id) && !("damaged" in root.dataset);
  return finding(
    ["late_entry", "deadline", "renamed"].includes(code),
    placeOf(stream),
    `${messageOf(message)}. `,
    changes.map((change) => `${change}. `),
    reason && [h("bdi", {}, author), ": ", h("q", {}, reason), " "],
    seq && replayable && h("a", { href: `/tables/${stream ?? table}/replay?at=${seq}` }, `See entry ${seq}`),
    seq && !replayable && failed && `It is entry ${seq}${stream === id ? "" : ` of ${stream}`}.`,
    carried_out.length === 1 &&
      h("a", { href: `/tables/${reached[0]}/replay?at=${reached[1]}` }, "See it at the table"),
  );
}

/** What the verdict does not vouch for. @param {Report["streams"]} streams */
function realCards(streams) {
  /** @param {"record" | "reported"} source */
  const count = (source) => streams.reduce((sum, { results }) => sum + (results?.[source] ?? 0), 0);
  const [record, reported] = [count("record"), count("reported")];
  const others = `${counted(record, "result")} refereed from a typed record, and ${figure(reported)} only reported`;
  return (
    record + reported > 0 &&
    h("p", {}, `Shuffles can be checked only in matches played online. Not played online: ${others}.`)
  );
}

/** Each with whose word it is, and what was said against it. @param {Remark[]} results */
function resultsPanel(results) {
  const points = results.map(({ message, changes = [] }) =>
    pending([message, ...changes].map((words) => `${messageOf(words)}. `)),
  );
  return results.length > 0 && panel("Results that were not played online", findings(points));
}

/** @param {Report} report */
function draw(report) {
  const { verdict, entries, hands, tables, flags, notes, gaps, failure, streams } = report;
  const [tone, title, meaning] = watch?.fault ? UNPROVED : VERDICTS[verdict];
  const rulingsFirst = [
    ...notes.filter(({ code }) => code !== "result"),
    ...flags.filter(({ code }) => code !== "ruling"),
  ];
  const remarks = [...(failure ? [failure] : []), ...rulingsFirst, ...gaps];
  const results = notes.filter(({ code }) => code === "result");
  const vouched = tone === "good" && results.length ? ONLY_IN_PART : meaning;
  const seats = failure ? [] : seatPoints(streams);
  const signers = failure ? [] : signingPoints(streams, Boolean(table), placeOf);
  patch(
    root,
    h(
      "section",
      { class: `notice verdict ${tone}`, role: "status" },
      icon(tone === "good" ? "shield" : "alert"),
      h(
        "div",
        {},
        h("h2", {}, title),
        h("p", {}, vouched, !table && tone === "good" && " The standings follow from the results."),
        !failure && realCards(streams),
        h(
          "p",
          { class: "small" },
          failure && "Checked before the fault: ",
          !table && `${counted(tables, "table")}, `,
          `${counted(hands, "hand")}, ${counted(entries, "entry", "entries")}.`,
        ),
      ),
    ),
    ending && !failure && panel("The result", h("p", {}, h("b", {}, `${ending.headline}. `), ending.detail)),
    season && !failure && seasonPanels(report),
    remarks.length > 0 && panel("To note", findings(remarks.map((remark) => remarkPoint(remark, remark === failure)))),
    !season && resultsPanel(results),
    seats.length > 0 && panel("Whose randomness is in the deal", findings(seats)),
    signers.length > 0 && panel("Who signed their moves", findings(signers)),
    evidencePanels({ id, api, subject, report }, watch, watch?.ledger ?? ledger),
  );
}

async function fetchReport() {
  const report = await get(`${api}/audit`, { patience: PATIENCE_MS });
  /** @type {Round[]} */
  const rounds = tournament ? await get(`${api}/rounds`).catch(() => []) : []; // a damaged tournament has none to give
  for (const each of rounds.flatMap((round) => round.tables)) {
    if (each.table) places.set(each.table, `Round ${each.round}, table ${each.number}`);
  }
  if (season) for (const [stream, place] of seasonPlaces(report)) places.set(stream, place);
  for (const { id: stream, kind } of report.streams) if (kind !== "table") parents.add(stream);
  if (table && report.streams[0]?.ending) ending = (await get(api)).ending;
  ledger = await get("/v1/ledger").catch(() => null); // the report stands without its eras
  watch = watchLedger({ id, api, subject, report }, () => draw(report));
  return report;
}

fetchReport().then(draw, (error) => patch(root, h("p", { class: "notice bad", role: "alert" }, messageOf(error))));
