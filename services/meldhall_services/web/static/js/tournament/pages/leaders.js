/** The standings overlay: live, or as far as the tables' broadcasts at the same delay have got. */

import { delayInAddress } from "../../table/broadcast.js";
import { byId, h } from "../../ui/dom.js";
import { leaderboard } from "../leaderboard.js";
import { read, show, view } from "../tournament.js";
import { progressWords } from "../wording.js";

const LOOK_MS = 2_000;

const delay = delayInAddress();
const limit = byId("event").dataset.rows;

/** @returns {{view: Overview, standings?: Crosstable} | undefined} */
function onAir() {
  if (delay === null) return { view, standings: read(`/standings?limit=${limit}`) };
  return read(`/broadcast?delay=${delay}&limit=${limit}`, { every: LOOK_MS });
}

function draw() {
  const shown = onAir();
  if (!shown?.standings) return null;
  const title = [h("h1", { class: "clip" }, view.plan.name), h("p", { class: "muted" }, progressWords(shown.view))];
  return h("section", { class: "plate" }, title, leaderboard(shown.standings.rows, undefined, shown.view.round));
}

show(draw, { poll: true });
