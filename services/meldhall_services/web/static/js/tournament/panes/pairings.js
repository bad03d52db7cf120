/** A round's tables and byes. The director's console adds its own controls to the same cards. */

import { h } from "../../ui/dom.js";
import { select } from "../../ui/forms.js";
import { figure, listed } from "../../ui/words.js";
import { badge, link, nothing } from "../layout.js";
import { PagedList } from "../paged-list.js";
import { recordButton } from "../real-cards/game-record.js";
import { runningScore } from "../real-cards/running-score.js";
import {
  awaitsPlayers,
  cardBadge,
  cardOf,
  hasScorecards,
  presenceWords,
  SOURCES,
  totalsSoFar,
} from "../real-cards/words.js";
import { awaiting, read, redraw, view } from "../tournament.js";
import { gainsOf, roundName } from "../wording.js";
import { tableAddress } from "./player-card.js";

const LIVE_MS = 2_000;

/**
 * @typedef {object} Controls
 * @property {(round: Round) => Child} [above]
 * @property {(fixture: Fixture) => boolean} [keeps]
 * @property {(someone: Named, round: Round) => Child} [name]
 * @property {(side: Side, fixture: Fixture) => Child} [state]
 * @property {(fixture: Fixture) => Child} [action]
 * @property {(fixture: Fixture) => boolean} [urgent]
 */

const finder = new PagedList(30);
/** An earlier round that the user turned to, and the latest at that time. */
let turned = { to: 0, from: 0 };

/** @type {Pane} */
export const pairings = { label: "Pairings", draw: () => roundSheet({}) };

/** The round on offer, or else the last that started; 0 before any. */
export function latestRound() {
  return view.next?.status === "paired" ? view.next.round : view.round;
}

/** The tables in play, by id. The server's work grows with the field, so a big one is asked less often. */
export function liveTables() {
  /** @type {LiveRound | undefined} */
  const live = view.status === "playing" ? read("/live", { every: LIVE_MS + view.tables * 10 }) : undefined;
  return new Map(live?.tables.map((table) => [table.table, table]));
}

/** A seat's total as it stands, or null before there is one. @param {Fixture} fixture @param {LiveFixture | undefined} live @param {number} seat */
export function totalNow(fixture, live, seat) {
  if (fixture.finished) return fixture.seats[seat].total;
  const card = cardOf(fixture);
  if (card) return totalsSoFar(card)?.[seat] ?? null;
  return live?.hand_number ? live.seats[seat].total : null;
}

/** @param {Controls} controls */
export function roundSheet(controls) {
  const latest = latestRound();
  if (!latest) return nothing("Round 1 has not been paired yet.");
  const number = turned.from === latest ? turned.to : latest;
  /** @type {Round | undefined} */
  const round = read(`/rounds/${number}`);
  const rounds = Array.from({ length: latest }, (_, n) => /** @type {[number, string]} */ ([n + 1, `Round ${n + 1}`]));
  /** @param {Event} event */
  const onchange = (event) => {
    turned = { to: Number(/** @type {HTMLSelectElement} */ (event.currentTarget).value), from: latest };
    redraw();
  };
  const title = round ? roundName(round, view) : `Round ${number}`;
  return [
    h(
      "div",
      { class: "row tools" },
      h("h2", {}, title, round?.status === "offered" && [" ", badge("Not started", "warn")]),
      latest > 1 && select(rounds, number, { "aria-label": "Round", key: "round", onchange }),
      finder.box("Find a player or table"),
    ),
    round ? cards(round, controls) : awaiting(`/rounds/${number}`),
  ];
}

/** @param {Round} round @param {Controls} controls */
function cards(round, controls) {
  const above = controls.above?.(round);
  const live = round.status === "playing" ? liveTables() : new Map();
  const sought = (/** @type {Fixture} */ { number, seats }) =>
    `${number}` === finder.query.trim() || seats.some(finder.matches);
  const tables = round.tables.filter(finder.query ? sought : (controls.keeps ?? sought));
  const byes = round.byes.filter(finder.matches);
  const written = gainsOf(round);
  return [
    above,
    h(
      "ul",
      { class: "fixtures plain", key: "fixtures" },
      finder
        .page(tables)
        .map((fixture) => fixtureCard(fixture, round, live.get(fixture.table ?? ""), controls, written)),
      byes.length > 0 && byeCard(byes, round, controls, written),
    ),
    (tables.length > 0 || !byes.length) && finder.pager(tables.length),
  ];
}

