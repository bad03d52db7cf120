/** A player's page while their match is not open online: arriving, keeping score, and agreeing on the result. */

import { toast } from "../../ui/dialogs.js";
import { h } from "../../ui/dom.js";
import { panel } from "../../ui/panels.js";
import { listed } from "../../ui/words.js";
import { button } from "../layout.js";
import { view } from "../tournament.js";
import { arrivalButton, attendancePanel, isPlayerHere } from "./arriving.js";
import { openResultForm } from "./result-form.js";
import { runningScore } from "./running-score.js";
import { scorePanel } from "./score-keeping.js";
import { sendAbout } from "./sending.js";
import {
  awaitsPlayers,
  cardOf,
  claimWords,
  deadlineWords,
  disputersWords,
  nameAt,
  recorded,
  scoreline,
} from "./words.js";

/** @typedef {import("../layout.js").Banner} Banner */
/** @typedef {{fixture: Fixture, card: Scorecard, player: number, token: string}} Sitting */

/** Null unless the player's latest match has started and is not online. @param {Me} me @param {string} token @returns {Sitting | null} */
export function sittingOf({ whereabouts, player }, token) {
  const fixture = whereabouts?.table;
  const card = fixture && cardOf(fixture);
  return card ? { fixture, card, player: player.player, token } : null;
}

/** @param {Sitting} sitting */
const hasForfeited = ({ card, player }) => card.attendance.some((each) => each.player === player && each.forfeited);

/** @param {Sitting} sitting */
const opponents = ({ fixture, player }) =>
  fixture.seats.filter((side) => side.player !== player).map(({ name }) => name);

let lastNews = "";

/** Whoever keeps score has scrolled the banner away, and would miss that it asks something new. @param {Sitting} sitting */
function showNews({ fixture, card }) {
  const news = [
    fixture.table,
    fixture.finished,
    card.decided,
    card.time_called,
    card.disputers,
    card.reports.map(({ seq }) => seq),
  ].join();
  if (lastNews && news !== lastNews) requestAnimationFrame(() => scrollTo(0, 0));
  lastNews = news;
}

/** For a match with no result. @param {Sitting} sitting @returns {Banner} */
export function tableBanner(sitting) {
  const { fixture, card, player, token } = sitting;
  if (hasForfeited(sitting)) return { title: "You have forfeited this match", held: true };
  if (card.reports.length) return agreeing(sitting);
  if (card.decided) {
    const words = `${scoreline(fixture, card.totals)}. It counts once one of you reports it and another confirms.`;
    return { title: "The match is over", words, actions: reportButton(sitting, "primary") };
  }
  const [title, against] = [`You are at table ${fixture.number}`, `Against ${listed(opponents(sitting))}.`];
  const notes = [
    fixture.paused && "The director has paused this table.",
    card.time_called && "Time has been called: this hand is the last.",
    deadlineWords(card.status === "waiting"),
  ];
  if (!awaitsPlayers(card)) return { title, words: against, notes };
  const here = isPlayerHere(card, player);
  return {
    title: here && card.opens_online ? `Waiting at table ${fixture.number}` : title,
    words: `${against} ${arrivalWords(card, here)}`,
    notes,
    actions: arrivalButton(fixture, card, player, token),
  };
}

/** @param {Scorecard} card @param {boolean} here */
function arrivalWords({ opens_online, real_cards }, here) {
  if (!opens_online) return here ? "It is noted that you have come." : "When you come to play, tap “I’m here”.";
  if (here) return "Keep this page open: it takes you to the table when everybody is here.";
  return `${real_cards ? "To play online" : "When you are ready"}, tap “I’m here”. The table opens when all are here together.`;
}

/** @param {Sitting} sitting @returns {Banner} */
function agreeing(sitting) {
  const { fixture, card, player, token } = sitting;
  const others = card.reports.filter((report) => report.player !== player);
  const notes = card.reports.map((report) => [
    h("b", {}, report.player === player ? "You report: " : `${nameAt(fixture, report.player)} reports: `),
    claimWords(fixture, report),
  ]);
  /** @param {string} label @param {"confirm" | "dispute"} route @param {ScoreReport} report */
  const answer = (label, route, { seq }, kind = "") =>
    button(label, ({ detail }) => detail > 1 || sendAbout(fixture, route, { report: seq }, token).catch(toast), kind);
  if (card.status === "disputed") {
    const accepting = others.map((report) => answer(`Agree with ${nameAt(fixture, report.player)}`, "confirm", report));
    return {
      title: "The result is disputed",
      words: "The director sees this, and decides. You can still settle it between you.",
      notes: [...notes, disputersWords(fixture, card)],
      actions: [accepting, reportButton(sitting)],
      held: true,
    };
  }
  if (!others.length) {
    const who = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(opponents(sitting));
    const words = "They do so on their own page. If they cannot, tell the director.";
    return { title: `Waiting for ${who} to confirm`, words, notes, actions: reportButton(sitting) };
  }
  const actions = [answer("Confirm", "confirm", others[0], "primary"), answer("Dispute", "dispute", others[0])];
  return { title: "Is this the result?", notes, actions };
}

/** @param {Sitting} sitting */
function reportButton({ fixture, card, player, token }, kind = "") {
  const own = card.reports.find((report) => report.player === player);
  const open = () =>
    openResultForm(fixture, card, {
      words: "The final totals. Another player then confirms them.",
      yes: "Report",
      reporter: player,
      from: own ?? (card.hands.length ? { totals: card.totals, absent: [] } : null),
      send: (stated) => sendAbout(fixture, "report", stated, token),
    });
  return button(own ? "Change my report" : "Report the result", open, kind);
}

/** What stands under the banner. @param {Sitting} sitting @returns {Child} */
export function tablePanels(sitting) {
  const { fixture, card, token } = sitting;
  showNews(sitting);
  if (fixture.finished) return resultPanel(sitting);
  const scoring = card.real_cards && !hasForfeited(sitting);
  return [
    awaitsPlayers(card) && attendancePanel(fixture, card),
    scoring && scorePanel(fixture, card, token),
    scoring && !card.reports.length && !card.decided && reportButton(sitting),
  ];
}

/** @param {Sitting} sitting */
function resultPanel({ fixture, card }) {
  const { totals, absent } = recorded(fixture);
  return panel(
    `Round ${fixture.round}, table ${fixture.number}`,
    h("p", {}, h("b", {}, `${scoreline(fixture, totals, absent)}. `), fixture.ending?.detail),
    card.hands.length > 0 && h("details", {}, h("summary", {}, "Hand by hand"), runningScore(fixture, card)),
    view.status !== "closed" && h("p", { class: "muted small" }, "If that is wrong, tell the director."),
  );
}
