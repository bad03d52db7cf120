/** A match that is not open online as people read it: its score, its state, who has come, and the deadline. */

import { counted, duration, figure, listed, ordinal } from "../../ui/words.js";
import { badge } from "../layout.js";
import { redrawIn, serverNow, view } from "../tournament.js";
import { DEADLINE_RULES } from "../wording.js";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

/** @type {Record<NonNullable<Fixture["source"]>, string>} */
export const SOURCES = { online: "Refereed", record: "Refereed from a record", reported: "Reported" };

/** Whether the tournament has matches that wait for their players, or are played with real cards. */
export function hasScorecards() {
  return view.plan.play !== "online" || view.plan.deadline !== null;
}

/** Null before the round starts, and once the table is open online. @param {Fixture} fixture */
export function cardOf({ online, scorecard }) {
  return online ? null : scorecard;
}

/** @param {Fixture} fixture @param {number} player */
export function nameAt({ seats }, player) {
  return seats.find((side) => side.player === player)?.name ?? "";
}

/** As "Ann 104, Bo 61". @param {Fixture} fixture @param {number[]} figures by seat @param {number[]} [absent] */
export function scoreline({ seats }, figures, absent = []) {
  return seats
    .map(({ player, name }, seat) => `${name} ${absent.includes(player) ? "absent" : figure(figures[seat])}`)
    .join(", ");
}

/** Of a finished match. @param {Fixture} fixture */
export function recorded({ seats }) {
  const absent = seats.filter((side) => side.absent).map(({ player }) => player);
  return { totals: seats.map(({ total }) => total ?? 0), absent };
}

/** The totals, and the places too: two reports may differ only in those. @param {Fixture} fixture @param {ScoreReport} report */
export function claimWords(fixture, { totals, places, absent, record }) {
  const ranked = fixture.seats
    .map(({ name }, seat) => ({ name, place: places[seat] }))
    .sort((a, b) => a.place - b.place);
  const pair = places[0] === places[1] ? "Level" : `${ranked[0].name} wins`;
  const order = ranked.length > 2 ? ranked.map(({ name, place }) => `${ordinal(place)} ${name}`).join(", ") : pair;
  return `${scoreline(fixture, totals, absent)}. ${order}.${record ? " A game record bears it out." : ""}`;
}

/** @param {Fixture} fixture @param {Scorecard} card */
export function disputersWords(fixture, { disputers }) {
  return disputers.length > 0 && `Disputed by ${listed(disputers.map((player) => nameAt(fixture, player)))}.`;
}

/** Of a match with no result. @param {Scorecard} card */
export function cardBadge({ status, hands, opens_online }) {
  if (status === "disputed") return badge("Disputed", "bad");
  if (status === "reported") return badge("To be confirmed", "warn");
  if (status === "scoring") return badge(`After ${counted(hands.length, "hand")}`, "good");
  return badge(opens_online || view.plan.deadline ? "Not begun" : "No score yet");
}

/** A report's totals, or else the running score; null if there is neither, or they are disputed. @param {Scorecard} card */
export function totalsSoFar({ status, reports, totals }) {
  return status === "reported" ? reports[0].totals : status === "scoring" ? totals : null;
}

/** As "Thu 7 Jan, 19:30", in this device's time zone. @param {number} at */
export function moment(at) {
  const parts = /** @type {const} */ ({ weekday: "short", day: "numeric", month: "short" });
  return new Date(at).toLocaleString("en-GB", { ...parts, hour: "2-digit", minute: "2-digit" });
}

/** @param {Presence} presence @param {number} [now] by the server's clock */
export function isHere({ visits }, now = serverNow()) {
  return now < (visits.at(-1)?.until ?? 0);
}

/** Whether arriving means anything at this match any more. @param {Scorecard} card */
export function awaitsPlayers({ status, opens_online }) {
  return status === "waiting" && (opens_online || view.plan.deadline !== null);
}

/** For use while drawing, since an arrival runs out with nothing in the feed. @param {Presence} presence */
export function presenceWords(presence) {
  const last = presence.visits.at(-1);
  if (presence.forfeited) return "Has forfeited";
  if (!last) return "Has not come";
  if (!isHere(presence)) return `Came on ${moment(last.since)}`;
  redrawIn(last.until - serverNow());
  return `Here since ${moment(last.since)}`;
}

/** For use while drawing: the deadline of the round in play, and with `rule` what happens then. */
export function deadlineWords(rule = true) {
  const { deadline, plan, round } = view;
  if (!deadline || !plan.deadline) return null;
  const left = deadline - serverNow();
  if (left <= 0)
    return `The deadline passed on ${moment(deadline)}. A match with no result can still be finished, unless the director decides it.`;
  redrawIn(Math.min(left, MINUTE));
  const then = rule ? ` ${DEADLINE_RULES[plan.deadline.rule].meaning}` : "";
  return `Round ${round} is to be played by ${moment(deadline)}, in ${spanWords(left)}.${then}`;
}

/** @param {number} ms */
function spanWords(ms) {
  if (ms >= 2 * DAY) return counted(Math.round(ms / DAY), "day");
  if (ms >= 2 * HOUR) return counted(Math.floor(ms / HOUR), "hour");
  return ms < MINUTE ? "under a minute" : duration(ms / 1000);
}
