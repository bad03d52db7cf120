/** The round as its director sees it: swaps in a pairing on offer, and whom each table in play is waiting for. */

import { h } from "../../ui/dom.js";
import { figure } from "../../ui/words.js";
import { button, switcher, timer } from "../layout.js";
import { liveTables, roundSheet } from "../panes/pairings.js";
import { cardOf } from "../real-cards/words.js";
import { localTime, read, redraw, view } from "../tournament.js";
import { isEnterable, openEntry } from "./entry.js";
import { openChoices, tapped } from "./orders.js";
import { addTime, correct, forfeit, pause, reopen, replaceLink, resume, voidHand } from "./rulings.js";
import { showLink } from "./sharing.js";

const PATIENCE_MS = { sit: 30_000, reveal: 15_000, move: 60_000 };
const FEW_TABLES = 6; // so few need no filter

/** @type {(Named & {offer: number | null}) | null} */
let picked = null;
let filter = "all";

/** The people for whom a table has waited longer than is usual. @param {LiveFixture} table */
export function lateSeats({ stage, since, paused, seats }) {
  const patience = PATIENCE_MS[/** @type {keyof typeof PATIENCE_MS} */ (stage)];
  const late = !paused && since !== null && performance.now() - localTime(since) > patience;
  return late ? seats.filter(({ awaited, bot }) => awaited && !bot) : [];
}

/** @type {Pane} */
export const tablesPane = {
  label: "Tables",
  draw() {
    const live = liveTables();
    const liveOf = (/** @type {Fixture} */ fixture) => (fixture.finished ? undefined : live.get(fixture.table ?? ""));
    /** @param {Fixture} fixture */
    const urgent = (fixture) => {
      if (cardOf(fixture)?.status === "disputed") return true;
      const table = liveOf(fixture);
      return Boolean(table && (table.unreadable || (table.paused && !view.paused) || lateSeats(table).length));
    };
    /** @type {Record<string, [string, (fixture: Fixture) => boolean]>} */
    const filters = { all: ["All", () => true], playing: ["Playing", (f) => !f.finished], held: ["Held up", urgent] };
    /** @param {Round} round */
    const above = (round) => {
      if (round.status !== "playing" || round.tables.length <= FEW_TABLES) {
        filter = "all";
        return swappable(round) && swapHint(round);
      }
      /** @type {[string, string][]} */
      const choices = Object.entries(filters).map(([name, [label, keeps]]) => [
        name,
        `${label} ${figure(round.tables.filter(keeps).length)}`,
      ]);
      return h("div", { key: "filter" }, switcher("Which tables", choices, filter, showTables));
    };
    return roundSheet({
      above,
      urgent,
      keeps: (fixture) => filters[filter][1](fixture),
      name: (someone, round) => swappable(round) && swapButton(someone, round),
      state: (side, fixture) => seatState(side, liveOf(fixture)),
      action: (fixture) => view.status !== "closed" && tableButton(fixture),
    });
  },
};

/** @param {string} name */
export function showTables(name) {
  filter = name;
  redraw();
}

/** A draw can be changed only before its first round. @param {Round} round */
function swappable({ status, format, round }) {
  if (status !== "offered") return false;
  return format === "swiss" || round === 1 || (read(`/rounds/${round - 1}`)?.format ?? format) !== format;
}

/** @param {Round} round */
function swapHint({ offer }) {
  const words = picked?.offer === offer ? `Now tap the player who changes places with ${picked.name}.` : null;
  return h(
    "p",
    { class: ["notice swap", words && "good"], role: "status" },
    words ?? "To swap two players, tap one and then the other.",
  );
}

/** @param {Named} someone @param {Round} round */
function swapButton({ player, name }, { round, offer }) {
  const first = picked?.offer === offer ? picked.player : null;
  const onclick = () => {
    picked = first ? null : { player, name, offer };
    if (first && first !== player) tapped("swap", { round, players: [first, player] });
    redraw();
  };
  return h("button", { class: "pick", key: `pick-${player}`, "aria-pressed": first === player, onclick }, name);
}

/** @param {Side} side @param {LiveFixture | undefined} table */
function seatState({ player }, table) {
  const seat = table?.seats.find((each) => each.player === player);
  if (!table || !seat || table.stage === "unopened") return null;
  const { stage, since, deadline, paused } = table;
  const running = (/** @type {Child} */ words) => !paused && words;
  /** @type {Child} */
  let words = table.hand_number || !seat.sat ? "" : "Seated";
  if (seat.left) words = "Has left";
  else if (seat.awaited && stage === "sit")
    words = ["Not seated", running(deadline && [" · forfeits in ", timer(deadline)])];
  else if (seat.awaited && stage === "reveal") words = "Seated, but their device is silent";
  else if (seat.awaited) words = ["To move", running(since && [" for ", timer(since, true)])];
  return h("small", { class: ["doing", lateSeats(table).includes(seat) && "late"] }, words);
}

/** @param {Fixture} fixture */
function tableButton(fixture) {
  const unreadable = liveTables().get(fixture.table ?? "")?.unreadable;
  const [label, act] = fixture.finished
    ? isEnterable(fixture)
      ? ["Change", openEntry]
      : ["Correct", correct]
    : unreadable
      ? ["Start again", reopen]
      : ["Step in", stepIn];
  const element = button(label, () => act(fixture), "small");
  element.setAttribute("aria-label", `${label}${fixture.finished ? "" : " at"} table ${fixture.number}`);
  return element;
}

/** @param {Fixture} fixture */
function stepIn(fixture) {
  const table = liveTables().get(fixture.table ?? "");
  const seats = table?.seats.filter(({ left }) => !left) ?? [];
  /** @type {Entrant[]} */
  const players = read("/players") ?? [];
  /** @type {import("./orders.js").Choice[]} */
  const links = seats
    .filter(({ bot }) => !bot)
    .map((seat) =>
      players[seat.player - 1]?.claimed
        ? [`Replace the link of ${seat.name}`, "Another device takes over the seat.", () => replaceLink(seat)]
        : [`Show the link of ${seat.name}`, "They have not opened it yet.", () => showLink(seat)],
    );
  /** @type {import("./orders.js").Choice[]} */
  const forfeits = seats.map((seat) => [`Forfeit ${seat.name}`, "They lose this match.", () => forfeit(fixture, seat)]);
  const hand = table?.stage === "move" ? table.hand_number : 0;
  const card = cardOf(fixture);
  const mayPause =
    !card || (card.status === "waiting" && (card.opens_online || view.plan.deadline?.rule === "attendance"));
  const held = card ? "It does not open online, and no deadline decides it." : "The clocks stop at this table.";
  openChoices(`Table ${fixture.number}`, null, [
    isEnterable(fixture) && ["Enter the result", "Totals, absentees or a game record.", () => openEntry(fixture)],
    fixture.paused
      ? ["Resume", "Play goes on.", () => resume(fixture)]
      : mayPause && ["Pause", held, () => pause(fixture)],
    !card && ["Add time", "To sit, or on the clocks.", () => addTime(fixture)],
    hand > 0 && [`Void hand ${hand}`, "It scores nothing.", () => voidHand(fixture, hand)],
    ...links,
    ...forfeits,
  ]);
}
