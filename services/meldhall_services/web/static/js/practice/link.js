/** The way from a replay to trying its hand again. */

import { h } from "../ui/dom.js";

/**
 * Only at a decision of a hand that has been scored.
 * @param {View} view @param {string} replay the address of this position, which the way back is made from
 */
export function tryAgainLink({ exposed, to_move, seats }, replay) {
  if (!exposed || to_move === null) return null;
  const [href, title] = [replay.replace("/replay?", "/practice?"), `Play this hand out as ${seats[to_move].name}`];
  return h("a", { class: "button worded", href, title, "aria-label": "Try again from here" }, "Try again");
}
