/** A season's table. */

import { nothing } from "../../tournament/layout.js";
import { h } from "../../ui/dom.js";
import { counted, figure, ordinal } from "../../ui/words.js";
import { column, memberLink, paging, ranking, read } from "../page.js";

/** @typedef {Schemas["SeasonView"]} Season */

const ROWS = 24;

/** For use while drawing, with the page of rows that the address names. @param {string} id @returns {Season | undefined} */
export function readSeason(id) {
  return read(`/v1/seasons/${id}?${paging(ROWS).query}`);
}

/** @param {Season} season */
export function progress({ ended, counted: closed, awaited }) {
  if (ended) return `Final table, after ${counted(closed, "event")}`;
  return `${counted(closed, "event")} counted${awaited ? `, ${figure(awaited)} not closed yet` : ""}`;
}

/** @param {Season} season @param {number} [own] the reader's number as a member */
export function seasonTable({ columns, rows, members, awaited, counted: closed, scoring }, own) {
  const waits = "An event counts only once its director has closed it.";
  if (!members) return nothing(`Nobody has points yet. ${waits}`);
  const head = [
    column("", "rank"),
    column("Member", "whom"),
    column("Points"),
    column("Events"),
    columns.map(({ id, number, name }) =>
      column(h("a", { href: `/tournaments/${id}`, title: name, "aria-label": `#${number}: ${name}` }, `#${number}`)),
    ),
  ];
  /** @param {Season["rows"][number]} row */
  const line = ({ place, member, name, points, came, latest }) =>
    h(
      "tr",
      { key: member, class: member === own && "own" },
      h("td", { class: "rank" }, place),
      h("th", { scope: "row", class: "whom" }, memberLink(member, name)),
      h("td", { class: "number score" }, figure(points)),
      h("td", { class: "number muted" }, came),
      latest.map((cell) =>
        h("td", { class: "number", title: cell && ordinal(cell.place) }, cell ? eventPoints(cell) : "–"),
      ),
    );
  const key = [
    closed > columns.length
      ? `The columns are the latest ${columns.length} events; the CSV has all.`
      : "Each # is an event.",
    "A dash is one that was missed.",
    scoring.best && `Points that are struck out are not among a member’s best ${scoring.best}.`,
    awaited > 0 && waits,
  ];
  return [
    ranking(head, rows.map(line)),
    paging(ROWS).buttons(members),
    h("p", { class: "muted small" }, key.filter(Boolean).join(" ")),
  ];
}

/** @param {{points: number, counts: boolean}} award */
export function eventPoints({ points, counts }) {
  return counts ? figure(points) : h("s", { "aria-label": `${figure(points)}, not counted` }, figure(points));
}
