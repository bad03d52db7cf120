/** Standings to be read from across a room, or over a video. */

import { h } from "../ui/dom.js";
import { view } from "./tournament.js";
import { columnOf, TIEBREAKS, tiebreakColumn } from "./wording.js";

/**
 * @param {Standing[]} rows @param {string} [tiebreak] the first, if it is to be shown
 * @param {number} [round] @param {Standing[]} [page] all the rows on the screen, whose numbers are written alike
 */
export function leaderboard(rows, tiebreak, round = view.round, page = rows) {
  const written = columnOf(page.map(({ score }) => score));
  const tally = tiebreak && tiebreakColumn(page, 0);
  const heads = ["#", "Player", "Score", tiebreak && TIEBREAKS[tiebreak].short].filter(Boolean);
  const lines = rows.map((row) => {
    const { player, place, name, score } = row;
    return h(
      "tr",
      { key: player, class: round > 0 && place === 1 && "first" },
      h("td", {}, round ? place : "–"),
      h("th", { scope: "row", class: "clip" }, name),
      h("td", {}, h("b", {}, written(score))),
      tally && h("td", { class: "muted" }, tally(row)),
    );
  });
  const head = heads.map((words) => h("th", { scope: "col" }, words));
  return h("table", { class: "board" }, h("thead", {}, h("tr", {}, head)), h("tbody", {}, lines));
}
