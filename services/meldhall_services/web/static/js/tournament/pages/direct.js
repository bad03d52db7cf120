/** The director's console. */

import { h } from "../../ui/dom.js";
import { openLuck } from "../../ui/luck.js";
import { panel } from "../../ui/panels.js";
import { nextStep } from "../director/next-step.js";
import { admitted, token } from "../director/orders.js";
import { resultsPane } from "../director/results.js";
import { roster } from "../director/roster.js";
import { cutShort, pause } from "../director/rulings.js";
import { settings, sharing } from "../director/sharing.js";
import { tablesPane } from "../director/tables.js";
import { banner, button, heading, link, tabbed } from "../layout.js";
import { latestRound } from "../panes/pairings.js";
import { downloads, proof, rulings, terms } from "../panes/record.js";
import { screens } from "../panes/screens.js";
import { standings } from "../panes/standings.js";
import { hasScorecards } from "../real-cards/words.js";
import { api, home, show, view } from "../tournament.js";

/** @type {Pane} */
const more = {
  label: "More",
  draw() {
    const stops = [!view.paused && button("Pause everything", () => pause()), button("End early", cutShort, "danger")];
    const words =
      "A pause also holds back rounds that would start by themselves. Ending early drops the rounds to come.";
    return h(
      "div",
      { class: "halves" },
      sharing(),
      screens(),
      view.status !== "closed" && settings(),
      view.round < view.rounds &&
        panel("Stopping", h("p", { class: "muted" }, words), h("div", { class: "row" }, stops)),
      downloads(),
      terms(),
      proof(),
      view.plan.play !== "cards" && luck(),
    );
  },
};

function luck() {
  const words = "Compares each player’s draws from the stock with what chance gives. Players are not shown this.";
  const check = button("Check the luck", () => openLuck(`${api}/luck`, token));
  return panel("Luck", h("p", { class: "muted" }, words), h("div", { class: "row" }, check));
}

function usualTab() {
  if (view.status === "finished" || view.status === "closed") return "standings";
  if (view.status === "playing" && view.plan.play === "cards") return "results";
  return latestRound() ? "tables" : "players";
}

if (await admitted()) {
  show(() => [
    heading(
      link("Public page", home, "small spare", { target: "_blank" }),
      link("Projector", `${home}/projector`, "small spare", { target: "_blank" }),
    ),
    banner(nextStep()),
    tabbed(
      { tables: tablesPane, results: hasScorecards() && resultsPane, players: roster, standings, rulings, more },
      usualTab(),
    ),
  ]);
}
