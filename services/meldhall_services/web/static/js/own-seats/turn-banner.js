/** On every page: "Your table is ready" or "Your turn", in a banner and in the tab's title. */

import { load, save } from "../browser/storage.js";
import { claimOf } from "../fair/seats.js";
import { gameTitle } from "../server/site.js";
import { announce } from "../ui/dialogs.js";
import { h, patch } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { callInTitle } from "../ui/title.js";
import { duration, listed } from "../ui/words.js";
import { attended, liveTokens, now, onHoldings, places } from "./holdings.js";
import { abandonedSoon, callWords, wayTo } from "./turn-words.js";

const banner = h("aside", { class: "call", "aria-label": "Your table" });
const dialogs = new MutationObserver(mount);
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
  const wanted = places
    .filter(({ table, seat }) => table.id !== attended?.table || seat !== attended.seat)
    .filter((place) => callWords(place) && load(dismissal(place)) !== occasion(place))
    .sort((a, b) => rank(a) - rank(b));
  const [first] = wanted;
  const words = first ? callWords(first) : "";
  callInTitle(words);
  document.documentElement.classList.toggle("called", Boolean(first));
  linkTournament();
  const call = first ? `${words}: ${about(first)}` : "";
  if (call && call !== announced) announce(call);
  announced = call;
  if (!first) {
    dialogs.disconnect();
    return banner.remove();
  }
  patch(banner, contents(first, wanted.length - 1));
  mount();
  dialogs.observe(document.body, { childList: true, subtree: true, attributeFilter: ["open"] });
}

/** All that is outside an open dialog is out of reach, so the banner goes inside. */
function mount() {
  const dialog = [...document.querySelectorAll("dialog[open]")].at(-1);
  if (banner.parentNode === (dialog ?? document.body)) return;
  if (dialog) dialog.append(banner);
  else document.body.prepend(banner);
}

/** @param {Place} place */
function about({ table, seat }) {
  const others = listed(table.seats.filter((_, each) => each !== seat).map(({ name }) => name));
  return gameTitle(table.rules) + (others && ` with ${others}`);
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
    about(place),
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
