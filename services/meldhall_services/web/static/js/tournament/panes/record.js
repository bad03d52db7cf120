/** What is on the record: the rulings and late entries, the plan, the hash and key, and the downloads. */

import { gameOf } from "../../server/site.js";
import { h } from "../../ui/dom.js";
import { differences } from "../../ui/house-rules.js";
import { panel } from "../../ui/panels.js";
import { counted, labelled } from "../../ui/words.js";
import { link, nothing } from "../layout.js";
import { PagedList } from "../paged-list.js";
import { api, awaiting, home, id, read, view } from "../tournament.js";
import { DEADLINE_RULES, duration, PLAYS, TIEBREAKS } from "../wording.js";

const finder = new PagedList(50);

/** @type {Pane} */
export const rulings = {
  label: "Rulings",
  draw() {
    if (!view.notes) return nothing("The director has made no rulings.");
    /** @type {Note[] | undefined} */
    const all = read("/notes");
    if (!all) return awaiting("/notes");
    const items = finder.page([...all].reverse()).map(({ seq, at, text, changes, author, reason }) => {
      const time = new Date(at).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
      return h(
        "li",
        { key: seq },
        h("b", {}, text),
        changes.map((change) => h("p", {}, `${change}.`)),
        reason && h("p", {}, h("q", {}, reason)),
        h("p", { class: "muted small" }, author && [h("bdi", {}, author), " · "], time),
      );
    });
    return [h("ol", { class: "ledger ruled plain" }, items), finder.pager(all.length)];
  },
};

/** @param {([string, Child] | false)[]} facts */
function factList(facts) {
  return h(
    "dl",
    { class: "facts" },
    facts.map((fact) => fact && h("div", {}, h("dt", {}, fact[0]), h("dd", {}, fact[1]))),
  );
}

export function proof() {
  const closed = view.status === "closed";
  return panel(
    "Proof",
    h(
      "p",
      { class: "muted" },
      `One signed log holds every ${view.plan.play === "cards" ? "pairing, report" : "deal, move"}, result and ruling.`,
    ),
    h(
      "details",
      {},
      h("summary", {}, "Its fingerprint and key"),
      h(
        "p",
        { class: "muted" },
        closed ? "Note its hash: no other history has it." : "Its hash is final once the tournament is closed.",
      ),
      factList([
        [closed ? "Final hash" : "Latest hash", h("code", {}, view.hash)],
        ["Signed with the key", h("code", {}, view.key)],
      ]),
    ),
    h("div", { class: "row" }, link("See the audit", `${home}/audit`, "primary"), logLink()),
  );
}

export function logLink() {
  return link("Download the log", `${api}/log`, "", { download: true });
}

export function downloads() {
  /** @param {string} name @param {string} json its route */
  const line = (name, json) => {
    const props = (/** @type {string} */ kind) => ({
      download: `${id}-${name}.${kind.toLowerCase()}`,
      "aria-label": `${labelled(name)} as ${kind}`,
    });
    const files = [
      link("CSV", `${api}/${name}.csv`, "small", props("CSV")),
      link("JSON", `${api}/${json}`, "small", props("JSON")),
    ];
    return h("div", { class: "row apart" }, labelled(name), h("div", { class: "row" }, files));
  };
  return panel("Downloads", line("standings", "standings"), line("pairings", "rounds"), line("results", "rounds"));
}

export function terms() {
  const { rules, options, clock, waits, seats, tiebreaks, absentees_last, rated, unlisted, server_ratings } = view.plan;
  const { play, deadline } = view.plan;
  const once = play === "online" && !deadline ? "Whoever" : "Once a table is open online, whoever";
  const sitting = play === "cards" ? "" : ` ${once} has not sat after ${duration(waits.sit ?? 0)} forfeits.`;
  return panel(
    "How it is played",
    factList([
      [
        "House rules",
        [
          [...differences(gameOf(rules), options).values()].join(" ") || "The usual ones",
          " · ",
          h("a", { href: "/rules" }, "read the rules"),
        ],
      ],
      play !== "online" && [PLAYS[play].name, PLAYS[play].meaning],
      deadline !== null && [
        "Deadline",
        `Each round has ${counted(deadline.days, "day")}. ${DEADLINE_RULES[deadline.rule].meaning}`,
      ],
      play !== "cards" && [
        "Clock",
        clock ? `${duration(clock.turn)} a turn, and ${duration(clock.bank)} to spare` : "None",
      ],
      ["Tables", `${seats > 2 ? "Up to " : ""}${seats} seats.${sitting}`],
      ["Tie-breaks, in order", tiebreaks.map((name) => TIEBREAKS[name].name).join(", ") || "None"],
      rated && [
        "Rated",
        "A match counts for ratings if each of its players is a house bot or claimed their link signed in.",
      ],
      server_ratings && [
        "Seeding",
        "An account is seeded by the rating that it had on this server when it claimed its link.",
      ],
      unlisted && ["Unlisted", "It and its tables are in no list, search or profile."],
      absentees_last && ["Absentees", "Those who come to no match are placed below all who do."],
      view.level_rule !== null && ["A level match", view.level_rule],
    ]),
  );
}
