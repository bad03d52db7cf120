/** The view for a room's screen. It turns its own pages; the arrow keys turn them too, and Space holds one. */

import { post } from "../../server/api.js";
import { byId, h } from "../../ui/dom.js";
import { loopbackWarning, publicLink } from "../../ui/share.js";
import { figure } from "../../ui/words.js";
import { chunks } from "../chunks.js";
import { offline, timer } from "../layout.js";
import { leaderboard } from "../leaderboard.js";
import { tree } from "../panes/bracket.js";
import { latestRound, liveTables, totalNow } from "../panes/pairings.js";
import { cardOf, deadlineWords } from "../real-cards/words.js";
import { home, read, redraw, show, view } from "../tournament.js";
import { gainsOf, planWords, progressWords, roundName, tablesLeftWords, winnerWords } from "../wording.js";

const SLIDE_MS = 10_000;
const LINES = 12; // in a column
const COLUMNS = 2;
const BRACKET_LINES = 16;

/** @typedef {{title: string, draw: () => Child}} Slide */

const only = byId("event").dataset.show;
/** QR codes by path, empty until they have come. @type {Map<string, string>} */
const codes = new Map();
let at = 0;
let held = false;
let turning = 0;
let phase = "";

/** @returns {Slide[]} */
function standingsSlides() {
  const size = LINES * COLUMNS;
  const route = (/** @type {number} */ page) => `/standings?offset=${page * size}&limit=${size}`;
  const pages = Math.ceil(view.players / size);
  return Array.from({ length: pages }, (_, page) => ({
    title: !view.round ? "Entrants" : view.status === "closed" ? "Final standings" : "Standings",
    draw() {
      read(route((page + 1) % pages)); // ready for the turn
      /** @type {Crosstable | undefined} */
      const table = read(route(page));
      const tiebreak = view.round ? table?.tiebreaks[0] : undefined;
      const { rows = [] } = table ?? {};
      return chunks(rows, rows.length > LINES ? Math.ceil(rows.length / COLUMNS) : LINES).map((column) =>
        leaderboard(column, tiebreak, view.round, rows),
      );
    },
  }));
}

/** @returns {Slide[]} */
function pairingSlides() {
  /** @type {Round | undefined} */
  const round = latestRound() ? read(`/rounds/${latestRound()}`) : undefined;
  if (!round) return [];
  const { seats } = view.plan;
  const written = gainsOf(round);
  const groups = [
    ...round.tables.map((fixture) => () => tableLines(fixture, written)),
    ...chunks(round.byes, seats).map(
      (byes) => () =>
        group(
          "Bye",
          byes.map((bye) => [bye.name, "", written(bye.points)]),
        ),
    ),
  ];
  return chunks(groups, Math.floor(LINES / seats) * (COLUMNS + 1)).map((page) => ({
    title: roundName(round, view),
    draw: () =>
      h(
        "ul",
        { class: ["groups plain", groups.length <= COLUMNS * Math.floor(8 / seats) && "few"] },
        page.map((lines) => lines()),
      ),
  }));
}

/** @param {Fixture} fixture @param {(points: number) => string} written */
function tableLines(fixture, written) {
  const { number, table, seats, finished, onward } = fixture;
  const live = finished ? undefined : liveTables().get(table ?? "");
  const lines = seats.map(({ player, name, absent, points: won }, seat) => {
    const running = totalNow(fixture, live, seat);
    const missing = live?.stage === "sit" && live.seats[seat].awaited;
    const words = absent ? "No-show" : missing ? "Away" : running === null ? "" : figure(running);
    if (onward) return [name, words, onward.player === player ? "✓" : ""];
    return [name, words, won === null ? "" : written(won)];
  });
  return group(`${number}`, lines, mark(fixture));
}

/** What a table's totals rest on, where that may be real cards. @param {Fixture} fixture */
function mark(fixture) {
  const card = cardOf(fixture);
  if (view.plan.play === "online" || fixture.ending?.label) return "";
  if (fixture.source) return fixture.source === "reported" ? "Reported" : "Refereed";
  if (card?.status === "scoring") return `Hand ${card.hands.length}`;
  return card?.status === "disputed" ? "Disputed" : card?.status === "reported" ? "To confirm" : "";
}

