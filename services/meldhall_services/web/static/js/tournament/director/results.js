/** The console's tab for a round's results: the disputes first, and then a row for each table. */

import { toast } from "../../ui/dialogs.js";
import { h } from "../../ui/dom.js";
import { figure } from "../../ui/words.js";
import { badge, button, link, nothing } from "../layout.js";
import { fetchRecord, recordButton } from "../real-cards/game-record.js";
import { cardOf, claimWords, disputersWords, nameAt, scoreline } from "../real-cards/words.js";
import { awaiting, home, read, view } from "../tournament.js";
import { roundName } from "../wording.js";
import { authorField, enter } from "./entry.js";
import { jumpField, resultRows } from "./result-rows.js";

const KEYS =
  "Type each total and press Enter or Tab: the last saves its row. Type x for someone who did not come. To replace a result, type over it. Esc takes your typing back.";

export function slipsLink(kind = "") {
  return link("Print score slips", `${home}/slips`, kind);
}

/** @type {Pane} */
export const resultsPane = {
  label: "Results",
  draw() {
    if (!view.round) return nothing("Results are entered here once round 1 has started.");
    /** @type {Round | undefined} */
    const round = read(`/rounds/${view.round}`);
    if (!round) return awaiting(`/rounds/${view.round}`);
    const { tables } = round;
    const done = `${figure(tables.filter(({ finished }) => finished).length)} of ${figure(tables.length)} in`;
    return [
      h(
        "div",
        { class: "row tools" },
        h("h2", {}, roundName(round, view), " ", badge(done)),
        view.plan.play !== "online" && round.status === "playing" && slipsLink("small"),
      ),
      tables.map(dispute),
      view.status !== "closed" && [
        h("div", { class: "entry-tools", key: "entry-tools" }, authorField(), jumpField(tables)),
        h("p", { class: "muted small spare", key: "keys" }, KEYS),
      ],
      resultRows(tables),
    ];
  },
};

/** @param {Fixture} fixture */
function dispute(fixture) {
  const card = cardOf(fixture);
  if (card?.status !== "disputed") return null;
  const [recorded] = card.reports.filter(({ record }) => record).sort((a, b) => b.seq - a.seq);
  /** @param {ScoreReport} report */
  const enterAs = async ({ seq, totals, places, absent }) => {
    const record = seq === recorded?.seq ? await fetchRecord(fixture) : null;
    await enter(fixture, { totals, places, absent, record }, false);
  };
  const claims = card.reports.map((report) => {
    const name = nameAt(fixture, report.player);
    /** The second half of a double click would land on the next dispute. @param {MouseEvent} event */
    const accept = ({ detail }) => detail > 1 || enterAs(report).catch(toast);
    return h(
      "li",
      { key: report.seq },
      h("p", { class: "whom" }, h("b", {}, `${name} reports: `), claimWords(fixture, report)),
      h(
        "div",
        { class: "row" },
        report === recorded && recordButton(fixture),
        button(`Accept the report of ${name}`, accept, "small"),
      ),
    );
  });
  const title = `Table ${fixture.number} is disputed`;
  return h(
    "section",
    { class: "panel stack dispute", key: `dispute-${fixture.table}`, "aria-label": title },
    h("h3", {}, title),
    h("ul", { class: "stack plain" }, claims),
    h(
      "p",
      { class: "muted small" },
      disputersWords(fixture, card),
      card.hands.length > 0 && ` The running score is ${scoreline(fixture, card.totals)}.`,
      " For any other result, type it in the table’s row.",
    ),
  );
}
