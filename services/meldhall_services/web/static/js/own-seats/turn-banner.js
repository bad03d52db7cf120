/** On every page: "Your table is ready" or "Your turn", in a banner, in the tab's title and by an alert. */

import { alertForTurn } from "../alerts/turns.js";
import { load, save } from "../browser/storage.js";
import { claimOf } from "../fair/seats.js";
import { Banner } from "../ui/banner.js";
import { announce } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { callInTitle } from "../ui/title.js";
import { duration } from "../ui/words.js";
import { isSeatOnPage, liveTokens, now, onHoldings, places } from "./holdings.js";
import { abandonedSoon, callWords, tableWords, wayTo } from "./turn-words.js";

const banner = new Banner(h("aside", { class: "call", "aria-label": "Your table" }), "called");
let announced = "";

/** @param {Place} place */
const dismissal = ({ table, seat }) => `table:${table.id}:dismissed:${seat}`;

/** A tournament's table comes first, and one of house bots last. @param {Place} place */
function rank({ table }) {
  return table.tournament ? 0 : table.seats.filter(({ bot }) => !bot).length > 1 ? 1 : 2;
}

/** A dismissed call comes back when the table moves on, or is about to be abandoned. @param {Place} place */
function occasion(place) {
  return `${place.seq} ${abandonedSoon(place.abandons_at, now)}`;
}

function draw() {
  const elsewhere = places.filter(({ table, seat }) => !isSeatOnPage(table.id, seat));
  for (const place of elsewhere) alertForTurn(place, callWords(place));
  const wanted = elsewhere
    .filter((place) => callWords(place) && load(dismissal(place)) !== occasion(place))
    .sort((a, b) => rank(a) - rank(b));
  const [first] = wanted;
  const words = first ? callWords(first) : "";
  callInTitle(words);
  linkTournament();
  const call = first ? `${words}: ${tableWords(first.table, first.seat)}` : "";
  if (call && call !== announced) announce(call);
  announced = call;
  banner.show(first && contents(first, wanted.length - 1));
}

/** @param {OwnPlace} place @param {number} more */
function contents(place, more) {
  const { table, abandons_at } = place;
  const dismiss = () => {
    save(dismissal(place), occasion(place));
    draw();
  };
  const details = [
    abandonedSoon(abandons_at, now) && `Abandoned in ${duration((Number(abandons_at) - now) / 1000)}`,
    tableWords(table, place.seat),
    more && `${more} more waiting`,
  ];
  return [
    h(
      "a",
      wayTo(place),
      h(
        "span",
        {},
        h("b", {}, callWords(place)),
        " ",
        h("small", { class: "clip" }, details.filter(Boolean).join(" · ")),
      ),
      icon("next"),
    ),
    !table.tournament && h("button", { "aria-label": "Not now", onclick: dismiss }, icon("close")),
  ];
}

/** Between rounds the masthead leads back to the player's own page. */
function linkTournament() {
  const link = document.getElementById("own-tournament");
  const player = liveTokens()
    .map(claimOf)
    .find(({ kind }) => kind === "player");
  const href = `/tournaments/${player?.stream}/play`;
  link?.toggleAttribute("hidden", !player || location.pathname === href);
  if (player) link?.setAttribute("href", href);
}

onHoldings(draw);
linkTournament();
