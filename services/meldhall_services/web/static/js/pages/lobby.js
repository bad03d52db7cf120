/** The lobby: starting a game, going back to one, and a few to watch. */

import { TableList } from "../lobby/table-list.js";
import { listing } from "../lobby/table-listing.js";
import { onHoldings, places } from "../own-seats/holdings.js";
import { callWords } from "../own-seats/turn-words.js";
import { site } from "../server/site.js";
import { openNewTable } from "../table/new-table.js";
import { byId, h, patch } from "../ui/dom.js";

/** The seats that this browser holds and that are still in play, first those at which its player is wanted. */
function showOwnTables() {
  const sorted = [...places].sort((a, b) => Number(!callWords(a)) - Number(!callWords(b)));
  const listings = sorted.map((place) => listing(place.table, place));
  byId("yours").hidden = !listings.length;
  patch(byId("yours"), h("h2", {}, "Your games"), h("div", { class: "columns" }, listings));
}

for (const button of document.querySelectorAll("button")) {
  const game = site.games.find(({ name }) => name === button.dataset.game);
  if (game) button.onclick = () => openNewTable(game, button.dataset.against ?? "");
}

onHoldings(showOwnTables);
new TableList("live", { size: 3 });
