/** A score slip for each table of the latest round, four to a page. */

import { h } from "../../ui/dom.js";
import { counted } from "../../ui/words.js";
import { chunks } from "../chunks.js";
import { button, link, nothing } from "../layout.js";
import { latestRound } from "../panes/pairings.js";
import { moment } from "../real-cards/words.js";
import { awaiting, home, read, show, view } from "../tournament.js";

const A_PAGE = 4;
const MOST_LINES = 10;

/** @param {Fixture} fixture @param {Round} round */
function slip({ number, seats }, { round, deadline }) {
  const hands = Math.min(Number(view.plan.options.max_hands) || MOST_LINES, MOST_LINES);
  /** @param {string | number} head */
  const line = (head) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, head),
      seats.map(() => h("td")),
    );
  const names = seats.map(({ name }) => h("th", { scope: "col" }, h("span", {}, name)));
  return h(
    "li",
    { key: number, class: seats.length > 3 && "many" },
    h("p", { class: "clip" }, view.plan.name),
    h("h2", {}, `Round ${round} · Table ${number}`),
    h(
      "table",
      {},
      h("thead", {}, h("tr", {}, h("th", { scope: "col" }, "Hand"), names)),
      h(
        "tbody",
        {},
        Array.from({ length: hands }, (_, n) => line(n + 1)),
      ),
      h("tfoot", {}, line("Total"), line("Initials")),
    ),
    h("p", {}, `Everyone initials the totals. Hand this to the director${deadline ? ` by ${moment(deadline)}` : ""}.`),
  );
}

function slips() {
  if (!latestRound()) return nothing("Round 1 has not been paired yet.");
  const route = `/rounds/${latestRound()}`;
  /** @type {Round | undefined} */
  const round = read(route);
  if (!round) return awaiting(route);
  const tables = round.tables.filter(({ online, finished }) => !online && !finished);
  if (!tables.length) return nothing(`No table of round ${round.round} needs a slip.`);
  const pages = chunks(tables, A_PAGE);
  const caution =
    round.status === "offered" ? " The round has not started: print again if you change its pairing." : "";
  return [
    h(
      "div",
      { class: "stack controls" },
      h("p", {}, `${counted(tables.length, "slip")} on ${counted(pages.length, "page")}.${caution}`),
      h(
        "div",
        { class: "row" },
        button("Print", () => print(), "primary"),
      ),
    ),
    pages.map((page) =>
      h(
        "ul",
        { class: "slips scores plain" },
        page.map((fixture) => slip(fixture, round)),
      ),
    ),
  ];
}

show(() => [
  h("header", { class: "title" }, h("h1", {}, "Score slips"), link("Back to the console", `${home}/direct`, "small")),
  slips(),
]);
