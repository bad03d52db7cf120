/** One game's leaderboard, of people or of bots, and how far the visitor is from a place on it. */

import { onSession, signedIn } from "../account/session.js";
import { ratedName, resultWords } from "../players/words.js";
import { get } from "../server/api.js";
import { gameTitle } from "../server/site.js";
import { messageOf } from "../ui/dialogs.js";
import { byId, h, patch } from "../ui/dom.js";
import { emptyState, nextStep } from "../ui/empty.js";
import { counted, figure } from "../ui/words.js";

/** @typedef {Schemas["Leaderboard"]} Leaderboard */

const LONGEST = 100;

const root = byId("board");
const { game = "", kind } = root.dataset;

/** @param {Schemas["Ranked"]} ranked */
function row(ranked) {
  const { id, rank, score, games, provisional } = ranked;
  return h(
    "tr",
    { key: id, class: id === signedIn()?.id && "own" },
    h("td", { class: "muted" }, rank),
    h("th", { scope: "row" }, ratedName(ranked)),
    h(
      "td",
      { class: "number", title: provisional && "Provisional" },
      h("b", {}, score),
      h("span", { class: "unsure" }, provisional && "?"),
    ),
    h("td", { class: "number muted", title: resultWords(ranked) }, figure(games)),
  );
}

/** @param {Leaderboard} board */
function table({ items }) {
  if (!items.length) {
    return emptyState(
      `${kind === "bots" ? "No bot" : "Nobody"} has a place at ${gameTitle(game)} yet`,
      kind === "bots"
        ? "Bots that people have written are ranked here."
        : "Those who play rated matches are ranked here.",
      nextStep("Find a game", "/"),
    );
  }
  const head = h(
    "tr",
    {},
    h("th", { "aria-label": "Place" }, "#"),
    h("th", { class: "wide" }, "Player"),
    ["Score", "Matches"].map((name) => h("th", { class: "number" }, name)),
  );
  return [
    h(
      "div",
      { class: "panel" },
      h("table", { class: "ranking" }, h("thead", {}, head), h("tbody", {}, items.map(row))),
    ),
    items.some(({ provisional }) => provisional) &&
      h("p", { class: "muted small" }, "? marks a provisional rating, which rests on few matches."),
  ];
}

/** For a visitor who is not on it. @param {Leaderboard} board @param {Schemas["Profile"] | null} own */
function ownStanding({ items, matches_wanted }, own) {
  if (!own)
    return (
      kind === "people" &&
      h("p", { class: "small" }, "Ratings are for players with ", h("a", { href: "/account?new" }, "an account"), ".")
    );
  if (own.bot !== (kind === "bots") || items.some(({ id }) => id === own.id)) return null;
  const { recent = 0, score = 0 } = own.ratings[game] ?? {};
  const lacking = counted(matches_wanted - recent, "more rated match", "more rated matches");
  const words =
    recent < matches_wanted
      ? `You need ${lacking}${own.bot ? "" : " against people"} for a place.`
      : `Your score of ${score} is not among the first ${LONGEST}.`;
  return h("p", { class: "notice" }, words);
}

/** @param {Leaderboard} board */
function rule({ matches_wanted, earlier_weeks }) {
  const when = `in this week and the ${earlier_weeks} before`;
  return kind === "bots"
    ? `A place takes ${matches_wanted} rated matches ${when}. A bot’s score is its rating, from matches against anyone.`
    : `A place takes ${matches_wanted} rated matches against people ${when}. The score is the rating that those against ` +
        "people alone would give, so beating bots does not raise it.";
}

async function refresh() {
  const visitor = signedIn()?.id;
  try {
    /** @type {[Leaderboard, Schemas["Profile"] | null]} */
    const [board, own] = await Promise.all([
      get(`/v1/leaderboards/${game}?kind=${kind}&limit=${LONGEST}`),
      visitor ? get(`/v1/players/${visitor}`).catch(() => null) : null,
    ]);
    patch(root, table(board), ownStanding(board, own));
    patch(byId("rule"), rule(board));
  } catch (error) {
    const again = h("button", { class: "button small", onclick: refresh }, "Try again");
    patch(root, h("p", { class: "notice warn row apart", role: "alert" }, messageOf(error), again));
  }
}

onSession(refresh);
document.addEventListener("visibilitychange", () => document.hidden || refresh());
refresh();
