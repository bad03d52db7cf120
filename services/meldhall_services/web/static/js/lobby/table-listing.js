/** A table in a list. */

import { seatName } from "../account/names.js";
import { now, places } from "../own-seats/holdings.js";
import { abandonedSoon, callWords, wayTo } from "../own-seats/turn-words.js";
import { gameTitle } from "../server/site.js";
import { h } from "../ui/dom.js";
import { ago, counted, duration, figure, listed } from "../ui/words.js";

const MOST_NAMES = 4;

/** @param {TableSummary} table @param {OwnPlace} [own] this browser's seat there */
export function listing(table, own = places.find((place) => place.table.id === table.id)) {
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
