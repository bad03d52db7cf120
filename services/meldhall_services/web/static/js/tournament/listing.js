/** Tournaments in a list. */

import { load } from "../browser/storage.js";
import { gameTitle } from "../server/site.js";
import { h } from "../ui/dom.js";
import { emptyState, nextStep } from "../ui/empty.js";
import { ago, counted } from "../ui/words.js";
import { ownToken } from "./player-storage.js";
import { FORMATS, progressWords, winnerWords } from "./wording.js";

/** @param {TournamentSummary} tournament */
export function listing(tournament) {
  const { id, name, format, rules, status, players, winners, created_at } = tournament;
  const closed = status === "closed";
  const own = load(`tournament:${id}:director`) ? ["/direct", "Direct"] : ownToken(id) && ["/play", "Your page"];
  const [part, verb] = closed ? ["", "Result"] : own || ["", "Follow"];
  return h(
    "a",
    { class: "listing panel", key: id, href: `/tournaments/${id}${part}` },
    h(
      "div",
      { class: "row apart" },
      h("h3", { class: "clip" }, name),
      h("span", { class: ["badge", !closed && "good"] }, verb),
    ),
    h("div", { class: ["clip", closed && "won"] }, closed ? winnerWords(winners) : progressWords(tournament)),
    h(
      "div",
      { class: "muted small" },
      `${gameTitle(rules)} · ${FORMATS[format]} · ${counted(players, "player")}`,
      closed && ` · ${ago(created_at)}`,
    ),
  );
}

export function noneUnderWay() {
  const words = "Tournaments are listed here as soon as a director opens one, for you to join or follow.";
  return emptyState("No tournament is under way", words, nextStep("Direct one", "/tournaments/new"));
}
