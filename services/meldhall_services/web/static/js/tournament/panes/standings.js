/** The standings and the crosstable, which are two ways of showing the same rows. */

import { profilePath } from "../../account/names.js";
import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { labelled } from "../../ui/words.js";
import { badge, nothing } from "../layout.js";
import { PagedList } from "../paged-list.js";
import { awaiting, read, view } from "../tournament.js";
import { columnOf, points, TIEBREAKS, tiebreakColumn } from "../wording.js";
import { isOutOfKnockout, namesByNumber, openCard, opposition, resultOf, tableAddress } from "./player-card.js";

const finder = new PagedList(50);
/** The last page, which stays up while another loads. @type {Crosstable | undefined} */
let shown;

/** @type {Pane} */
export const standings = {
  label: "Standings",
  draw: () =>
    ranking(
      "Tap a name for their rounds, and their tie-breaks term by term.",
      (table) => table.tiebreaks.map((name, index) => tiebreakHead(name, index > 0)),
      (row, table) =>
        row.tiebreaks.map((_, index) =>
          h("td", { class: ["number muted", index > 0 && "spare"] }, tiebreakColumn(table.rows, index)(row)),
        ),
    ),
};

/** @type {Pane} */
export const crosstable = {
  label: "Crosstable",
  draw() {
    const names = namesByNumber();
    return ranking(
      "Each result leads to its table. Tap a name for all of a player’s opponents.",
      (table) =>
        table.rounds.map((_, index) =>
          h("th", { scope: "col", class: "outing" }, h("span", { class: "spare" }, "Round "), index + 1),
        ),
      (row, table) => {
        const written = columnOf(table.rows.flatMap(({ rounds }) => rounds.map((outing) => outing.points)));
        return row.rounds.map((outing, index) => outingCell(outing, table.rounds[index], names, written));
      },
    );
  },
};

/** @param {string} hint @param {(table: Crosstable) => Child} heads @param {(row: Standing, table: Crosstable) => Child} cells */
function ranking(hint, heads, cells) {
  if (!view.players) return nothing("Nobody has entered yet.");
  const route = finder.query ? "/standings" : `/standings?offset=${finder.offset}&limit=${finder.size}`;
  /** @type {Crosstable | undefined} */
  const fresh = read(route);
  if (fresh && finder.query) {
    const found = fresh.rows.filter(finder.matches);
    shown = { ...fresh, players: found.length, rows: finder.page(found) };
  } else shown = fresh ?? shown;
  if (!shown) return awaiting(route);
  const head = h(
    "tr",
    {},
    h("th", { scope: "col", class: "rank number", "aria-label": "Place" }, "#"),
    h("th", { scope: "col", class: "whom" }, "Player"),
    h("th", { scope: "col", class: "number" }, "Score"),
    heads(shown),
  );
  const page = shown;
  const written = columnOf(page.rows.map(({ score }) => score));
  const rows = page.rows.map((row) =>
    h(
      "tr",
      { key: row.player },
      h("td", { class: "rank number" }, view.round ? row.place : "–"),
      nameCell(row),
      h("td", { class: "number score" }, written(row.score)),
      cells(row, page),
    ),
  );
  const table = h("table", { class: "ranking" }, h("thead", {}, head), h("tbody", {}, rows));
  return [
    finder.box(),
    rows.length > 0 && h("div", { class: "ledger scroller", key: "ledger" }, table),
    finder.pager(shown.players),
    view.round > 0 &&
      h(
        "p",
        { class: "muted small" },
        hint,
        finalsNote(shown),
        view.plan.absentees_last && " Those who have come to no match are placed last.",
      ),
  ];
}

/** @param {Crosstable} table */
function finalsNote({ rounds }) {
  return rounds.includes("knockout") && " In the knockout, places go by the round reached.";
}

/** @param {string} name @param {boolean} spare whether a phone does without it */
function tiebreakHead(name, spare) {
  const { short, name: title } = TIEBREAKS[name];
  return h(
    "th",
    { scope: "col", class: ["number", spare && "spare"], "aria-label": title },
    h("span", { class: "spare" }, title),
    h("abbr", { class: "brief", title }, short),
  );
}

/** @param {Standing} row */
function nameCell({ player, name, attendance, penalty, absentee, account }) {
  return h(
    "th",
    { scope: "row", class: "whom" },
    h("button", { class: "name", onclick: () => openCard(player, name) }, name),
    account &&
      h(
        "a",
        { class: "profile", href: profilePath(account), "aria-label": `Profile of ${name}`, title: "Profile" },
        icon("account"),
      ),
    (attendance === "withdrawn" || attendance === "disqualified") && badge(labelled(attendance)),
    absentee && badge("Absent"),
    penalty > 0 && badge(`Penalty ${points(penalty)}`, "bad"),
  );
}

/** @param {Outing} outing @param {Format} format @param {Map<number, string>} names @param {(points: number) => string} written */
function outingCell(outing, format, names, written) {
  const { how, points: won } = outing;
  if (isOutOfKnockout(outing, format)) return h("td");
  const tone = how === "playing" || how === "missed" ? "" : won > 0.5 ? "won" : won < 0.5 ? "lost" : "";
  const body = [
    h("b", { class: tone }, resultOf(outing, format, written)),
    " ",
    h("span", { class: "clip spare" }, opposition(outing, names)),
  ];
  const href = tableAddress(outing.table, how !== "playing");
  return h("td", { class: "outing" }, href ? h("a", { href }, body) : h("div", {}, body));
}
