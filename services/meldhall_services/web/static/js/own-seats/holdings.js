/**
 * How this browser's seats and tournaments stand, and its account's. It asks now and then, and holds no connection:
 * a browser allows six to a host. The tab that asks tells the others.
 */

import { accountSeats, isAccountTournament, keepAccountPlayer } from "../account/belongings.js";
import { asAccount, onSession, signedIn } from "../account/session.js";
import { forget, load, save, savedNames } from "../browser/storage.js";
import { adoptSeat, claimOf } from "../fair/seats.js";
import { get, post } from "../server/api.js";
import { keepToken, ownToken } from "../tournament/player-storage.js";
import { revealInBackground } from "./reveal.js";

/** @typedef {Schemas["AccountHoldings"]} Answer */

const LOOK_MS = 4_000;
const DEFERENCE_MS = 1_000; // a tab that was told waits longer, so that the same one goes on asking
const MOST_TOKENS = 50; // the server's limit; the newest are asked about

/** Each seat in play. @type {OwnPlace[]} */
export let places = [];
/** The server's time of `places`. */
export let now = 0;
/** Those that wait for the account's answer. @type {Answer["challenges"]} */
export let challenges = [];
/** The seat that this page is playing; null while it finds out which. @type {{table: string, seat: number | null, busyIn?: string | null} | null} */
let attended = null;

const tabs = new BroadcastChannel("meldhall:holdings");
/** @type {(() => void)[]} */
const listeners = [];
let timer = 0;
let looks = 0;

/** Calls the listener when `places` or `challenges` may have changed. @param {() => void} listener */
export function onHoldings(listener) {
  listeners.push(listener);
}

/** `busyIn` is the tournament, while the match at this seat goes on. @param {typeof attended} seat */
export function setSeatOnPage(seat) {
  const moved = seat?.table !== attended?.table || seat?.seat !== attended?.seat;
  attended = seat;
  if (moved) for (const listener of listeners) listener();
}

/** @param {string} table @param {number} seat */
export function isSeatOnPage(table, seat) {
  return table === attended?.table && seat === (attended.seat ?? seat);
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
  return stream === attended?.busyIn || isSeatOnPage(stream, number);
}

/** @param {number} ms */
function lookIn(ms) {
  clearTimeout(timer);
  timer = setTimeout(look, ms);
}

/** Of the live tokens, those that are the account's. */
function accountTokens() {
  const seats = accountSeats().map(({ token }) => token);
  return liveTokens().filter((token) => seats.includes(token) || isAccountTournament(claimOf(token).stream));
}

/** A browser whose storage is new or was cleared asks once with no tokens, for those that the server's cookie kept. */
async function look() {
  const turn = ++looks;
  const [session, ofAccount] = [signedIn(), accountTokens()];
  const tokens = liveTokens()
    .filter((token) => !ofAccount.includes(token))
    .slice(0, MOST_TOKENS);
  const isNew = !load("holdings-asked");
  if (navigator.onLine && (session || isNew || !tokens.every(isOnPage))) {
    /** @type {(Answer | null)[]} */
    const [guest, own] = await Promise.all([
      isNew || tokens.length ? post("/v1/holdings", { tokens, keep: true }) : null,
      session && asAccount((token) => get("/v1/account/holdings", { token })),
    ]).catch(() => []);
    if (turn !== looks) return;
    if (guest) remember(guest.items);
    if (own && session) adopt(own.items, session.id, ofAccount);
    if (guest || own) {
      const items = [...(own?.items ?? []), ...(guest?.items ?? [])];
      const answer = { now: (own ?? guest)?.now ?? now, items, challenges: own?.challenges ?? [] };
      hear(answer);
      tabs.postMessage(answer);
      places.filter(({ token }) => !isOnPage(token)).forEach(revealInBackground);
    }
  }
  lookIn(LOOK_MS);
}

/**
 * Hold what the account has in play. A place that this browser has in a tournament as a guest stays in front.
 * @param {Holding[]} items @param {string} account @param {string[]} earlier its tokens, of which the missing are over
 */
function adopt(items, account, earlier) {
  const tokens = items.flatMap(({ token, place }) => [token, place?.token]);
  for (const token of earlier) if (!tokens.includes(token)) save(overName(token), token);
  for (const { token, place } of items) {
    const { kind, stream } = claimOf(token);
    const other = ownToken(stream);
    if (kind === "player" && (!other || isAccountTournament(stream) || !liveTokens().includes(other)))
      keepAccountPlayer(stream, token);
    if (place?.sat) adoptSeat(place.token, account);
    for (const live of [token, place?.token]) if (live) forget(overName(live));
  }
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

/** @param {Answer} answer */
function hear(answer) {
  const bySeat = new Map();
  for (const { token, place } of answer.items) {
    const { kind, stream } = claimOf(token);
    if (!place || (kind === "player" && ownToken(stream) !== token)) continue;
    const key = `${place.table.id} ${place.seat}`;
    if (!bySeat.has(key)) bySeat.set(key, { ...place, player: kind === "player" ? token : undefined });
  }
  [places, challenges, now] = [[...bySeat.values()], answer.challenges, answer.now];
  for (const listener of listeners) listener();
}

tabs.onmessage = ({ data }) => {
  hear(data);
  lookIn(LOOK_MS + DEFERENCE_MS * (1 + Math.random()));
};
onSession(() => {
  looks++; // an answer that is on its way is for the earlier session
  hear({ now, items: [], challenges: [] });
  lookIn(0);
});
// A phone that wakes, or a page that the Back button brings out of the cache, has missed everything.
document.addEventListener("visibilitychange", () => document.hidden || lookIn(0));
addEventListener("pageshow", () => lookIn(0));
addEventListener("online", () => lookIn(0));
lookIn(LOOK_MS);
