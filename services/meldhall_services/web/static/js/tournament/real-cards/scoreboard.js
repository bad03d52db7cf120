/** A match that is not online, for a stream: its totals and its last few hands. */

import { h } from "../../ui/dom.js";
import { figure } from "../../ui/words.js";
import { read, redrawIn } from "../tournament.js";
import { namedLine } from "./figures.js";
import { runningScore } from "./running-score.js";
import { cardBadge, cardOf, recorded, SOURCES, totalsSoFar } from "./words.js";

const LAST_HANDS = 5;

/** The match as this page has seen it, oldest first. @type {{at: number, fixture: Fixture}[]} */
let sightings = [];

/** The score is public at once, so a delay only keeps it in step with the picture. @param {Fixture} fixture @param {number} ms */
function delayed({ round, number }, ms) {
  const now = performance.now();
  /** @type {Fixture | undefined} */
  const latest = read(`/rounds/${round}/tables/${number}`);
  sightings = sightings.filter(({ fixture }) => fixture.round === round);
  if (latest && latest !== sightings.at(-1)?.fixture) sightings.push({ at: now, fixture: latest });
  while (sightings.length > 1 && sightings[1].at + ms <= now) sightings.shift();
  const coming = sightings.find(({ at }) => at + ms > now);
  if (coming) redrawIn(coming.at + ms - now);
  return sightings[0] === coming ? undefined : sightings[0]?.fixture;
}

/** For use while drawing. @param {Fixture} followed @param {number} delay in seconds @param {() => void} onEnd */
export function scoreboard(followed, delay, onEnd) {
  const fixture = delayed(followed, delay * 1000);
  const card = fixture && cardOf(fixture);
  if (fixture?.finished) onEnd();
  const totals = card && (fixture.finished ? recorded(fixture).totals : totalsSoFar(card));
  const lines = (fixture ?? followed).seats.map(({ name, absent }, seat) =>
    namedLine(name, totals && h("b", {}, absent ? "No-show" : figure(totals[seat]))),
  );
  const final =
    fixture?.source && h("p", { class: "muted" }, `Final · ${fixture.ending?.label || SOURCES[fixture.source]}`);
  return h(
    "section",
    { class: "plate scoreboard", "aria-label": "Score" },
    lines,
    card && (final || h("p", {}, cardBadge(card))),
    card?.status === "scoring" && runningScore(followed, card, { last: LAST_HANDS }),
  );
}
