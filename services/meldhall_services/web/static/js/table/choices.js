/** What a seat may do now, given what it has selected: a prompt, and the buttons that go with it. */

import { JOKER, unnamed } from "../fair/jokers.js";
import { cardsIn, isWild, notated, wildRank } from "./cards.js";
import { confirmDeclaration, confirmDrop, pickDeepTake } from "./confirm.js";
import { moveAmong, waysToLayOff, waysToMeld, waysToSwap } from "./layings.js";
import { asMelds, deadwoodOf, meldKind, meldRules } from "./melds.js";
import { cardsOf } from "./own-cards.js";

/** @import {Phrase} from "./cards.js" */
/** @import {OwnCards} from "./own-cards.js" */

/**
 * @typedef {object} Choice
 * @property {string} name what it is, whatever its label says
 * @property {Phrase} label
 * @property {string | (() => Promise<string | null>)} [move] a function asks the player first
 * @property {string} [why] what stands in its way, if it has no move
 * @property {boolean} [primary]
 */

/** @typedef {{prompt: string, choices: Choice[]}} Offer */

/** For the seat to move. @param {View} view @param {Board} board @param {OwnCards} ownCards @returns {Offer} */
export function offer(view, board, ownCards) {
  if (board.phase === "bet") return { prompt: "Bet first, then see your cards.", choices: [] };
  if (board.phase === "raise") {
    const ante = board.spots[view.seat ?? 0].ante;
    const choices = [
      { name: "fold", label: ["Fold"], move: "fold" },
      { name: "raise", label: [`Raise ${ante}`], move: "raise", primary: true },
    ];
    return { prompt: "Raise or fold. The lower count wins.", choices };
  }
  return board.phase === "play" || board.phase === "knock" ? plays(view, board, ownCards) : pickUps(view, board);
}

/** The depths from which the pile may be taken. @param {View} view */
export function depthsOpen(view) {
  return view.legal.filter((move) => move.startsWith("take")).map((move) => Number(move.split(" ")[1] ?? 1));
}

/** @param {View} view @param {Board} board @returns {Offer} */
function pickUps(view, board) {
  const may = (/** @type {string} */ move) => view.legal.includes(move);
  const deep = depthsOpen(view).some((depth) => depth > 1);
  const cost = board.drop_cost;
  /** @type {(Choice | false)[]} */
  const choices = [
    cost !== undefined && { name: "drop", label: [`Drop for ${cost}`], move: () => confirmDrop(view, cost) },
    may("pass") && { name: "pass", label: ["Pass"], move: "pass" },
    may("draw") && { name: "draw", label: ["Draw"], move: "draw", primary: true },
    may("take") && { name: "take", label: ["Take ", board.pile.slice(-1)], move: "take", primary: true },
    deep && { name: "deep", label: ["Take more…"], move: () => pickDeepTake(view, null) },
  ];
  return { prompt: pickUpPrompt(view, board, may, deep), choices: choices.filter((choice) => choice !== false) };
}

/** @param {View} view @param {Board} board @param {(move: string) => boolean} may @param {boolean} deep */
function pickUpPrompt(view, board, may, deep) {
  if (board.phase === "offer") return "Take the upcard, or pass.";
  if (board.phase === "wall")
    return `The stock is done. ${may("take") ? "Take and knock, or pass." : "Pass to end the hand."}`;
  if (!may("draw")) return "The stock is empty. Take, or pass to end the hand.";
  const wildOnTop = board.pile.slice(-1).some((card) => isWild(card, wildRank(view)));
  if (!may("take")) return wildOnTop ? "Draw: a wild card cannot be taken." : "Draw from the stock.";
  return deep ? "Draw, or take down to a lit card." : "Draw, or take from the pile.";
}

/** @param {View} view @param {Board} board @param {OwnCards} ownCards @returns {Offer} */
function plays(view, board, ownCards) {
  const chosen = cardsOf(ownCards.chosen);
  if (view.traits.knocking) return withKnock(view, board, ownCards);
  if (view.traits.declaring) return withDeclaration(view, ownCards, view.traits.declaring);
  const layings = chosen.length ? layingsOf(view, ownCards) : suggestedLayings(view, ownCards);
  const prompt = layingPrompt(chosen, layings);
  const throwing = chosen.length > 1 ? [] : [{ ...discard(view, chosen), primary: !layings.length }];
  return { prompt, choices: [...layings, ...throwing] };
}

/** @param {Card[]} chosen @param {Choice[]} layings */
function layingPrompt(chosen, layings) {
  if (layings.some(({ name }) => name === "swap")) return "Tap the lit meld to swap for its joker.";
  if (!chosen.length) return "Tap cards to play, then discard one.";
  if (!layings.some(({ name }) => name === "layoff")) return "Meld three or more, or discard one.";
  return chosen.length > 1 ? "Lay them off on a lit meld." : "Lay it off on a lit meld, or discard it.";
}

/** @param {View} view @param {Card[]} chosen @returns {Choice} */
export function discard(view, chosen) {
  const name = "discard";
  if (chosen.length !== 1) return { name, label: ["Discard"], why: "Select one card to discard" };
  const [label, move] = [["Discard ", chosen], `discard ${chosen[0]}`];
  if (view.legal.includes(move)) return { name, label, move, primary: true };
  const why =
    view.board?.phase === "knock"
      ? "You took the last card, so you must knock"
      : "You cannot discard the card that you have just taken";
  return { name, label, why };
}

