/**
 * How this browser's seats and tournaments stand. It asks now and then, in one request, and holds no connection:
 * a browser allows six to a host. The tab that asks tells the others.
 */

import { load, save, savedNames } from "../browser/storage.js";
import { claimOf } from "../fair/seats.js";
import { post } from "../server/api.js";
import { keepToken, ownToken } from "../tournament/player-storage.js";
import { revealInBackground } from "./reveal.js";

const LOOK_MS = 4_000;
const DEFERENCE_MS = 1_000; // a tab that was told waits longer, so that the same one goes on asking
const MOST_TOKENS = 50; // the server's limit; the newest are asked about

/** Each seat in play. @type {OwnPlace[]} */
export let places = [];
/** The server's time of `places`. */
export let now = 0;
/** The seat that this page is playing. @type {{table: string, seat: number, busyIn?: string | null} | null} */
export let attended = null;

const tabs = new BroadcastChannel("meldhall:holdings");
/** @type {(() => void)[]} */
const listeners = [];
let timer = 0;
let looks = 0;

/** @param {() => void} listener */
export function onHoldings(listener) {
  listeners.push(listener);
}

/** `busyIn` is the tournament, while the match at this seat goes on. @param {typeof attended} seat */
export function setSeatOnPage(seat) {
  const moved = seat?.table !== attended?.table || seat?.seat !== attended?.seat;
  attended = seat;
  if (moved) for (const listener of listeners) listener();
}

/** The tokens that may still lead to play: those of tournaments, then those of seats. @returns {string[]} */
export function liveTokens() {
  const players = savedNames(/^tournament:[^:]+:player$/).map(load);
  const seats = savedNames(/^table:[^:]+:seat:\d+$/).map((name) => load(name)?.token);
  return [...players, ...seats].filter((token) => token && load(overName(token)) !== token);
}

/** Why the server refuses this token, if it does. @param {string} token @returns {Promise<string | null>} */
export async function refusalOf(token) {
  const { items } = await post("/v1/holdings", { tokens: [token.slice(0, 200)] });
  return items[0].detail;
}

/** @param {string} token */
function overName(token) {
  const { kind, stream, number } = claimOf(token);
  return kind === "player" ? `tournament:${stream}:over` : `table:${stream}:over:${number}`;
}

/** The page's own feed tells all that there is to know of it. @param {string} token */
function isOnPage(token) {
  const { stream, number } = claimOf(token);
  return stream === attended?.busyIn || (stream === attended?.table && number === attended.seat);
}

/** @param {number} ms */
function lookIn(ms) {
  clearTimeout(timer);
  timer = setTimeout(look, ms);
}

/** A browser whose storage is new or was cleared asks once with no tokens, for those that the server's cookie kept. */
async function look() {
  const turn = ++looks;
  const tokens = liveTokens().slice(0, MOST_TOKENS);
  if (navigator.onLine && (!tokens.every(isOnPage) || !load("holdings-asked"))) {
    /** @type {Holdings | null} */
    const answer = await post("/v1/holdings", { tokens, keep: true }).catch(() => null);
    if (turn !== looks) return;
    if (answer) {
      remember(answer.items);
      hear(answer);
      tabs.postMessage(answer);
      places.filter(({ token }) => !isOnPage(token)).forEach(revealInBackground);
    }
  }
  lookIn(LOOK_MS);
}

/** @param {Holding[]} items */
function remember(items) {
  if (!load("holdings-asked")) save("holdings-asked", true);
  for (const { token, over } of items) {
    const { kind, stream } = claimOf(token);
    const other = kind === "player" && ownToken(stream) !== token;
    if (over && !other) save(overName(token), token);
    else if (!over && other && !ownToken(stream)) keepToken(stream, token);
  }
}

/** @param {Holdings} answer */
function hear(answer) {
  const bySeat = new Map();
  for (const { token, place } of answer.items) {
    const { kind, stream } = claimOf(token);
    if (!place || (kind === "player" && ownToken(stream) !== token)) continue;
    const key = `${place.table.id} ${place.seat}`;
    if (!bySeat.has(key)) bySeat.set(key, { ...place, player: kind === "player" ? token : undefined });
  }
  [places, now] = [[...bySeat.values()], answer.now];
  for (const listener of listeners) listener();
}

tabs.onmessage = ({ data }) => {
  hear(data);
  lookIn(LOOK_MS + DEFERENCE_MS * (1 + Math.random()));
};
// A phone that wakes, or a page that the Back button brings out of the cache, has missed everything.
document.addEventListener("visibilitychange", () => document.hidden || lookIn(0));
addEventListener("pageshow", () => lookIn(0));
addEventListener("online", () => lookIn(0));
lookIn(LOOK_MS);
