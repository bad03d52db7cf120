/** An analysis in a learner's words. */

import { cardsIn } from "../../table/cards.js";
import { counted, signed } from "../../ui/words.js";

/** @import {Phrase} from "../../table/cards.js" */

const UNGRADED = {
  timed_out: "The clock makes the next move, so it is not graded.",
  unnamed_card: "The record does not name a card that was drawn, so the next move is not graded.",
};
const PLAIN = /** @type {Record<string, string>} */ ({ draw: "draw from the stock", take: "take from the pile" });
const NOTABLE_LUCK = 2; // points

/** To a tenth, or if that would be nothing, to a hundredth. @param {number} value */
export function roughly(value) {
  return Number(value.toFixed(Math.abs(value) < 0.05 ? 2 : 1)) + 0;
}

/** @param {number} value @param {HandAnalysis["method"]} method */
export function amount(value, method) {
  return counted(roughly(value), method === "exact" ? "chip" : "point");
}

/** A move in record notation, with its cards as cards. @param {string} move @returns {Phrase} */
export function movePhrase(move) {
  const words = (PLAIN[move] ?? move).replace("layoff", "lay off").replace(/^knock (?=\S)/, "knock, discarding ");
  const cards = cardsIn(words);
  return words.split(/(\b(?:(?:X=)?[A2-9TJQK][cdhs]|X)\b)/).map((part) => (cards.includes(part) ? [part] : part));
}

/** Of the move that is about to be made. @param {GradedMove} decision @param {HandAnalysis} hand @param {string} name @returns {Phrase} */
export function advice({ move, best, loss, mistake }, { method }, name) {
  const will = [`${name} will `, ...movePhrase(move)];
  if (loss === null) {
    return move === best
      ? [...will, ", as the strong bot would."]
      : [...will, ". The strong bot would ", ...movePhrase(best), "."];
  }
  if (move === best) return [...will, ", which is best."];
  if (mistake)
    return [...will, `: a mistake that costs ${amount(loss, method)} on average. Better: `, ...movePhrase(best), "."];
  return [...will, ". The engine would ", ...movePhrase(best), ", but cannot be sure that it is better."];
}

/** What is said of the position after an entry: its luck, and the move that follows. @param {HandAnalysis} hand @param {number} seq @param {View} view @param {(seat: number) => boolean} sees @returns {Phrase} */
export function comment(hand, seq, view, sees) {
  if (hand.too_long) return ["This hand is too long to analyse."];
  const lucks = hand.luck.filter((each) => each.seq === seq && sees(each.seat) && each.kind === "draw");
  const next = hand.decisions.find((each) => each.seq === seq + 1 && sees(each.seat));
  const ungraded = hand.ungraded.find((each) => each.seq === seq + 1);
  return [
    ...lucks.map(({ luck }) => {
      const kind = Math.abs(luck) < NOTABLE_LUCK ? "An ordinary" : luck > 0 ? "A lucky" : "An unlucky";
      return `${kind} draw (${signed(roughly(luck))}). `;
    }),
    ...(next ? advice(next, hand, view.seats[next.seat].name) : []),
    ...(ungraded ? [UNGRADED[ungraded.why]] : []),
  ];
}

/** @param {number} luck @param {HandAnalysis["method"]} method */
export function luckWords(luck, method) {
  return roughly(luck) ? `${amount(Math.abs(luck), method)} ${luck > 0 ? "better" : "worse"} than average` : "average";
}
