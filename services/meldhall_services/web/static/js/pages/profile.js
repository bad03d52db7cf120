/** A player's profile: ratings, head-to-head records, games and signing keys. */

import { onSession, signedIn } from "../account/session.js";
import { readAccount } from "../account/signing-in.js";
import { profileActions } from "../players/actions.js";
import { GameList } from "../players/games.js";
import { ratingChart } from "../players/rating-chart.js";
import { leaderboardPath, ratedName, resultWords } from "../players/words.js";
import { get } from "../server/api.js";
import { gameTitle } from "../server/site.js";
import { messageOf } from "../ui/dialogs.js";
import { byId, h, patch } from "../ui/dom.js";
import { panel } from "../ui/panels.js";
import { setTitle } from "../ui/title.js";
import { counted, day } from "../ui/words.js";

/** @typedef {Schemas["Profile"]} Profile */
/** What there is between the player and a visitor who is signed in. @typedef {{blocked: boolean, record: Schemas["HeadToHead"]}} Between */

const root = byId("profile");
const player = root.dataset.player ?? "";
const games = new GameList(player);
let asked = 0;

/** @param {Profile} profile @param {Between | null} between */
function heading(profile, between) {
  const { handle, bot, closed, suspended, created_at, erased_games } = profile;
  const about = `${bot ? "A bot’s account" : "An account"} since ${day(created_at)}`;
  return [
    h(
      "div",
      { class: "row apart", key: "heading" },
      h(
        "div",
        { class: "identity" },
        h("h1", { class: "handle" }, handle),
        h("p", { class: "muted small" }, bot && [h("span", { class: "badge" }, "Bot"), " "], about),
      ),
      h("div", { class: "row" }, profileActions(profile, Boolean(between?.blocked), refresh)),
    ),
    closed && h("p", { class: "notice" }, "This account has been closed. Its games remain."),
    suspended && !closed && h("p", { class: "notice warn" }, "The operator has suspended this account."),
    erased_games > 0 &&
      h(
        "p",
        { class: "notice" },
        `The operator has erased ${counted(erased_games, "game")} of this player’s. The ratings are not changed by that.`,
      ),
    between?.blocked && h("p", { class: "notice" }, "You have blocked this player."),
  ];
}

/** @param {Profile} profile */
function ratings({ ratings, history, bot }) {
  const played = Object.entries(ratings).sort(([, a], [, b]) => b.games - a.games);
  if (!played.length) {
    const own = signedIn()?.id === player;
    return panel(
      "No rating yet",
      h("p", { class: "muted" }, `${own ? "You get" : "A player gets"} one for each game with the first rated match.`),
      own && h("div", { class: "row" }, h("a", { class: "button primary", href: "/" }, "Find a game")),
    );
  }
  const cards = played.map(([rules, rating]) =>
    h(
      "section",
      { class: "panel stack rating", key: rules },
      h(
        "div",
        { class: "row apart" },
        h("h2", {}, gameTitle(rules)),
        h("a", { class: "small", href: leaderboardPath(rules, bot) }, "Leaderboard"),
      ),
      h(
        "p",
        { class: "row" },
        h("b", { class: "figure" }, rating.rating),
        h("span", { class: "muted small", title: "How far off the rating may well be" }, `± ${rating.deviation}`),
        rating.provisional && h("span", { class: "badge warn", title: "It rests on few matches" }, "Provisional"),
      ),
      h("p", { class: "small" }, `${counted(rating.games, "rated match", "rated matches")}: ${resultWords(rating)}`),
      ratingChart(history[rules] ?? []),
    ),
  );
  return h("div", { class: "ratings", key: "ratings" }, cards);
}

/** @param {Profile} profile @param {Between | null} between */
function headToHead({ handle, opponents }, between) {
  if (!opponents.length) return null;
  const number = (/** @type {Child} */ value) => h("td", { class: "number" }, value);
  const rows = opponents.map((each) =>
    h("tr", {}, h("th", { scope: "row" }, ratedName(each)), [each.wins, each.draws, each.losses].map(number)),
  );
  const columns = ["Won", "Drawn", "Lost"].map((name) => h("th", { class: "number" }, name));
  const yours = between?.record;
  return panel(
    "Head to head",
    yours &&
      h(
        "p",
        { class: "notice" },
        yours.games
          ? [h("b", {}, `You against ${handle}: `), resultWords(yours)]
          : "You two have played no rated match.",
      ),
    h(
      "table",
      { class: "ranking" },
      h("thead", {}, h("tr", {}, h("th", { class: "wide" }, "Most played"), columns)),
      h("tbody", {}, rows),
    ),
  );
}

/** @param {Profile} profile */
function signingKeys({ keys }) {
  const items = keys.map(({ key, since }) => h("li", {}, h("code", {}, key), ` since ${day(since)}`));
  return h(
    "details",
    { class: "muted small" },
    h("summary", {}, "Signing keys"),
    h(
      "p",
      {},
      keys.length
        ? "The player’s moves are signed with these, the newest first. A game’s audit shows which key signed what."
        : "None: the account has been used only where browsers cannot sign.",
    ),
    h("ul", { class: "plain stack" }, items.reverse()),
  );
}

/** @returns {Promise<Between | null>} */
async function readBetween() {
  const visitor = signedIn()?.id;
  if (!visitor || visitor === player) return null;
  const [{ blocked }, record] = await Promise.all([readAccount(), get(`/v1/players/${visitor}/against/${player}`)]);
  return { blocked: blocked.some(({ id }) => id === player), record };
}

async function refresh() {
  const turn = ++asked;
  try {
    /** @type {[Profile, Between | null]} */
    const [profile, between] = await Promise.all([get(`/v1/players/${player}`), readBetween().catch(() => null)]);
    if (turn !== asked) return;
    setTitle(`${profile.handle}, Rummy ${profile.bot ? "bot" : "player"} · Meldhall`, "");
    patch(root, heading(profile, between), ratings(profile), headToHead(profile, between));
    patch(byId("keys"), signingKeys(profile));
    if (!games.element.isConnected) root.after(games.element);
    games.draw();
  } catch (error) {
    const again = h("button", { class: "button small", onclick: refresh }, "Try again");
    patch(root, h("p", { class: "notice warn row apart", role: "alert" }, messageOf(error), again));
  }
}

onSession(refresh);
refresh();
