/** The standings overlay. */

import { byId, h } from "../../kit/dom.js";
import { leaderboard } from "../leaderboard.js";
import { read, show, view } from "../tournament.js";
import { progressWords } from "../wording.js";

function draw() {
  /** @type {Crosstable | undefined} */
  const table = read(`/standings?limit=${byId("event").dataset.rows}`);
  const title = [h("h1", { class: "clip" }, view.plan.name), h("p", { class: "muted" }, progressWords(view))];
  return table && h("section", { class: "plate" }, title, leaderboard(table.rows));
}

show(draw, { poll: true });
