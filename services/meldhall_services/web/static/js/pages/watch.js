/** The games that are being played, and a search of those that have finished. */

import { TableList } from "../lobby/table-list.js";
import { byId } from "../ui/dom.js";
import { emptyState, nextStep } from "../ui/empty.js";

const size = 6;

function noneLive() {
  return emptyState("Nobody is playing at the moment", "Each game is listed here from its first deal.");
}

/** @returns {Child} */
function noneEnded() {
  if (Object.keys(ended.filters).length) {
    return emptyState("No finished game matches", "A name must be given in full, as it stood at the table.");
  }
  const words = "Finished games are kept here, to replay move by move. You can also replay one from a file.";
  return emptyState("No game has finished yet", words, nextStep("Open a file", "/replay"));
}

new TableList("live", { size, grows: true, empty: noneLive });
const ended = new TableList("ended", { size, grows: true, empty: noneEnded });

const search = /** @type {HTMLFormElement} */ (byId("search"));
search.onchange = search.onsubmit = (/** @type {Event} */ event) => {
  event.preventDefault();
  const given = [...new FormData(search)].map(([name, value]) => [name, String(value).trim()]);
  ended.filters = Object.fromEntries(given.filter(([, value]) => value));
  ended.fill(size);
};
