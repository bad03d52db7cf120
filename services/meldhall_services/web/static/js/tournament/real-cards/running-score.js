/** The running score as a table: a line for each hand, and the totals. */

import { h } from "../../ui/dom.js";
import { figure } from "../../ui/words.js";

/**
 * @param {Fixture} fixture @param {Scorecard} card
 * @param {{last?: number, label?: (hand: number) => Child}} [manner] `last` is how many hands to show
 */
export function runningScore({ seats }, { hands, totals }, { last = Infinity, label = (hand) => hand } = {}) {
  /** @param {Child} head @param {number[]} figures */
  const line = (head, figures) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, head),
      figures.map((value) => h("td", { class: !value && "muted" }, figure(value))),
    );
  const names = seats.map(({ name }) => h("th", { scope: "col", class: "clip" }, name));
  return h(
    "table",
    { class: ["running", seats.length > 3 && "many"], "aria-label": "Running score" },
    h("thead", {}, h("tr", {}, h("th", { scope: "col" }, "Hand"), names)),
    h("tbody", {}, hands.map((points, index) => line(label(index + 1), points)).slice(-last)),
    h("tfoot", {}, line("Total", totals)),
  );
}
