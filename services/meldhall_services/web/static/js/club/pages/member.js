/** A member's record: their places and ratings, their history, and how they stand against each of the others. */

import { openReport } from "../../moderation/report.js";
import { gameTitle } from "../../server/site.js";
import { button, nothing } from "../../tournament/layout.js";
import { h } from "../../ui/dom.js";
import { counted, day, figure, ordinal } from "../../ui/words.js";
import {
  api,
  chosen,
  club,
  column,
  heading,
  keepTitle,
  loading,
  memberLink,
  paging,
  ranking,
  read,
  root,
  show,
  tabbed,
  titleKeeper,
  wayUp,
} from "../page.js";
import { eventPoints } from "../panes/table.js";

/** @typedef {Schemas["MemberView"]} Member */

const EVENTS = 10;
const OPPONENTS = 24;
const SEASONS = 4;
const MOST_OPPONENTS = 2_000;

const number = location.pathname.split("/")[4];

/** @param {Member} member */
function tiles({ seasons, ratings }) {
  /** @param {string | number} value @param {Child[]} words */
  const tile = (value, ...words) => h("p", {}, h("b", {}, value), h("span", { class: "small" }, words));
  const all = [
    ...seasons
      .slice(0, SEASONS)
      .map(({ id, name, place, points }) =>
        tile(ordinal(place), h("a", { href: `/seasons/${id}` }, name), `, ${counted(points, "point")}`),
      ),
    ...ratings.map(({ rules, rating, deviation, matches }) =>
      tile(rating, `${gameTitle(rules)}, ±${deviation} after ${counted(matches, "match", "matches")}`),
    ),
  ];
  return all.length > 0 && h("div", { class: "panel tiles", key: "tiles" }, all);
}

/** @param {Schemas["MatchLine"]} match */
function matchLine({ place, total, shared, source, opponents }) {
  const others = opponents.map(({ member, name }, index) => [
    index > 0 && ", ",
    memberLink(member, name),
    !member && " (guest)",
  ]);
  const verb =
    opponents.length > 1 ? `${ordinal(place)} against` : shared ? "Drew with" : place === 1 ? "Beat" : "Lost to";
  const score = [total, ...opponents.map((each) => each.total)].map(figure).join(" : ");
  return h(
    "li",
    { class: "row apart small" },
    h("span", { class: "whom" }, `${verb} `, others),
    h("span", { class: "muted score" }, source === "online" && "online · ", score),
  );
}

/** @param {Member} member */
function history({ history: lines, events }) {
  if (!events) return nothing("No event has been counted for them yet.");
  const items = lines.map((line) =>
    h(
      "li",
      { key: line.event },
      h(
        "div",
        { class: "row apart" },
        h("span", { class: "whom" }, h("a", { href: `/tournaments/${line.event}` }, line.name)),
        h("span", { class: "score" }, eventPoints(line), line.points === 1 ? " point" : " points"),
      ),
      h(
        "p",
        { class: "muted small" },
        [
          `${ordinal(line.place)} of ${line.field}`,
          day(line.at),
          line.rating && `then rated ${line.rating}`,
          !line.counts && "not among their best",
        ]
          .filter(Boolean)
          .join(" · "),
      ),
      h("ul", { class: "plain" }, line.matches.map(matchLine)),
    ),
  );
  return [h("ul", { class: "ledger history plain" }, items), paging(EVENTS).buttons(events)];
}

/** @param {Member} member */
function headToHead({ head_to_head, opponents }) {
  if (!opponents) return nothing("They have not met another member yet.");
  const { offset, buttons } = paging(OPPONENTS);
  const rows = head_to_head.slice(offset).map(({ member, name, won, drawn, lost }) =>
    h(
      "tr",
      { key: member },
      h("th", { scope: "row", class: "whom" }, memberLink(member, name)),
      [won, drawn, lost].map((count) => h("td", { class: "number" }, count)),
    ),
  );
  return [
    ranking([column("Against", "whom"), column("Won"), column("Drawn"), column("Lost")], rows),
    buttons(opponents),
  ];
}

/** Kept while another tab or page is fetched, so that the heading stays. @type {Member | undefined} */
let last;
const keepNameInTitle = titleKeeper();

show(() => {
  const rivals = `limit=1&opponents=${Math.min(paging(OPPONENTS).offset + OPPONENTS, MOST_OPPONENTS)}`;
  /** @type {Member | undefined} */
  const member = read(`${api}/members/${number}?${chosen("show") === "rivals" ? rivals : paging(EVENTS).query}`);
  last = member ?? last;
  const clubName = read(api)?.name ?? root.dataset.name;
  keepTitle(clubName);
  const up = wayUp(clubName);
  if (!last) return [up, loading()];
  const { name, left, events } = last;
  keepNameInTitle(name);
  return [
    up,
    heading(name, `${left ? "Has left the club" : "Member"} · ${counted(events, "event")}`),
    tiles(last),
    tabbed({
      history: { label: "History", draw: () => (member ? history(member) : loading()) },
      rivals: { label: "Head to head", draw: () => (member ? headToHead(member) : loading()) },
    }),
    h(
      "div",
      { class: "row last", key: "report" },
      button("Report this name", () => openReport({ name }, club), "quiet small"),
    ),
  ];
});
