/** One player's card: each round, and each tie-break as the sum that it is. */

import { profilePath } from "../../account/names.js";
import { openReport } from "../../moderation/report.js";
import { get } from "../../server/api.js";
import { openDialog, toast } from "../../ui/dialogs.js";
import { h } from "../../ui/dom.js";
import { listed, ordinal } from "../../ui/words.js";
import { api, read, view } from "../tournament.js";
import { columnOf, OUTINGS, pointsCounted, TIEBREAKS } from "../wording.js";

/** Where a table is watched, or once finished replayed. @param {string | null} table @param {boolean} finished */
export function tableAddress(table, finished) {
  return table && `/tables/${table}/${finished ? "replay" : "watch"}`;
}

/** They are read again only when someone has entered, or the masks have changed. @param {Named[]} players */
export function namesByNumber(players = read("/players", { enough: ({ length }) => length >= view.players }) ?? []) {
  return new Map(players.map(({ player, name }) => [player, name]));
}

/** Whom a player met, or why nobody. @param {Outing} outing @param {Map<number, string>} names */
export function opposition({ how, opponents }, names) {
  if (how !== "played" && how !== "playing") return OUTINGS[how];
  return listed(opponents.map((player) => names.get(player) ?? `Player ${player}`));
}

/** Such a round is left blank: nobody missed it. @param {Outing} outing @param {Format} format of its round */
export function isOutOfKnockout({ how }, format) {
  return how === "missed" && format === "knockout";
}

/**
 * Finals add nothing to a score, so they are won or lost.
 * @param {Outing} outing @param {Format} format of its round @param {(points: number) => string} written
 */
export function resultOf({ how, points: won, table }, format, written) {
  if (how === "playing") return table ? "Live" : "…";
  if (how === "missed") return "–";
  if (format !== "knockout" || view.plan.format === "knockout") return written(won);
  return won > 0.5 ? "Won" : won < 0.5 ? "Lost" : "Level";
}

/** @param {number} player @param {string} name */
export async function openCard(player, name) {
  try {
    const [table, players] = await Promise.all([get(`${api}/standings?player=${player}`), get(`${api}/players`)]);
    const { place, score } = table.rows[0];
    const summary = view.round
      ? `${ordinal(place)} of ${table.players}, with ${pointsCounted(score)}.`
      : "No round has been played yet.";
    const body = [h("p", {}, summary), view.round > 0 && [outings(table, namesByNumber(players)), sums(table)]];
    if (document.querySelector("dialog")) return;
    const { bot, account } = players[player - 1];
    const onclick = () => {
      dialog.close();
      openReport({ name, player: account }, view.id);
    };
    const profile = account && h("a", { class: "button small", href: profilePath(account) }, "Profile");
    const report =
      !bot &&
      h("div", { class: "row" }, profile, h("button", { class: "button small", onclick }, "Report this player"));
    const dialog = openDialog({ title: name, body: [body, report] });
  } catch (error) {
    toast(error);
  }
}

/** @param {Crosstable} table with one row @param {Map<number, string>} names */
export function outings({ rounds, rows: [row] }, names) {
  const written = columnOf(row.rounds.map((outing) => outing.points));
  const lines = row.rounds.map((outing, index) => {
    if (isOutOfKnockout(outing, rounds[index])) return null;
    const href = tableAddress(outing.table, outing.how !== "playing");
    const words = opposition(outing, names);
    return h(
      "tr",
      {},
      h("th", { scope: "row", class: "rank" }, index + 1),
      h("td", { class: "whom" }, href ? h("a", { href }, words) : words),
      h("td", { class: "number score" }, resultOf(outing, rounds[index], written)),
    );
  });
  const penalty = [h("td"), h("td", {}, "Penalty"), h("td", { class: "number score" }, written(-row.penalty))];
  const heads = ["Round", "Against", "Points"].map((words, index) =>
    h("th", { scope: "col", class: index === 2 && "number" }, words),
  );
  return h(
    "table",
    {},
    h("thead", {}, h("tr", {}, heads)),
    h("tbody", {}, lines, row.penalty > 0 && h("tr", {}, penalty)),
  );
}

/** @param {Crosstable} table with one row */
export function sums({ tiebreaks, rows: [row] }) {
  const items = row.tiebreaks.map(({ total, terms, dropped }, at) => {
    const { name, meaning } = TIEBREAKS[tiebreaks[at]];
    const written = columnOf(terms);
    const parts = terms.map((term, index) => {
      const value = term === null ? "–" : written(term);
      const left = index === dropped && h("span", { class: "unseen" }, " left out");
      return h("li", { class: left && "dropped" }, h("small", {}, `R${index + 1}`), " ", h("span", {}, value), left);
    });
    return h(
      "li",
      {},
      h(
        "div",
        { class: "row apart" },
        h("h3", {}, name),
        h("b", {}, total === null ? "Does not apply" : written(total)),
      ),
      total !== null && h("ol", { class: "addends plain" }, parts),
      h("p", { class: "muted small" }, meaning),
    );
  });
  return items.length > 0 && h("ol", { class: "stack plain", "aria-label": "Tie-breaks, in order" }, items);
}
