/** A club's page. With a member's link it is also their way into its events. */

import { onSession } from "../../account/session.js";
import { hideToken, tokenInAddress } from "../../browser/address.js";
import { openReport } from "../../moderation/report.js";
import { get } from "../../server/api.js";
import { banner, button, link } from "../../tournament/layout.js";
import { openChoices } from "../../ui/choices.js";
import { messageOf, toast } from "../../ui/dialogs.js";
import { h } from "../../ui/dom.js";
import { counted, figure, listed } from "../../ui/words.js";
import { findLink, keptLink } from "../links.js";
import { ownLinkButtons } from "../own-link.js";
import {
  api,
  choose,
  chosen,
  club,
  heading,
  home,
  keepTitle,
  loading,
  read,
  refresh,
  root,
  show,
  tabbed,
} from "../page.js";
import { eventLine, eventList, eventWords } from "../panes/events.js";
import { memberList, ratingList, seasonList } from "../panes/lists.js";
import { progress, readSeason, seasonTable } from "../panes/table.js";
import { play } from "../playing.js";

/** @import {ClubEvent} from "../panes/events.js" */

const LIVE = 3;

const given = tokenInAddress();
if (given?.startsWith("secretary.")) location.replace(`${home}/manage#${given}`);
const { held: me, problem, lasts } = await findLink(club, "member", given);
if (lasts) hideToken(); // otherwise a reload needs it

/** @param {ClubEvent} event */
function wayIn(event, kind = "") {
  if (!me || !(event.entered || mayEnter(event))) return link("Follow", `/tournaments/${event.id}`, kind);
  const onclick = () =>
    play(me, event.id).catch((error) => {
      toast(error);
      refresh();
    });
  return button(event.entered ? "Play" : "Enter and play", onclick, kind);
}

/** Only a Swiss takes late entries. @param {ClubEvent} event */
function mayEnter({ open, status, format }) {
  return open && (status === "entering" || format === "swiss");
}

/** The events that have yet to close. The reader's own comes first, and then one that is in play. */
function now() {
  /** @type {Schemas["EventList"] | undefined} */
  const live = read(`${api}/events?live=true${me ? `&member=${me.number}` : ""}`);
  if (!live) return null;
  const urgency = (/** @type {ClubEvent} */ { entered, status }) => 2 * Number(entered) + Number(status === "playing");
  const [first, ...others] = [...live.items].sort((a, b) => urgency(b) - urgency(a));
  if (!first) {
    const words = "This device remembers your link. The next event will be here, one tap away.";
    return (
      me &&
      banner({ over: "Welcome", title: me.name, words: lasts ? words : "Keep this link: the next event will be here." })
    );
  }
  const state = first.status === "playing" ? "In play" : "Not started";
  const notes = [
    me && !first.entered && !mayEnter(first) && "You are not entered. Ask a secretary if you would like to be.",
  ];
  const lines = others.slice(0, LIVE - 1).map((event) => eventLine(event, wayIn(event, "small")));
  const more = live.total - LIVE;
  return [
    banner({
      over: me ? `${me.name} · ${state}` : state,
      title: first.name,
      words: eventWords(first),
      notes,
      actions: wayIn(first, "primary"),
    }),
    lines.length > 0 && h("ul", { class: "ledger roster events plain", key: "live" }, lines),
    more > 0 && h("p", { class: "muted small" }, `And ${figure(more)} more to come.`),
  ];
}

/** The running season's, or else the last one's. @param {Schemas["ClubView"]} view */
function table({ seasons }) {
  const running = seasons.filter(({ ended }) => !ended);
  const { id, name } = running.find((each) => each.id === chosen("season")) ?? running[0] ?? seasons[0];
  const season = readSeason(id);
  const others = running
    .filter((each) => each.id !== id)
    .map((each) => button(each.name, () => choose({ season: each.id, from: 0 }), "small"));
  return [
    h(
      "div",
      { class: "row apart" },
      h("div", {}, h("h2", {}, name), h("p", { class: "muted small" }, season && progress(season))),
      h("div", { class: "row" }, others, link("Scoring and audit", `/seasons/${id}?show=about`, "small")),
    ),
    season ? seasonTable(season, me?.number) : loading(),
  ];
}

/** @param {Schemas["ClubView"]} view */
async function report({ name, secretaries, seasons }) {
  /** @param {string} what @returns {(named: {name: string}) => import("../../ui/choices.js").Choice} */
  const choice = (what) => (named) => [named.name, what, () => openReport({ name: named.name }, club)];
  const { items: events } = await get(`${api}/events`);
  const about = h("p", { class: "muted" }, "A member is reported from their own page.");
  openChoices("Report a name", about, [
    choice("The club")({ name }),
    ...secretaries.map(choice("A secretary")),
    ...seasons.map(choice("A season")),
    ...events.map(choice("An event")),
  ]);
}

function refusal() {
  if (!problem) return null;
  const words =
    ["link_replaced", "link_claimed"].includes(problem.code) || problem.passing
      ? messageOf(problem)
      : "This link does not work. Open it again from where you got it, or ask a secretary";
  return h(
    "p",
    { class: "notice warn", key: "refusal", role: "alert" },
    `${words}. `,
    problem.code === "link_claimed" && h("a", { href: "/account" }, "Sign in"),
  );
}

show(() => {
  /** @type {Schemas["ClubView"] | undefined} */
  const view = read(api);
  const current = now();
  if (!view) return [heading(root.dataset.name ?? "", ""), loading()];
  const { name, members, secretaries, seasons } = view;
  keepTitle(name);
  return [
    heading(
      name,
      `${counted(members, "member")} · Run by ${listed(secretaries.map((each) => each.name))}`,
      me && link("Your record", `${home}/members/${me.number}`, "small"),
      keptLink(club, "secretary") && link("Manage", `${home}/manage`, "small"),
    ),
    refusal(),
    current,
    tabbed({
      table: seasons.length > 0 && { label: "Table", draw: () => table(view) },
      events: { label: "Events", draw: () => eventList() },
      ratings: { label: "Ratings", draw: () => ratingList(view, me?.number) },
      members: { label: "Members", draw: () => memberList(view) },
      seasons: { label: "Seasons", draw: () => seasonList(view) },
    }),
    me && ownLinkButtons(me),
    h(
      "div",
      { class: "row last", key: "report" },
      button("Report a name", () => report(view).catch(toast), "quiet small"),
    ),
  ];
});
onSession(() => location.reload());
