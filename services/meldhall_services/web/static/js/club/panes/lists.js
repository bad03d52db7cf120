/** A club's members, ratings and seasons as lists. */

import { gameTitle } from "../../server/site.js";
import { badge, link, nothing, switcher } from "../../tournament/layout.js";
import { h } from "../../ui/dom.js";
import { counted } from "../../ui/words.js";
import { api, choose, chosen, column, loading, memberLink, paging, ranking, read } from "../page.js";

const ROWS = 24;
const TYPING_MS = 250;

let typing = 0;

/** @param {Schemas["ClubView"]} club @param {(member: Schemas["MemberLine"]) => Child} [actions] */
export function memberList({ members }, actions) {
  const [{ query, buttons }, sought] = [paging(ROWS), chosen("find").slice(0, 100)];
  /** @type {Schemas["MemberList"] | undefined} */
  const page = read(`${api}/members?${query}&find=${encodeURIComponent(sought)}`);
  /** @param {Event} event */
  function oninput(event) {
    const { value } = /** @type {HTMLInputElement} */ (event.currentTarget);
    clearTimeout(typing);
    typing = setTimeout(choose, TYPING_MS, { find: value, from: 0 });
  }
  const props = { type: "search", key: "finder", maxlength: 100, autocomplete: "off", value: sought, oninput };
  const finder =
    (members > ROWS / 2 || sought) &&
    h("input", { ...props, placeholder: "Find a member", "aria-label": "Find a member" });
  if (!page) return [finder, loading()];
  if (!page.total) return [finder, nothing(sought ? "Nobody has that name." : "The club has no members yet.")];
  const lines = page.items.map((member) =>
    h(
      "li",
      { key: member.number },
      h("div", { class: "whom" }, memberLink(member.number, member.name), " ", member.left && badge("Left")),
      actions?.(member),
    ),
  );
  return [finder, h("ul", { class: "ledger roster plain" }, lines), buttons(page.total)];
}

/** @param {Schemas["ClubView"]} club @param {number} [own] the reader's number as a member */
export function ratingList({ games }, own) {
  if (!games.length) return nothing("Nobody is rated yet. Ratings come from the matches of a season’s closed events.");
  const [{ query, offset, buttons }, game] = [paging(ROWS), games.includes(chosen("game")) ? chosen("game") : games[0]];
  /** @type {Schemas["RatingList"] | undefined} */
  const page = read(`${api}/ratings?rules=${game}&${query}`);
  const rows = page?.items.map(({ member, name, rating, deviation, matches }, index) =>
    h(
      "tr",
      { key: member, class: member === own && "own" },
      h("td", { class: "rank" }, offset + index + 1),
      h("th", { scope: "row", class: "whom" }, memberLink(member, name)),
      h("td", { class: "number" }, h("b", {}, rating), h("small", { class: "muted" }, ` ±${deviation}`)),
      h("td", { class: "number" }, matches),
    ),
  );
  const head = [column("", "rank"), column("Member", "whom"), column("Rating"), column("Matches")];
  const choices = games.map((each) => /** @type {[string, string]} */ ([each, gameTitle(each)]));
  return [
    h(
      "div",
      { class: "row apart" },
      games.length > 1
        ? switcher("Game", choices, game, (next) => choose({ game: next, from: 0 }))
        : h("h2", {}, gameTitle(game)),
      link("CSV", `${api}/ratings.csv`, "small", { download: true }),
    ),
    page && rows ? [ranking(head, rows), buttons(page.total)] : loading(),
    h(
      "p",
      { class: "muted small" },
      "The club’s own ratings, from 1500, over all its seasons: online and with real cards. The ± narrows as a member plays more.",
    ),
  ];
}

/** @param {Schemas["ClubView"]} club @param {(season: Schemas["SeasonSummary"]) => Child} [actions] */
export function seasonList({ seasons }, actions) {
  if (!seasons.length) return nothing("No season has started yet.");
  const lines = seasons.map((season) =>
    h(
      "li",
      { key: season.id },
      h(
        "div",
        { class: "whom" },
        h("a", { href: `/seasons/${season.id}` }, season.name),
        h(
          "div",
          { class: "row marks" },
          season.ended ? badge("Ended") : badge("Under way", "good"),
          h("span", { class: "muted small" }, counted(season.events, "event")),
        ),
      ),
      actions?.(season),
    ),
  );
  return h("ul", { class: "ledger roster plain" }, lines);
}
