/** The overlay that follows a table's number, or a player, from round to round. */

import { delayInAddress } from "../../table/broadcast.js";
import { mountOverlay } from "../../table/overlay.js";
import { byId, h } from "../../ui/dom.js";
import { liveTables } from "../panes/pairings.js";
import { scoreboard } from "../real-cards/scoreboard.js";
import { read, redrawIn, show, view } from "../tournament.js";
import { matchName, progressWords } from "../wording.js";

const RESULT_MS = 8_000;

/** The table on show. It stays until its result has been seen, however far a broadcast is behind. */
let shown = { fixture: /** @type {Fixture | null} */ (null), stop() {}, leavesAt: 0 };

/** @param {Fixture} fixture */
function moveTo(fixture) {
  const table = /** @type {string} */ (fixture.table);
  const same = table === shown.fixture?.table;
  if (same && fixture.online === shown.fixture?.online) return;
  if (!same && performance.now() < shown.leavesAt)
    return redrawIn(Math.min(RESULT_MS, shown.leavesAt - performance.now()));
  if (!fixture.finished && (liveTables().get(table)?.stage ?? "opening") === "opening") return;
  shown.stop();
  const stop = fixture.online ? mountOverlay(byId("overlay"), table, delayInAddress(), onEnd) : () => {};
  shown = { fixture, leavesAt: Infinity, stop };
}

function onEnd() {
  shown.leavesAt = Math.min(shown.leavesAt, performance.now() + RESULT_MS);
}

/** Only the round itself says whether it is past the cut. @param {Fixture} fixture @returns {Format} */
function formatOf({ round }) {
  return (view.plan.cut && read(`/rounds/${round}`, { enough: () => true })?.format) || view.plan.format;
}

function draw() {
  /** @type {Fixture | undefined} */
  const latest = read(`/follow?${byId("event").dataset.query}`)?.table;
  if (latest) moveTo(latest);
  const { fixture } = shown;
  const where = fixture ? matchName(fixture, formatOf(fixture), view) : progressWords(view);
  return [
    h("p", { class: "plate" }, h("b", { class: "clip" }, view.plan.name), " ", h("span", {}, where)),
    fixture && !fixture.online && scoreboard(fixture, delayInAddress() ?? 0, onEnd),
  ];
}

show(draw, { poll: true });
