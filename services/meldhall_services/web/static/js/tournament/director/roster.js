/** The entrants: who is here, who has their link, and all that can be done about one of them. */

import { markedName } from "../../account/names.js";
import { get } from "../../server/api.js";
import { ask, toast } from "../../ui/dialogs.js";
import { h } from "../../ui/dom.js";
import { openForm } from "../../ui/form-dialog.js";
import { field, select } from "../../ui/forms.js";
import { counted, figure } from "../../ui/words.js";
import { badge, button, nothing, openTab, switcher } from "../layout.js";
import { PagedList } from "../paged-list.js";
import { api, awaiting, read, view } from "../tournament.js";
import { points, someNames } from "../wording.js";
import { enterBots, enterOne, importList, mayEnter } from "./entering.js";
import { openChoices, order, tapped, told } from "./orders.js";
import { disqualify, penalise, reinstate, replaceLink } from "./rulings.js";
import { showJoinLink, showLink } from "./sharing.js";

/** @type {Record<string, [label: string, holds: (each: Entrant) => boolean]>} */
const GROUPS = {
  all: ["All", () => true],
  expected: ["Not here", ({ attendance, out }) => attendance === "expected" && !out],
  unlinked: ["No link", ({ attendance, claimed, bot, out }) => attendance === "present" && !claimed && !bot && !out],
  out: ["Out", ({ attendance, out }) => Boolean(out) || attendance === "withdrawn" || attendance === "disqualified"],
};

/** @type {Record<Attendance, [string, string]>} */
const ATTENDANCE = {
  expected: ["Not here", "warn"],
  present: ["Ready", "good"],
  withdrawn: ["Withdrawn", ""],
  disqualified: ["Disqualified", "bad"],
};

const OUT = { not_drawn: "Not in the draw", missed_cut: "Missed the cut", knocked_out: "Knocked out" };

const finder = new PagedList(50);
const alphabet = new Intl.Collator(undefined, { numeric: true });
let group = "all";

/** For use while drawing. @param {keyof typeof GROUPS} name @returns {Entrant[]} */
export function members(name) {
  return (read("/players") ?? []).filter(GROUPS[name][1]);
}

/** @param {string} name */
export function showGroup(name) {
  group = name;
  finder.offset = 0;
  openTab("players");
}

/** @type {Pane} */
export const roster = {
  label: "Players",
  draw() {
    const adding = [
      button(view.round ? "Late entry" : "Add a player", enterOne, "small"),
      button("Import a list", importList, "small"),
      view.plan.play !== "cards" && button("Add bots", enterBots, "small"),
      button(view.settings.joining ? "Join link" : "Let players join", showJoinLink, "small"),
    ];
    const tools = mayEnter() && h("div", { class: "row adding", key: "adding" }, adding);
    if (!view.players) return [tools, nothing("Nobody has entered yet.")];
    return [tools, read("/players") ? list() : awaiting("/players")];
  },
};

function list() {
  /** @type {[string, string][]} */
  const groups = Object.entries(GROUPS).flatMap(([name, [label]]) => {
    const count = members(name).length;
    return count ? [[name, `${label} ${figure(count)}`]] : [];
  });
  if (!members(group).length) group = "all";
  const found = members(finder.query ? "all" : group)
    .filter(finder.matches)
    .sort((a, b) => alphabet.compare(a.name, b.name));
  const expected = members("expected");
  return [
    h(
      "div",
      { class: "row tools", key: "tools" },
      groups.length > 1 && switcher("Which players", groups, group, showGroup),
      expected.length > 1 && button("Check in everyone", () => checkInAll(expected), "small"),
      finder.box(),
    ),
    found.length > 0 && h("ul", { class: "ledger roster plain", key: "roster" }, finder.page(found).map(line)),
    finder.pager(found.length),
  ];
}

/** @param {Entrant[]} expected */
async function checkInAll(expected) {
  const body = `${someNames(expected)} will be paired, and forfeit if they do not come.`;
  if (await ask({ title: `Check in ${counted(expected.length, "player")}?`, body, yes: "Check them in" })) {
    tapped("check-in", { players: expected.map(({ player }) => player) });
  }
}

