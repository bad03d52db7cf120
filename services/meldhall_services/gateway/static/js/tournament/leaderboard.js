/** Standings to be read from across a room, or over a video. */

import { h } from "../kit/dom.js";
import { view } from "./tournament.js";
import { points, TIEBREAKS } from "./wording.js";

/** @param {Standing[]} rows @param {string} [tiebreak] the first, if it is to be shown */
export function leaderboard(rows, tiebreak, round = view.round) {
  const heads = ["#", "Player", "Score", tiebreak && TIEBREAKS[tiebreak].short].filter(Boolean);
  const lines = rows.map(({ player, place, name, score, tiebreaks }) =>
    h(
      "tr",
      { key: player, class: round > 0 && place === 1 && "first" },
      h("td", {}, round ? place : "–"),
      h("th", { scope: "row", class: "clip" }, name),
      h("td", {}, h("b", {}, points(score))),
      tiebreak && h("td", { class: "muted" }, tiebreaks[0].total === null ? "–" : points(tiebreaks[0].total)),
    ),
  );
  const head = heads.map((words) => h("th", { scope: "col" }, words));
  return h("table", { class: "board" }, h("thead", {}, h("tr", {}, head)), h("tbody", {}, lines));
}
