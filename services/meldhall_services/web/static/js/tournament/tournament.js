/** The tournament of this page's address: its view, and whatever else the page reads, kept fresh as the feed moves. */

import { get, Problem, post } from "../server/api.js";
import { follow } from "../server/feed.js";
import { messageOf } from "../ui/dialogs.js";
import { byId, h, patch } from "../ui/dom.js";
import { renameInTitle } from "../ui/title.js";

const POLL_MS = 2_000;
const LEAST_GAP_MS = 1_000;
const GAP_MS_A_PLAYER = 10; // a full hall asks less often, since each result makes every page in it stale
const REDRAW_MS = 40;

export const id = location.pathname.split("/")[2];
export const home = `/tournaments/${id}`;
export const api = `/v1${home}`;

/** @typedef {{value?: Json, problem?: Problem, asking?: boolean, at: number, seq: number, turn: string, masked?: number, amended?: boolean}} Reading */

/** Set before the first drawing. @type {Overview} */
export let view;
export let connected = true;

/** @type {Map<string, Reading>} */
const readings = new Map();
/** @type {() => Child} */
let picture = () => null;
let skew = 0;
let orders = 0;
let timer = 0;
let due = Infinity;

/**
 * Keep `#event` showing what `draw` returns. A browser allows six connections to a host, so a hidden page lets go of
 * its feed, and pages that are opened by the dozen, as overlays are, `poll` instead.
 * @param {() => Child} draw @param {{poll?: boolean}} [manner]
 */
export async function show(draw, { poll = false } = {}) {
  picture = draw;
  while (!(await look())) await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  redraw();
  if (poll) return void setInterval(() => view.status === "closed" || look(), POLL_MS);
  /** @type {ReturnType<typeof follow> | null} */
  let feed = null;
  const listen = () => {
    if (document.hidden) {
      feed?.stop();
      feed = null;
    } else if (view.status !== "closed") {
      feed ??= follow(`${api}/feed`, {
        after: view.seq,
        onFrame: (/** @type {Frame<Overview>} */ frame) => hear(frame.view),
        onConnection,
        onProblem: () => location.reload(), // the server no longer has this history, as after a restore
      });
    }
    redraw();
  };
  document.addEventListener("visibilitychange", listen);
  listen();
}

export function redraw() {
  clearTimeout(timer);
  due = Infinity;
  if (view) patch(byId("event"), picture());
}

/** @param {number} ms */
export function redrawIn(ms) {
  if (performance.now() + ms >= due) return;
  clearTimeout(timer);
  due = performance.now() + ms;
  timer = setTimeout(redraw, ms);
}

/** After a command of this page's own: read everything again at once. */
export async function refresh() {
  orders++;
  await look();
  redraw();
}

/**
 * For use while drawing: the last answer of a route, or undefined. A stale one is fetched again and the page redrawn,
 * at once if the tournament has taken a turn. `every` is for a route that changes without the feed, and
 * `enough` for one whose old answer may still do. A `body` is posted, to a route that only answers.
 * @param {string} route
 * @param {{token?: string, every?: number, enough?: (value: Json) => boolean, body?: object}} [manner] @returns {Json}
 */
export function read(route, { token, every, enough, body } = {}) {
  const reading = readings.get(route) ?? { at: -Infinity, seq: 0, turn: "" };
  readings.set(route, reading);
  const turn = [view.seating, view.status, view.next?.status, view.next?.offer, view.notes, view.masked, orders].join();
  const stale = every || reading.seq !== view.seq || reading.problem?.passing || reading.problem?.status === 500;
  const wait = reading.at + (every ?? LEAST_GAP_MS + view.players * GAP_MS_A_PLAYER) - performance.now();
  if (reading.asking || (reading.value && reading.masked === view.masked && enough?.(reading.value)))
    return reading.value;
  if (reading.turn !== turn || (stale && wait <= 0)) fetchInto(reading, route, { token, body }, turn);
  else if (stale && !document.hidden) redrawIn(wait);
  return reading.value;
}

/**
 * Put what a command answered into the last reading of a route. An answer that is on its way may be older, and is dropped.
 * @param {string} route @param {(value: Json) => unknown} change
 */
export function amend(route, change) {
  const reading = readings.get(route);
  if (!reading?.value) return;
  change(reading.value);
  Object.assign(reading, { amended: true, turn: "" });
  redrawIn(0);
}

/** Why the last `read` of this route failed, if it did. @param {string} route */
export function problemOf(route) {
  return readings.get(route)?.problem;
}

/** Whether a route that was read has yet to answer for the first time. What is drawn below it would then move. */
export function isLoading() {
  return [...readings.values()].some(({ value, problem }) => !value && !problem);
}

/** A time of the server's by this device's clock. @param {number} at */
export function localTime(at) {
  return at + skew;
}

export function serverNow() {
  return performance.now() - skew;
}

/** What stands in for an answer that has not come. @param {string} route */
export function awaiting(route) {
  const problem = problemOf(route);
  return problem ? h("p", { class: "notice warn" }, messageOf(problem)) : h("p", { class: "muted" }, "Loading…");
}

/** @param {Reading} reading @param {string} route @param {{token?: string, body?: object}} request @param {string} turn */
async function fetchInto(reading, route, { token, body }, turn) {
  Object.assign(reading, { asking: true, amended: false, seq: view.seq, turn, masked: view.masked });
  try {
    const value = await (body ? post(api + route, body, { token }) : get(api + route, { token }));
    if (!reading.amended) reading.value = value;
    reading.problem = undefined;
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    reading.problem = error;
  }
  Object.assign(reading, { asking: false, at: performance.now() });
  redrawIn(REDRAW_MS);
}

async function look() {
  const fresh = await get(api).catch(() => null);
  if (fresh) hear(fresh);
  onConnection(Boolean(fresh));
  return Boolean(fresh);
}

/** @param {Overview} fresh */
function hear(fresh) {
  if (view && fresh.seq < view.seq) return;
  if (view) renameInTitle(view.plan.name, fresh.plan.name);
  view = fresh;
  skew = performance.now() - fresh.now;
  redrawIn(REDRAW_MS);
}

/** @param {boolean} now */
function onConnection(now) {
  if (connected !== now) redrawIn(0);
  connected = now;
}