/** @param {Entrant} each */
function badges(each) {
  const state = GROUPS.unlinked[1](each) ? badge("Link not opened", "warn") : badge(...ATTENDANCE[each.attendance]);
  return h(
    "div",
    { class: "row marks" },
    !(each.out && each.attendance === "present") && state,
    each.out && badge(OUT[each.out.code]),
    each.bot && badge("House bot"),
    view.plan.club && !each.bot && !each.member && badge("Guest"),
    each.byes.map(({ round, points: worth }) => badge(`Bye in round ${round} (${points(worth)})`)),
    each.rating !== null && h("span", { class: "muted small" }, `Rated ${each.rating}`),
  );
}

/** @param {Entrant} each */
function line(each) {
  const { player, name } = each;
  /** @param {string} label @param {string} spoken @param {() => unknown} onclick */
  const action = (label, spoken, onclick) =>
    view.status !== "closed" &&
    h("button", { class: "button small", key: label, "aria-label": spoken, onclick }, label);
  return h(
    "li",
    { key: player },
    h("div", { class: "whom" }, h("b", {}, each.account ? markedName(each, { newTab: true }) : name), badges(each)),
    GROUPS.expected[1](each) && action("Check in", `Check in ${name}`, () => attend("check-in", each)),
    action("Manage", `Manage ${name}`, () => manage(each)),
  );
}

/** Not `tapped`: a director checks in a queue faster than the answers come. @param {string} route @param {Named} someone */
function attend(route, { player }) {
  told(route, { players: [player] });
}

/** @param {Entrant} each */
function manage(each) {
  const { player, name, bot, claimed, attendance, byes } = each;
  const roundsLeft = view.round < view.rounds;
  const penalty = () =>
    get(`${api}/standings?player=${player}`).then(({ rows }) => penalise(each, rows[0].penalty), toast);
  /** @type {import("./orders.js").Choice[]} */
  const granted = byes.map(({ round }) => [
    `Take back the bye in round ${round}`,
    "They are paired as usual.",
    () => tapped("byes", { player, round, half_points: null }),
  ]);
  openChoices(name, badges(each), [
    GROUPS.expected[1](each) && ["Check in", "They are paired from the next round.", () => attend("check-in", each)],
    attendance === "withdrawn" &&
      !each.out && ["Bring back", "They are paired from the next round.", () => attend("check-in", each)],
    !bot && !claimed && ["Show their link", "A QR code to scan, or a link to send.", () => showLink(each)],
    !bot && ["Replace their link", "For a lost phone, or a link in the wrong hands.", () => replaceLink(each)],
    !each.out && byeRounds().length > 0 && ["Grant a bye", "They sit out a round to come.", () => grantBye(each)],
    ...granted,
    roundsLeft &&
      !GROUPS.out[1](each) && ["Withdraw", "From the next round. They can come back.", () => attend("withdraw", each)],
    ["Penalise", "Take points, or give them back.", penalty],
    attendance === "disqualified"
      ? ["Reinstate", "Lift the disqualification.", () => reinstate(each)]
      : ["Disqualify", "Out of the tournament, and placed last.", () => disqualify(each)],
  ]);
}

/** The rounds to come before any knockout. */
function byeRounds() {
  const { format, rounds, cut } = view.plan;
  const finals = cut ? Math.ceil(Math.log2(Math.max(2, Math.min(cut, view.present)))) : 0;
  const last = format === "knockout" ? 0 : Math.min(rounds ?? view.rounds - finals, view.rounds);
  return Array.from({ length: Math.max(0, last - view.round) }, (_, n) => view.round + n + 1);
}

/** @param {Named} someone */
function grantBye({ player, name }) {
  const round = select(
    byeRounds().map((number) => [number, `Round ${number}`]),
    view.round + 1,
  );
  const worth = select(
    [0, 1, 2].map((half) => [half, points(half / 2)]),
    1,
  );
  openForm({
    title: `A bye for ${name}`,
    body: h("div", { class: "fields" }, field("Sits out", round), field("Points for it", worth)),
    yes: "Grant the bye",
    submit: (key) => order("byes", { player, round: Number(round.value), half_points: Number(worth.value) }, key),
  });
}
