/** What the channel offers while no game is on. */

import { get } from "../server/api.js";
import { gameTitle } from "../server/site.js";
import { h, patch } from "../ui/dom.js";
import { emptyState, nextStep } from "../ui/empty.js";

/**
 * Says so in `root`, and then adds the latest finished game to replay. Returns a function that calls that off.
 * @param {HTMLElement} root
 */
export function showEmpty(root) {
  let stopped = false;
  const words = () =>
    emptyState("No game is on", "The next one will appear here by itself.", nextStep("Play a game", "/#games"));
  patch(root, words());
  latestFinished().then((table) => {
    if (stopped || !table) return;
    const link = h("a", { href: `/tables/${table.id}/replay` }, table.seats.map(({ name }) => name).join(", "));
    patch(root, words(), h("p", {}, `Meanwhile, replay a game of ${gameTitle(table.rules)}: `, link));
  });
  return () => {
    stopped = true;
  };
}

/** One of people if there is any. @returns {Promise<Schemas["TableSummary"] | undefined>} */
async function latestFinished() {
  for (const playedBy of ["people", "bots"]) {
    const found = await get(`/v1/tables?status=ended&played_by=${playedBy}&limit=1`).catch(() => null);
    if (found?.items.length) return found.items[0];
  }
  return undefined;
}