/**
 * @param {Fixture} fixture @param {Round} round @param {LiveFixture | undefined} live @param {Controls} controls
 * @param {(points: number) => string} written
 */
function fixtureCard(fixture, round, live, { name, state, action, urgent }, written) {
  const { number, table, seats, finished, rematches, ending, onward } = fixture;
  const nameOf = (/** @type {number} */ player) => seats.find((side) => side.player === player)?.name ?? "";
  const card = cardOf(fixture);
  const sides = seats.map((side, seat) => {
    const total = totalNow(fixture, live, seat);
    const presence =
      card && awaitsPlayers(card) && h("small", { class: "doing" }, presenceWords(card.attendance[seat]));
    return h(
      "li",
      { key: side.player, class: (onward ? onward.winner === side.player : ending?.winners.includes(seat)) && "won" },
      h("div", { class: "whom" }, name?.(side, round) || side.name, state?.(side, fixture), presence),
      side.absent ? badge("No-show", "bad") : total !== null && h("span", { class: "muted" }, figure(total)),
      side.points !== null && h("b", { class: "gain" }, written(side.points)),
    );
  });
  const href = fixture.online && live?.stage !== "opening" && tableAddress(table, finished);
  const verb = finished ? "Replay" : "Watch";
  return h(
    "li",
    { class: ["fixture", urgent?.(fixture) && "urgent"], key: number },
    h("div", { class: "row apart" }, h("h3", {}, `Table ${number}`), stateBadge(fixture, live)),
    h("ul", { class: "sides plain" }, sides),
    ending?.detail && h("p", { class: "small muted" }, ending.detail),
    rematches.map((pair) => h("p", { class: "small again" }, `Rematch: ${listed(pair.map(nameOf))} have met.`)),
    onward && h("p", { class: ["small", !onward.plain && "again"] }, `${onward.text}.`),
    card && card.hands.length > 0 && h("details", {}, h("summary", {}, "Hand by hand"), runningScore(fixture, card)),
    (live?.unreadable || (card && (action || card.settled?.record))) &&
      h("div", { class: "row" }, card?.settled?.record && recordButton(fixture), action?.(fixture)),
    href &&
      h(
        "div",
        { class: "row" },
        link(verb, href, "small", { "aria-label": `${verb} table ${number}` }),
        action?.(fixture),
      ),
  );
}

/** @param {Fixture} fixture @param {LiveFixture | undefined} live */
function stateBadge(fixture, live) {
  const { table, finished, ending, paused, source } = fixture;
  const card = cardOf(fixture);
  if (finished && ending?.label) return badge(ending.label, "warn");
  if (finished) return badge(source && hasScorecards() ? SOURCES[source] : "Finished");
  if (card && (!paused || card.status === "disputed")) return cardBadge(card);
  if (live?.unreadable) return badge("Cannot be loaded", "bad");
  if (paused) return badge("Paused", "warn");
  return table && badge(!live ? "Playing" : live.hand_number ? `Hand ${live.hand_number}` : "Taking seats", "good");
}

/** @param {Bye[]} byes @param {Round} round @param {Controls} controls @param {(points: number) => string} written */
function byeCard(byes, round, { name }, written) {
  const lines = byes.map((bye) =>
    h(
      "li",
      { key: bye.player },
      h("div", { class: "whom" }, (!bye.requested && name?.(bye, round)) || bye.name),
      bye.requested && badge("Requested"),
      bye.again && badge("Second bye", "warn"),
      h("b", { class: "gain" }, written(bye.points)),
    ),
  );
  return h(
    "li",
    { class: "fixture byes", key: "byes" },
    h("h3", {}, byes.length > 1 ? "Byes" : "Bye"),
    h("ul", { class: "sides plain" }, lines),
  );
}
