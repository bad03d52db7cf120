/** The lobby: starting a game, and finding one to watch or replay. */

import { seatName } from "../account/names.js";
import { now, onHoldings, places } from "../own-seats/holdings.js";
import { abandonedSoon, callWords, wayTo } from "../own-seats/turn-words.js";
import { get } from "../server/api.js";
import { gameTitle, site } from "../server/site.js";
import { openNewTable } from "../table/new-table.js";
import { messageOf } from "../ui/dialogs.js";
import { byId, h, patch } from "../ui/dom.js";
import { ago, counted, duration, figure, listed } from "../ui/words.js";

const REFRESH_MS = 5_000;
const PAGE = 6;
const LARGEST_PAGE = 100;
const MOST_NAMES = 4;

/** A list of tables that can be lengthened. Those of people come before those of house bots alone. */
class TableList {
  /** @type {TableSummary[]} */
  items = [];
  wanted = PAGE;
  asked = 0;

  /** @param {"live" | "ended"} status @param {string} empty */
  constructor(status, empty) {
    this.status = status;
    this.empty = empty;
    /** @type {Record<string, string>} */
    this.filters = {};
  }

  /** Reads the list afresh, with one table more than it shows, to know whether there are more. */
  async fill(wanted = this.wanted) {
    this.wanted = wanted;
    const asked = ++this.asked;
    try {
      const people = await this.find("people", wanted + 1);
      const bots = await this.find("bots", wanted + 1 - people.length);
      if (asked !== this.asked) return;
      this.items = [...people, ...bots];
      this.draw();
    } catch (error) {
      patch(byId(this.status), h("p", { class: "notice warn" }, messageOf(error)));
    }
  }

  /** @param {string} played_by @param {number} most */
  async find(played_by, most) {
    const query = new URLSearchParams({ status: this.status, played_by, ...this.filters });
    /** @type {TableSummary[]} */
    const found = [];
    while (found.length < most) {
      query.set("limit", `${Math.min(most - found.length, LARGEST_PAGE)}`);
      const page = await get(`/v1/tables?${query}`);
      found.push(...page.items);
      if (!page.next) break;
      query.set("before", page.next);
    }
    return found;
  }

  draw() {
    const empty = Object.keys(this.filters).length ? "No finished game matches." : this.empty;
    const more = h("button", { class: "button", onclick: () => this.fill(this.wanted + PAGE) }, "Show more");
    patch(
      byId(this.status),
      this.items.length
        ? h(
            "div",
            { class: "columns" },
            this.items.slice(0, this.wanted).map((table) => listing(table)),
          )
        : h("p", { class: "muted" }, empty),
      this.items.length > this.wanted && h("div", { class: "row" }, more),
    );
  }
}

/** @param {TableSummary} table @param {OwnPlace} [own] this browser's seat there */
function listing(table, own = places.find((place) => place.table.id === table.id)) {
  const { id, rules, status, seats, hands, ending, ended_at } = table;
  const { totals, places: ranks } = ending ?? { totals: table.totals, places: null };
  const ended = status === "ended";
  const [part, verb] = ended ? ["/replay", "Replay"] : own ? ["", "Back to your seat"] : ["/watch", "Watch"];
  const call = own && !ended && callWords(own);
  const way = own && !ended ? wayTo(own) : { key: id, href: `/tables/${id}${part}` };
  const progress = status === "seating" ? "Taking seats" : ended ? counted(hands, "hand") : `Hand ${hands + 1}`;
  const order = seats.map((_, seat) => seat).sort((a, b) => (ranks ? ranks[a] - ranks[b] : 0));
  const shown = order.length > MOST_NAMES ? order.slice(0, MOST_NAMES - 1) : order;
  return h(
    "a",
    { class: "listing panel", ...way },
    h(
      "div",
      { class: "row apart" },
      h("h3", {}, gameTitle(rules)),
      h("span", { class: ["badge", call ? "warn" : !ended && "good"] }, call || verb),
    ),
    shown.map((seat) =>
      h(
        "div",
        { class: ["row apart", ending?.winners.includes(seat) && "won"] },
        seatName(seats, seat, { link: false }),
        h("span", {}, figure(totals[seat])),
      ),
    ),
    shown.length < order.length && h("div", { class: "muted" }, `and ${order.length - shown.length} more`),
    h(
      "div",
      { class: "muted small" },
      ending?.label && [h("span", { class: "badge warn", title: ending.detail }, ending.label), " "],
      table.rated && "Rated · ",
      progress,
      own && !ended && waitWords(own),
      ended_at && ` · ${ago(ended_at)}`,
    ),
  );
}

/** Whom one of this browser's tables is waiting for, and for how much longer. @param {Place} place */
function waitWords({ table, seat, awaited, paused, abandons_at }) {
  const others = awaited.filter((each) => each !== seat).map((each) => table.seats[each].name);
  return [
    paused ? " · Paused" : others.length > 0 && ` · Waiting for ${listed(others)}`,
    abandonedSoon(abandons_at, now) && ` · Abandoned in ${duration((Number(abandons_at) - now) / 1000)}`,
  ];
}

/** The seats that this browser holds and that are still in play, first those at which its player is wanted. */
function showOwnTables() {
  const sorted = [...places].sort((a, b) => Number(!callWords(a)) - Number(!callWords(b)));
  const listings = sorted.map((place) => listing(place.table, place));
  byId("yours").hidden = !listings.length;
  patch(byId("yours"), h("h2", {}, "Your games"), h("div", { class: "columns" }, listings));
  if (live.items.length) live.draw();
}

const live = new TableList("live", "Nobody is playing at the moment.");
const ended = new TableList("ended", "Finished games are kept here, to replay and to audit.");

function refresh() {
  for (const list of [live, ended]) if (!document.hidden) list.fill();
}

for (const button of document.querySelectorAll("button")) {
  const game = site.games.find(({ name }) => name === button.dataset.game);
  if (game) button.onclick = () => openNewTable(game, button.dataset.against ?? "");
}

const search = /** @type {HTMLFormElement} */ (byId("search"));
search.onchange = search.onsubmit = (/** @type {Event} */ event) => {
  event.preventDefault();
  const given = [...new FormData(search)].map(([name, value]) => [name, String(value).trim()]);
  ended.filters = Object.fromEntries(given.filter(([, value]) => value));
  ended.fill(PAGE);
};

onHoldings(showOwnTables);
document.addEventListener("visibilitychange", refresh);
setInterval(refresh, REFRESH_MS);
refresh();
