/** A player's games, newest first and a page at a time. */

import { seatName } from "../account/names.js";
import { signedIn } from "../account/session.js";
import { get } from "../server/api.js";
import { gameTitle, site } from "../server/site.js";
import { messageOf } from "../ui/dialogs.js";
import { h, patch } from "../ui/dom.js";
import { select } from "../ui/forms.js";
import { ago, ordinal, signed } from "../ui/words.js";

const PAGE = 20;

export class GameList {
  element = h("section", { class: "panel stack games-list" });
  /** @type {TableSummary[]} */
  #items = [];
  /** @type {string | null} */
  #next = null;
  #rules = "";
  #fault = "";
  #asked = 0;
  #loading = false;

  /** @param {string} player an account's id */
  constructor(player) {
    this.player = player;
    this.#fetch();
  }

  async #fetch() {
    const asked = ++this.#asked;
    const query = new URLSearchParams({ limit: `${PAGE}` });
    if (this.#rules) query.set("rules", this.#rules);
    if (this.#next) query.set("before", this.#next);
    [this.#loading, this.#fault] = [true, ""];
    this.draw();
    const page = await get(`/v1/players/${this.player}/games?${query}`).catch((error) => ({ fault: messageOf(error) }));
    if (asked !== this.#asked) return;
    if (page.fault) this.#fault = page.fault;
    else [this.#items, this.#next] = [[...this.#items, ...page.items], page.next];
    this.#loading = false;
    this.draw();
  }

  draw() {
    const onchange = (/** @type {Json} */ event) => {
      [this.#rules, this.#items, this.#next] = [event.target.value, [], null];
      this.#fetch();
    };
    /** @type {[string, string][]} */
    const games = site.games.map(({ name, title }) => [name, title]);
    const filter = select([["", "All games"], ...games], this.#rules, { "aria-label": "Game", onchange });
    const more = { class: "button", "aria-disabled": this.#loading, onclick: () => this.#loading || this.#fetch() };
    const rows = this.#items.map((table) => row(table, this.player));
    patch(
      this.element,
      h("div", { class: "row apart" }, h("h2", {}, "Games"), (rows.length > 0 || this.#rules) && filter),
      rows.length > 0 && h("ul", { class: "plain" }, rows),
      !rows.length &&
        !this.#fault &&
        h("p", { class: "muted", role: "status" }, this.#loading ? "Loading…" : this.#emptyWords()),
      this.#fault && h("p", { class: "notice warn", role: "alert" }, this.#fault),
      (this.#next || this.#fault) && h("button", more, this.#fault ? "Try again" : "Show more"),
    );
  }

  #emptyWords() {
    const none = this.#rules ? `No games of ${gameTitle(this.#rules)} yet.` : "No games yet.";
    const own = signedIn()?.id === this.player;
    return `${none} ${own ? "Those that you play while signed in are kept here, unless they are unlisted." : "Unlisted ones are never shown."}`;
  }
}

/** @param {TableSummary} table @param {string} player */
function row(table, player) {
  const { id, rules, status, seats, rated, ending, ended_at, opened_at } = table;
  const seat = seats.findIndex(({ account }) => account === player);
  const [words, tone] = outcome(table, seat);
  const own = signedIn()?.id === player;
  const [part, verb] = status === "ended" ? ["/replay", "Replay"] : own ? ["", "Play"] : ["/watch", "Watch"];
  const facts = [gameTitle(rules), rated && "Rated", ending?.label, ago(ended_at ?? opened_at)].filter(Boolean);
  const others = seats.flatMap((_, each) => (each === seat ? [] : seatName(seats, each, { house: true })));
  return h(
    "li",
    { key: id },
    h(
      "div",
      {},
      h("p", { class: "muted small" }, h("span", { class: ["badge", tone] }, words), " ", facts.join(" · ")),
      h(
        "div",
        { class: "rivals" },
        h("span", { class: "muted", "aria-label": "against" }, "v"),
        h("div", {}, others.length ? others : "The house"),
      ),
    ),
    h("a", { class: "button small", href: `/tables/${id}${part}` }, verb),
  );
}

/** @param {TableSummary} table @param {number} seat @returns {[words: string, tone?: string]} */
function outcome({ status, seats, ending }, seat) {
  if (status !== "ended") return ["In play", "warn"];
  if (!ending?.places || seat < 0) return ["No result"];
  if (seats.length === 1) return [signed(ending.totals[seat]), ending.totals[seat] > 0 ? "good" : ""];
  const place = ending.places[seat];
  const shared = ending.places.filter((each) => each === place).length > 1;
  if (seats.length > 2) return [ordinal(place), place === 1 ? "good" : ""];
  return shared ? ["Drew"] : place === 1 ? ["Won", "good"] : ["Lost"];
}
