/** What a newcomer needs to be told at this moment of a turn, by what the table's rules allow. */

import { rankText, wildRank } from "./cards.js";

/** @typedef {{name: string, words: import("./cards.js").Phrase}} Lesson */

/** The most pressing comes first. @param {View} view @returns {Lesson[]} */
export function lessonsFor(view) {
  const { board, traits, legal } = view;
  if (!board || !legal.length) return [];
  const may = (/** @type {string} */ verb) => legal.some((move) => move.startsWith(verb));
  const picking = may("draw") || may("take") || may("pass");
  const { betting, knocking, declaring } = traits;
  const melding = !betting && !knocking && !declaring;
  const limit = board.knock_limit ? `to ${board.knock_limit} or less` : "to nothing";
  /** @type {[name: string, applies: unknown, ...words: Lesson["words"]][]} */
  const lessons = [
    ["bet", betting && may("bet"), "You get three cards, and the lower count beats the house. The chips are for fun."],
    [
      "raise",
      betting && may("raise"),
      `A pair counts nothing, nor do neighbours in one suit. Raise on ${betting?.qualifying} or less.`,
    ],
    ["aim", picking, "Collect sets, like ", ["7s", "7h", "7d"], ", and runs, like ", ["4c", "5c", "6c"], "."],
    ["knock", may("knock"), "A knock ends the hand. You score if you have less deadwood than your opponent."],
    [
      "deadwood",
      knocking && may("discard"),
      `Cards in no set or run are deadwood. Get it ${limit}, and you may knock.`,
    ],
    ["declare", declaring && may("discard"), `To win, meld all your cards and declare. ${runsNeeded(declaring)}`],
    [
      "wild",
      board.wild && picking,
      `Jokers and every ${rankText(wildRank(view) ?? "")} are wild in this hand: they stand for any card.`,
    ],
    ["drop", may("drop"), "With a poor hand you may drop out, for a fixed cost."],
    ["meld", may("meld"), "You have a meld. Tap its cards and then Meld, to put it on the table."],
    [
      "points",
      board.spots.some(({ played }) => played),
      "Each card that you lay down scores for you, even on another player’s meld.",
    ],
    ["layoff", may("layoff"), "You can add to a meld on the table, anyone’s. Tap your card, and then that meld."],
    ["swap", may("swap"), "You hold the card that a joker on the table stands for. Swap it, and the joker is yours."],
    [
      "out",
      melding && may("discard"),
      "A turn ends with a discard. Cards left in your hand count against you, so go out first.",
    ],
    ["deep", may("take "), "You may take down to a lit card in the pile, if you play that card at once."],
    [
      "joker",
      traits.jokers && view.hand?.includes("X"),
      "Your joker stands for any card, in a meld with two real ones.",
    ],
    ["pile", !betting && may("take"), "Take the face-up card only if it helps you: everyone sees what you take."],
  ];
  return lessons.filter(([, applies]) => applies).map(([name, , ...words]) => ({ name, words }));
}

/** @param {DeclarationRules | undefined} declaring */
function runsNeeded(declaring) {
  if (!declaring?.runs) return "";
  const pure = declaring.pure_runs ? `, ${declaring.pure_runs} with no wild card standing in` : "";
  return `You need ${declaring.runs === 1 ? "1 run" : `${declaring.runs} runs`}${pure}.`;
}