/** @param {string} label @param {string[][]} lines each a name, a total and the points won */
function group(label, lines, remark = "") {
  const drawn = lines.map(([name, total, won]) =>
    h("p", {}, h("span", { class: "clip" }, name), h("span", { class: "muted" }, total), won && h("b", {}, won)),
  );
  return h(
    "li",
    {},
    h("h3", {}, label !== "Bye" && h("small", {}, "Table "), label, remark && h("small", {}, remark)),
    h("div", {}, drawn),
  );
}

/** @returns {Slide[]} */
function bracketSlides() {
  /** @type {BracketColumn[]} */
  const columns = (view.plan.cut || view.plan.format === "knockout" ? read("/bracket") : null) ?? [];
  const reached = columns.some(({ lines }) => lines.length <= BRACKET_LINES && lines.some(Boolean));
  return reached ? [{ title: "Bracket", draw: () => tree(columns, BRACKET_LINES, BRACKET_LINES / 2) }] : [];
}

/** While players look for their tables, a pairing has the screen to itself. */
function slides() {
  if (only) return only === "pairings" ? pairingSlides() : standingsSlides();
  if (view.next?.status === "paired") return pairingSlides();
  const tables = view.status === "playing" ? pairingSlides() : [];
  const ranks = view.plan.format === "knockout" && view.status === "playing" ? [] : standingsSlides();
  return [...tables, ...ranks, ...bracketSlides()];
}

function news() {
  const { status, next, paused } = view;
  if (status === "closed") return winnerWords(view.winners);
  if (paused) return "Paused by the director";
  if (status === "playing") return tablesLeftWords(view);
  if (next?.starts_at) return [`Round ${next.round} starts in `, timer(next.starts_at)];
  return next?.status === "paired" && `Round ${next.round} is about to start`;
}

function invitation() {
  const joining = view.settings.joining && view.status === "registration";
  const address = publicLink(joining ? `${home}/join` : home);
  if (loopbackWarning(address)) return null; // no phone could open it
  if (!codes.has(address)) {
    codes.set(address, "");
    post("/v1/qr", { text: address }).then(
      ({ image }) => codes.set(address, image) && redraw(),
      () => codes.delete(address),
    );
  }
  const words = joining ? "Scan to join" : "Follow it on your phone";
  const src = codes.get(address);
  return src && h("figure", {}, h("img", { class: "qr", src, alt: address }), h("figcaption", {}, words));
}

function draw() {
  const now = `${view.status} ${latestRound()}`;
  if (phase !== now) turnTo(0);
  phase = now;
  const all = slides();
  const index = ((at % all.length) + all.length) % all.length;
  const slide = all[index];
  const count = `${all.length > 1 ? `Page ${index + 1} of ${all.length}` : ""}${held ? " · held" : ""}`;
  return [
    h(
      "aside",
      {},
      h("h1", {}, view.plan.name),
      view.status !== "closed" && h("p", { class: "muted" }, planWords(view)),
      h("p", { class: "news" }, (view.round > 0 || !news()) && h("b", {}, progressWords(view)), " ", news()),
      view.deadline !== null && h("p", { class: "muted" }, deadlineWords(false)),
      offline(),
      view.status === "closed" &&
        h("p", { class: "muted small" }, "The record’s fingerprint: ", h("code", {}, view.hash)),
      invitation(),
    ),
    h(
      "section",
      {},
      h(
        "header",
        {},
        h("h2", {}, slide?.title ?? (view.players ? "Not paired yet" : "Waiting for players")),
        h("p", { class: "muted" }, count),
      ),
      h("div", { class: "slide" }, slide?.draw()),
    ),
  ];
}

/** @param {number} page */
function turnTo(page) {
  at = page;
  clearTimeout(turning);
  if (!held) turning = setTimeout(step, SLIDE_MS, 1);
}

/** @param {number} by */
function step(by) {
  turnTo(at + by);
  redraw();
}

addEventListener("keydown", ({ key }) => {
  if (key === " ") held = !held;
  const by = { " ": 0, ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 }[key];
  if (by !== undefined) step(by);
});
// Safari lets a page fill the screen only from version 16.4, and never on an iPhone.
addEventListener("dblclick", () =>
  document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen?.(),
);
show(draw);
