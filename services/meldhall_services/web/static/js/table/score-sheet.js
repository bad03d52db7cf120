/** The score sheet: how a hand's points came about, and how the match stands. */

import { seatName } from "../account/names.js";
import { named } from "../fair/jokers.js";
import { h } from "../ui/dom.js";
import { figure, labelled, ordinal, signed } from "../ui/words.js";
import { rankText, run, wildRank } from "./cards.js";
import { endingWords, namer, outcomeWords } from "./narration.js";
import { avatar } from "./seats.js";
import { countName } from "./status.js";

/** The latest hand's sheet, with the final places once the match is over. @param {View} view @param {Child} [news] to show before the hand */
export function scoreSheet(view, news) {
  const { score, places } = view;
  const name = namer(view);
  const outcome = score && outcomeWords(score.outcome, score.winner === null ? "" : name(score.winner));
  const lines = [...(score?.sheet ?? [])].sort((a, b) => precedence(view, a) - precedence(view, b));
  return {
    title: places ? endingWords(view) : (outcome ?? "Scores"),
    body: [
      endingDetail(view),
      (places || !lines.length) && standings(view),
      bonuses(view),
      news,
      score && h("p", { class: "muted small" }, `Hand ${score.hand}`, places && `: ${outcome}`, wilds(view), aim(view)),
      score?.outcome === "void" && h("p", { class: "muted" }, "Nobody scores in a void hand."),
      score &&
        h(
          "div",
          { class: "sheet" },
          lines.map((line) => sheetLine(view, score, line)),
        ),
    ],
  };
}

/** The same without the cards, for a stream with no room for them. @param {View} view */
export function briefSheet(view) {
  const { score, places } = view;
  const name = namer(view);
  const outcome = score && outcomeWords(score.outcome, score.winner === null ? "" : name(score.winner));
  return [
    endingDetail(view),
    places && score && h("p", { class: "muted" }, `Hand ${score.hand}: ${outcome}`),
    standings(view, score?.points),
    bonuses(view),
    score?.wrong_declarations.map(({ seat, reason }) => h("p", {}, `${name(seat)} declared wrongly. ${reason}`)),
  ];
}

/** A profile opens beside a game that the viewer is still playing. @param {View} view @param {number} seat */
export function nameAt(view, seat) {
  return seatName(view.seats, seat, { newTab: view.seat !== null && view.status !== "ended" });
}

/** The winner first, or the house, which like no winner is null; then the viewer. @param {View} view @param {Line} line */
function precedence(view, { seat }) {
  return seat === view.score?.winner ? 0 : seat === view.seat ? 1 : 2;
}

/** @param {View} view */
function wilds(view) {
  const rank = wildRank(view, view.score);
  return rank && ` · wild: ${rankText(rank)}`;
}

/** @param {View} view */
function aim({ traits, places }) {
  return traits.lowest_wins && !places ? " · the lowest total wins" : "";
}

/** @param {View} view @param {Score} score @param {Line} line */
function sheetLine(view, score, line) {
  const { seat, melds, laid_off, deadwood, count, terms } = line;
  const wild = wildRank(view, score);
  const { betting } = view.traits;
  const wrong = score.wrong_declarations.find((declaration) => declaration.seat === seat);
  /** @param {string} caption @param {Groups} groups */
  const part = (caption, groups) =>
    groups.flat().length > 0 &&
    h(
      "figure",
      {},
      h(
        "div",
        { class: "runs" },
        groups.map((cards) => run(cards, wild)),
      ),
      h("figcaption", {}, caption),
    );
  const reasons = terms.map(([why, points]) =>
    h("li", { class: "row apart" }, labelled(why), h("b", {}, signed(points))),
  );
  return h(
    "section",
    { class: ["line", seat !== null && seat === score.winner && "won"] },
    h(
      "header",
      {},
      seat !== null && avatar(view.seats, seat),
      h("h3", { class: "clip" }, seat === null ? "The house" : nameAt(view, seat)),
      seat === null
        ? betting && h("span", { class: "muted small" }, count <= betting.qualifying ? "qualifies" : "does not qualify")
        : [
            h("b", { class: "points" }, signed(score.points[seat])),
            h("span", { class: "badge" }, `total ${figure(view.totals[seat] - bonusOf(view, seat))}`),
          ],
    ),
    h(
      "div",
      { class: "runs" },
      part("Melded", view.traits.jokers ? melds.map(named) : melds),
      part("Laid off", [laid_off]),
      part(`${countName(view)} ${count}`, [deadwood]),
      wrong && [part("Melded", wrong.melds), part("Not melded", wrong.unmelded)],
    ),
    wrong && h("p", { class: "notice warn" }, wrong.reason),
    reasons.length > 0 && h("ul", { class: "terms plain" }, reasons),
  );
}

/** What the end of the match has added to a seat's total. @param {View} view @param {number} seat */
function bonusOf({ bonuses }, seat) {
  return (bonuses?.[seat] ?? []).reduce((sum, [, points]) => sum + points, 0);
}

/** How the final totals come from those of the last hand. @param {View} view */
function bonuses(view) {
  return (view.bonuses ?? []).map((terms, seat) => {
    const told = terms.map(([why, points]) => `${why} ${signed(points)}`).join(", ");
    const before = figure(view.totals[seat] - bonusOf(view, seat));
    return (
      told && h("p", { class: "small" }, h("b", {}, view.seats[seat].name), `: ${before} from the hands, ${told}.`)
    );
  });
}

/** Why the match ended as it did, if it was not simply played out. @param {View} view */
function endingDetail({ ending }) {
  return ending?.detail && h("p", { class: ["notice", ending.how === "corrected" && "warn"] }, ending.detail);
}

/** @param {View} view @param {number[]} [points] what a hand has just added */
export function standings(view, points) {
  const { seats, ending } = view;
  const { totals, places } = ending ?? view;
  const exits = ending?.seats ?? seats.map(({ exit }) => exit);
  const order = seats.map((_, seat) => seat).sort((a, b) => (places ? places[a] - places[b] : 0));
  const rows = order.map((seat) =>
    h(
      "li",
      { class: ending?.winners.includes(seat) && "won" },
      places && seats.length > 1 && h("span", { class: "rank muted small" }, ordinal(places[seat])),
      avatar(seats, seat),
      nameAt(view, seat),
      exits[seat] && h("span", { class: "badge" }, exits[seat]),
      points && h("span", { class: "badge good" }, signed(points[seat])),
      h("b", { class: "rank number" }, figure(totals[seat])),
    ),
  );
  return h("ol", { class: "standings plain", "aria-label": "Totals" }, rows);
}
