/** The lobby's list of tournaments: those under way, then the latest to have closed. */

import { load } from "../../browser/storage.js";
import { get } from "../../server/api.js";
import { gameTitle } from "../../server/site.js";
import { byId, h, patch } from "../../ui/dom.js";
import { ago, counted } from "../../ui/words.js";
import { ownToken } from "../player-storage.js";
import { FORMATS, progressWords, winnerWords } from "../wording.js";

const REFRESH_MS = 5_000;
const FIRST = 3;
const MORE = 12;

/** @type {Schemas["TournamentSummaryPage"][]} */
let lists = [];

/** @param {TournamentSummary} tournament */
function listing(tournament) {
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

/** The first of each kind again, or with `more` those that follow. After a failure the list stays as it was. */
async function fill(more = false) {
  const asked = ["live", "ended"].map(async (status, index) => {
    if (!more) return get(`/v1/tournaments?status=${status}&limit=${FIRST}`);
    const { items, next } = lists[index];
    const page = next ? await get(`/v1/tournaments?status=${status}&limit=${MORE}&before=${next}`) : { items: [] };
    return { items: [...items, ...page.items], next: page.next ?? null };
  });
  lists = await Promise.all(asked).catch(() => lists);
  const items = lists.flatMap((list) => list.items);
  const button = h("button", { class: "button", onclick: () => fill(true) }, "More tournaments");
  patch(
    byId("tournaments"),
    items.length ? h("div", { class: "columns" }, items.map(listing)) : h("p", { class: "muted" }, "None so far."),
    lists.some((list) => list.next) && h("div", { class: "row" }, button),
  );
}

setInterval(() => document.hidden || lists.some(({ items }) => items.length > FIRST) || fill(), REFRESH_MS);
fill();
