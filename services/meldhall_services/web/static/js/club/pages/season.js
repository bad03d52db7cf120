/** A season's page: its table, its events, how it is scored, and its downloads. */

import { claimOf } from "../../fair/seats.js";
import { link } from "../../tournament/layout.js";
import { h } from "../../ui/dom.js";
import { panel } from "../../ui/panels.js";
import { keptLink } from "../links.js";
import { club, heading, home, keepTitle, loading, root, show, tabbed, wayUp } from "../page.js";
import { eventList } from "../panes/events.js";
import { progress, readSeason, seasonTable } from "../panes/table.js";
import { scoringWords } from "../scoring.js";

const id = location.pathname.split("/")[2];
const own = claimOf(keptLink(club, "member")?.token ?? "").number;

/** @param {Schemas["SeasonView"]} season */
function scoring(season) {
  return panel(
    "How points are won",
    h(
      "ul",
      { class: "bullets" },
      scoringWords(season.scoring).map((words) => h("li", {}, words)),
    ),
  );
}

/** @param {Schemas["SeasonView"]} season */
function about(season) {
  /** @param {string} label @param {string} file */
  const download = (label, file) => link(label, `/v1/seasons/${id}/${file}`, "", { download: true });
  const state = season.ended
    ? "The final table is signed, and in the server’s ledger."
    : "When it ends, the final table is signed and goes into the server’s ledger.";
  return h(
    "div",
    { class: "halves" },
    scoring(season),
    panel(
      "Check it",
      h("p", {}, `The audit adds up the table again from every event, and says whose word each result is. ${state}`),
      h("div", { class: "row" }, link("See the audit", `/seasons/${id}/audit`, "primary")),
    ),
    panel(
      "Downloads",
      h(
        "div",
        { class: "row" },
        download("The table as CSV", "standings.csv"),
        download("Every match as CSV", "results.csv"),
        download("The log", "log"),
      ),
    ),
  );
}

show(() => {
  const season = readSeason(id);
  if (!season) return [heading(root.dataset.name ?? "", ""), loading()];
  keepTitle(season.name);
  return [
    wayUp(season.club_name),
    heading(
      season.name,
      club ? progress(season) : `${season.club_name} · ${progress(season)}`,
      keptLink(club, "secretary") && link("Manage the club", `${home}/manage`, "small"),
      link("Audit", `/seasons/${id}/audit`, "small"),
    ),
    tabbed({
      table: { label: "Table", draw: () => [seasonTable(season, own), scoring(season)] },
      events: club !== "" && { label: "Events", draw: () => eventList({ season: id }) },
      about: { label: "About", draw: () => about(season) },
    }),
  ];
});
