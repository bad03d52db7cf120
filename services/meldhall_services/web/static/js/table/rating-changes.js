/** What a rated match did to its players' ratings, which is known a second or two after its end. */

import { get } from "../server/api.js";
import { h } from "../ui/dom.js";
import { signed } from "../ui/words.js";

const FIRST_WAIT_MS = 400;
const LONGEST_WAIT_MS = 30_000;

export class RatingChanges {
  /** @type {Schemas["RatingChanges"]} */
  #known = { status: "pending", seats: [] };

  /** @param {string} table @param {() => void} onChange */
  constructor(table, onChange) {
    this.table = table;
    this.onChange = onChange;
    this.#look(FIRST_WAIT_MS);
  }

  /** @param {View} view */
  draw({ seats, seat: own }) {
    const { status, seats: changes } = this.#known;
    if (status === "unrated") return null;
    const rows = changes.map(({ before, after, provisional }, seat) =>
      h(
        "li",
        {},
        h("span", { class: "clip" }, seat === own ? "Your rating" : seats[seat].name),
        h("span", {}, `${before} → `, h("b", {}, after, provisional && "?")),
        h("span", { class: ["badge", after > before && "good", after < before && "bad"] }, signed(after - before)),
      ),
    );
    const note = {
      pending: "Working out the new ratings…",
      struck: "The operator has struck this match from the ratings.",
      rated: changes.some(({ provisional }) => provisional) && "A rating with ? is provisional, and still moves fast.",
    }[status];
    return h(
      "section",
      { class: "rating-changes", key: "ratings", "aria-label": "Ratings" },
      h("ul", { class: "plain" }, rows),
      note && h("p", { class: "muted small" }, note),
    );
  }

  /** @param {number} wait before the next look */
  async #look(wait) {
    this.#known = await get(`/v1/tables/${this.table}/ratings`).catch(() => this.#known);
    if (this.#known.status !== "pending") return this.onChange();
    setTimeout(() => this.#look(Math.min(wait * 1.4, LONGEST_WAIT_MS)), wait);
  }
}