/** The player's own groups are respected where they are melds. @param {View} view @param {OwnCards} ownCards @returns {Choice} */
export function meld(view, ownCards) {
  const rules = meldRules(view);
  const own = ownCards.groups
    .map((group) => cardsOf(group.filter((held) => ownCards.selected.has(held))))
    .filter((cards) => cards.length);
  const melds = own.every((cards) => meldKind(cards, rules)) ? own : asMelds(own.flat(), rules);
  if (!melds?.length) {
    const natural = own.flat().includes(JOKER) ? ", with at least two that are no jokers" : "";
    return {
      name: "meld",
      label: ["Meld"],
      why: `A meld is three or four of a rank, or three or more in a row of one suit${natural}`,
    };
  }
  const label = [melds.length > 1 ? `Meld ${melds.length} groups` : "Meld"];
  return { name: "meld", label, move: moveAmong(waysToMeld(view, melds)), primary: true };
}

/** @param {View} view @param {OwnCards} ownCards @returns {Choice[]} */
function layingsOf(view, ownCards) {
  const chosen = cardsOf(ownCards.chosen);
  const [swap, layOff] = [waysToSwap, waysToLayOff].map((ways) => moveAmong(ways(view, chosen)));
  const melding = meld(view, ownCards);
  if (!swap && !layOff) return chosen.length > 1 ? [melding] : [];
  const choices = [
    melding,
    { name: "swap", label: ["Swap"], move: swap, primary: true },
    { name: "layoff", label: ["Lay off"], move: layOff, primary: true },
  ];
  return choices.filter(({ move }) => move);
}

/** With nothing selected, one thing that could go on the table. @param {View} view @param {OwnCards} ownCards @returns {Choice[]} */
function suggestedLayings(view, ownCards) {
  /** @param {string} name @param {Phrase} label @param {import("./confirm.js").Way[]} ways */
  const suggest = (name, label, ways) => [{ name, label, move: moveAmong(ways), primary: true }];
  /** @param {string} verb */
  const listed = (verb) =>
    view.legal.filter((move) => move.startsWith(verb) && !move.includes(",")).map((move) => cardsIn(move).map(unnamed));
  const [[swapped], melds, [laid]] = ["swap", "meld", "layoff"].map(listed);
  if (swapped) return suggest("swap", ["Swap ", swapped], waysToSwap(view, swapped));
  const grouped = [...ownCards.groups.map(cardsOf), ...(view.arrangement?.melds ?? [])].flatMap((cards) =>
    melds.filter((meld) => `${[...meld].sort()}` === `${[...cards].sort()}`),
  );
  const cards = grouped[0] ?? melds[0];
  if (cards) {
    const label = cards.length > 4 ? [`Meld ${cards.length} cards`] : ["Meld ", cards];
    return suggest("meld", label, waysToMeld(view, [cards]));
  }
  return laid ? suggest("layoff", ["Lay off ", laid], waysToLayOff(view, laid)) : [];
}

/** The player's groups without the selected card. @param {OwnCards} ownCards */
function groupsKept(ownCards) {
  return ownCards.groups
    .map((group) => cardsOf(group.filter((held) => !ownCards.selected.has(held))))
    .filter((cards) => cards.length);
}

/** @param {View} view @param {Board} board @param {OwnCards} ownCards @returns {Offer} */
function withKnock(view, board, ownCards) {
  const chosen = cardsOf(ownCards.chosen);
  const knocks = view.legal.filter((move) => move.startsWith("knock"));
  const move = chosen.length ? knocks.find((move) => move === `knock ${chosen.join(" ")}`) : knocks[0];
  const choices = [discard(view, chosen)];
  if (move) {
    const label = move === "knock" ? ["Big gin"] : ["Knock with ", cardsIn(move)];
    choices.unshift({ name: "knock", label, move, primary: true });
  } else if (chosen.length < 2) {
    const why = `To knock, your discard must leave ${board.knock_limit ? `deadwood of ${board.knock_limit} or less` : "no deadwood"}`;
    choices.unshift({ name: "knock", label: ["Knock"], why });
  }
  if (move && chosen.length && ownCards.order === "own") {
    const melds = groupsKept(ownCards).filter((cards) => meldKind(cards, meldRules(view)));
    const left = deadwoodOf(groupsKept(ownCards).flat(), view.traits) - deadwoodOf(melds.flat(), view.traits);
    const own = { name: "own", label: [`Knock as grouped: ${left}`], move: `${move} with ${notated(melds)}` };
    if (melds.length && left <= (board.knock_limit ?? 0)) choices.push(own);
  }
  return {
    prompt: knocks.length ? "Knock now, or discard and play on." : "Tap a card, then discard it.",
    choices,
  };
}

/** @param {View} view @param {OwnCards} ownCards @param {DeclarationRules} declaring @returns {Offer} */
function withDeclaration(view, ownCards, declaring) {
  const chosen = cardsOf(ownCards.chosen);
  const winning = view.legal.find((move) => move.startsWith("declare"));
  /** @type {Choice} */
  let declare = { name: "declare", label: ["Declare"], why: "Select the one card to throw away as you declare" };
  if (chosen.length === 1) {
    const primary = view.legal.includes(`declare ${chosen[0]}`);
    declare = {
      name: "declare",
      label: ["Declare…"],
      move: () => confirmDeclaration(view, chosen[0], groupsKept(ownCards), declaring),
      primary,
    };
  } else if (winning && !chosen.length) {
    declare = { name: "declare", label: ["Declare with ", cardsIn(winning)], move: winning, primary: true };
  }
  const prompt = winning ? "Your cards are ready to declare." : "Tap a card, then discard it.";
  const throwing = { ...discard(view, chosen), primary: !declare.primary };
  return { prompt, choices: chosen.length > 1 ? [throwing] : [declare, throwing] };
}
