/** The analysis in a replay: a strip under the table, marks on the cards, and each player's skill and luck. */

import { cardsIn, written } from "../../table/cards.js";
import { avatar } from "../../table/seats.js";
import { messageOf, openDialog } from "../../ui/dialogs.js";
import { h } from "../../ui/dom.js";
import { counted, figure } from "../../ui/words.js";
import { curve } from "./curve.js";
import { isMarked } from "./findings.js";
import { amount, comment, luckWords, roughly } from "./words.js";

/** @import {Findings} from "./findings.js" */
/** `sees` says whose moves are commented on. @typedef {{sees: (seat: number) => boolean, jump: (seq: number) => void, load: () => void}} Looking */

const EXPLAINED = {
  engine:
    "Moves are judged by what the player could see, and not by how they turned out. A mistake is a move that is worse by more than the engine's own error. Luck compares the cards with those that might have come.",
  exact:
    "Moves are judged by what the player could see, over every hand that the house could hold. Every bet favours the house, so the smallest loses least.",
  strong:
    "No engine plays this game, so no move is called a mistake. Luck compares the deadwood after each draw with what the rest of the stock would have left.",
};

/** @param {Findings} findings @param {View} view @param {Looking} looking */
export function analysisStrip(findings, view, { sees, jump, load }) {
  if (!findings.isWanted) return null;
  const hand = findings.handAt(view.seq);
  const marked = findings.marked.filter(({ seat }) => sees(seat));
  const next = marked.find(({ seq }) => seq - 1 > view.seq);
  const earlier = marked.findLast(({ seq }) => seq - 1 < view.seq);
  const noun = findings.hands[0]?.method === "strong" ? "difference" : "mistake";
  const isAtOne = marked.some(({ seq }) => seq - 1 === view.seq);
  /** @param {string} label @param {GradedMove | undefined} to @param {string} text */
  const button = (label, to, text = label) =>
    h(
      "button",
      { class: "button small", disabled: !to, "aria-label": label, onclick: () => to && jump(to.seq - 1) },
      text,
    );
  const report = () => openDialog({ title: "Skill and luck", body: skillAndLuck(findings, view) });
  return h(
    "section",
    { class: "analysis", "aria-label": "Analysis", "aria-busy": findings.isLoading },
    curve(findings, marked, view, jump),
    h(
      "p",
      { class: ["comment", isAtOne && noun], role: "status" },
      h("span", {}, hand ? written(comment(hand, view.seq, view, sees)) : absence(findings, view)),
    ),
    h(
      "div",
      { class: "buttons" },
      Boolean(findings.error) && h("button", { class: "button small", onclick: load }, "Ask again"),
      findings.hands.length > 0 && [
        button(`Previous ${noun}`, earlier, "Previous"),
        button(`Next ${noun}`, next),
        h("button", { class: "button small report", onclick: report }, "Skill and luck"),
      ],
    ),
  );
}

/** @param {Findings} findings @param {View} view */
function absence({ error, isLoading, hands }, view) {
  if (error) return `${messageOf(error)}.`;
  if (isLoading) return `Analysing hand ${hands.length + 1}…`;
  return view.hand_number > hands.length || !hands.length ? "A hand is analysed once it has been scored." : "";
}

/** @param {Findings} findings @param {View} view */
export function skillAndLuck(findings, view) {
  const method = findings.hands[0]?.method;
  if (!method) return null;
  const seats = view.seats.map(({ name }, seat) => {
    const { decisions, agreed, mistakes, loss, dealLuck, laterLuck } = findings.sums(seat);
    const share = `${figure(agreed)} of ${counted(decisions, "decision")}`;
    const later = `${method === "exact" ? "the house's cards" : "the draws"} were ${luckWords(laterLuck, method)}.`;
    const [skill, luck] =
      method === "strong"
        ? [`played as the strong bot would in ${share}.`, later]
        : [
            `the best move in ${share}, and ${counted(mistakes, "mistake")}. All moves together gave away ${amount(loss, method)}.`,
            `the deals were ${luckWords(dealLuck, method)}, and ${later}`,
          ];
    return h(
      "li",
      {},
      h("h3", {}, avatar(view.seats, seat), name),
      h("p", {}, h("b", {}, "Skill: "), skill),
      h("p", {}, h("b", {}, "Luck: "), luck),
    );
  });
  return h(
    "div",
    { class: "skill-and-luck" },
    h("ul", { class: "plain" }, seats),
    h("p", { class: "muted" }, EXPLAINED[method]),
  );
}

/** What follows a move in the play by play. @param {GradedMove | undefined} decision */
export function markOf(decision) {
  return decision?.mistake ? ` (mistake, ${figure(-roughly(decision.loss ?? 0))})` : "";
}

/** Ring the cards of the better move, and of the one that was made. @param {HTMLElement} root @param {GradedMove} decision */
export function markCards(root, decision) {
  if (!isMarked(decision)) return;
  /** @param {string} move */
  const places = (move) => {
    if (move === "draw") return [".heap.stock > .card"];
    if (move === "take") return [".heap.pile .card:last-child"];
    const held = cardsIn(move).map((card) => card.split("=")[0]);
    return held.map((card) => `:is([data-place="seat-${decision.seat}"], .heap.pile) [data-card="${card}"]`);
  };
  for (const place of decision.mistake ? places(decision.move) : []) root.querySelector(place)?.classList.add("worse");
  for (const place of places(decision.best)) root.querySelector(place)?.classList.add("better");
}
