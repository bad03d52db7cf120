/** A club's events as a list. */

import { gameTitle } from "../../server/site.js";
import { badge, nothing } from "../../tournament/layout.js";
import { FORMATS, PLAYS, winnerWords } from "../../tournament/wording.js";
import { h } from "../../ui/dom.js";
import { counted, day } from "../../ui/words.js";
import { api, loading, paging, read } from "../page.js";

/** @typedef {Schemas["EventSummary"]} ClubEvent */

const EVENTS = 10;

/** @param {ClubEvent} event */
export function eventWords({ rules, format, play, players }) {
  return [gameTitle(rules), FORMATS[format], PLAYS[play].name, counted(players, "player")].join(" · ");
}

/** @param {ClubEvent} event */
function badges({ status, season }) {
  if (status === "dropped") return badge("Dropped", "bad");
  const state =
    status === "closed"
      ? badge(season ? "Counted" : "Closed", "good")
      : badge(status === "playing" ? "In play" : "Not started");
  return [state, season ? status !== "closed" && badge("Counts once closed", "warn") : badge("Friendly")];
}

/** @param {ClubEvent} event @param {Child} [actions] */
export function eventLine(event, actions) {
  const { id, name, number, status, winners, planned_at, dropped_because, erased } = event;
  return h(
    "li",
    { key: id },
    h(
      "div",
      { class: "whom" },
      h(
        "div",
        { class: "row marks" },
        h(
          "span",
          {},
          number && h("span", { class: "muted" }, `#${number} `),
          erased ? name : h("a", { href: `/tournaments/${id}` }, name),
        ),
        badges(event),
        erased && badge("Erased by the operator"),
      ),
      h("div", { class: "muted small" }, `${day(planned_at)} · ${eventWords(event)}`),
      status === "closed" && winners.length > 0 && h("div", { class: "small" }, winnerWords(winners)),
      dropped_because && h("q", { class: "small" }, dropped_because),
    ),
    actions && !erased && h("div", { class: "row" }, actions),
  );
}

/** Newest first. @param {{season?: string, token?: string, actions?: (event: ClubEvent) => Child}} [manner] */
export function eventList({ season, token, actions } = {}) {
  const { query, buttons } = paging(EVENTS);
  /** @type {Schemas["EventList"] | undefined} */
  const page = read(`${api}/events?${query}${season ? `&season=${season}` : ""}`, token);
  if (!page) return loading();
  if (!page.total) return nothing("There has been no event yet.");
  const lines = page.items.map((event) => eventLine(event, actions?.(event)));
  return [h("ul", { class: "ledger roster events plain" }, lines), buttons(page.total)];
}
