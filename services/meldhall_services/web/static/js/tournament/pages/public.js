/** The audience's page. */

import { load } from "../../browser/storage.js";
import { h } from "../../ui/dom.js";
import { counted } from "../../ui/words.js";
import { banner, button, heading, link, openTab, tabbed, timer } from "../layout.js";
import { bracket } from "../panes/bracket.js";
import { pairings } from "../panes/pairings.js";
import { downloads, proof, rulings, terms } from "../panes/record.js";
import { screens } from "../panes/screens.js";
import { crosstable, standings } from "../panes/standings.js";
import { ownToken } from "../player-storage.js";
import { deadlineWords, hasScorecards } from "../real-cards/words.js";
import { home, id, show, view } from "../tournament.js";
import { progressWords, tablesLeftWords, winnerWords } from "../wording.js";

/** @type {Pane} */
const about = { label: "About", draw: () => h("div", { class: "halves" }, terms(), proof(), downloads(), screens()) };

/** @returns {import("../layout.js").Banner} */
function news() {
  const { status, next, paused } = view;
  const title = progressWords(view);
  if (status === "closed") {
    return { over: title, title: winnerWords(view.winners), actions: link("See the audit", `${home}/audit`) };
  }
  if (paused) return { over: title, title: "Paused by the director", held: true };
  if (status === "playing") {
    return {
      title,
      words: tablesLeftWords(view),
      notes: [deadlineWords()],
      actions:
        location.search !== "?show=pairings" &&
        button(hasScorecards() ? "See the tables" : "Watch a table", () => openTab("pairings"), "primary"),
    };
  }
  if (!next) return { title, words: "The result is final once the director closes the tournament." };
  const joinable = view.settings.joining && !ownToken(id) && (!view.round || next.format === "swiss");
  const waiting = view.round ? `Round ${next.round} is next.` : `${counted(view.present, "player")} ready.`;
  const paired = next.starts_at
    ? [`Round ${next.round} starts in `, timer(next.starts_at)]
    : `Round ${next.round} is paired.`;
  return {
    title,
    words: next.status === "paired" ? paired : waiting,
    actions: joinable && link("Join this tournament", `${home}/join`, "primary"),
  };
}

show(() => {
  const { format, cut } = view.plan;
  const knockout = format === "knockout";
  const panes = {
    standings,
    pairings,
    crosstable: !knockout && crosstable,
    bracket: (knockout || cut !== null) && bracket,
    rulings,
    about,
  };
  return [
    heading(
      ownToken(id) && link("Your page", `${home}/play`, "small"),
      load(`tournament:${id}:director`) && link("Console", `${home}/direct`, "small"),
      link("Projector", `${home}/projector`, "small spare"),
      link("Audit", `${home}/audit`, "small spare"),
    ),
    banner(news()),
    tabbed(panes, knockout && view.round ? "bracket" : "standings"),
  ];
});
