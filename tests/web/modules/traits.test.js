// The views here are of games that do not exist, so a module that worked out the game from its board would fail.

import assert from "node:assert/strict";
import { test } from "node:test";
import { wildRank } from "#web/table/cards.js";
import { offer } from "#web/table/choices.js";
import { declarationFault, meldKind, meldRules } from "#web/table/melds.js";
import { OwnCards } from "#web/table/own-cards.js";
import { countName, progressWords } from "#web/table/status.js";

const cards = (text) => text.split(" ");

function viewOf(traits, board = {}, hand = []) {
  return { traits, hand, hand_number: 3, legal: [], board: { phase: "play", melds: [], pile: [], ...board } };
}

/** The choices of a player who has selected every card. */
function choicesIn(view) {
  const ownCards = new OwnCards("t-traits", 0);
  ownCards.follow(view);
  for (const held of ownCards.cards) ownCards.toggle(held);
  return offer(view, view.board, ownCards).choices;
}

test("an ace follows a king only where the traits say so", () => {
  const kind = (view) => meldKind(cards("Qs Ks As"), meldRules(view));

  assert.equal(kind(viewOf({}, { spread: true, wild: "7d" })), null);
  assert.equal(kind(viewOf({ aces_high: true })), "pure run");
});

test("a wild rank does not make a game one of declarations", () => {
  const view = viewOf({}, { wild: "7d" }, cards("2c 3c 4c"));

  assert.equal(choicesIn(view)[0].move, "meld 2c 3c 4c");
  assert.equal(countName(view), "Deadwood");
});

test("a joker is melded in a game that has no wild rank", () => {
  const [meld] = choicesIn(viewOf({}, { spread: true }, cards("X 2c 4c 9d 9h 9s")));

  assert.deepEqual(meld.move.slice("meld ".length).split(", ").sort(), ["2c X=3c 4c", "9s 9h 9d"].sort());
});

test("a joker that is turned up names the rank that the traits give", () => {
  assert.equal(wildRank(viewOf({ joker_names: "2" }, { wild: "X" })), "2");
});

test("a declaration needs the runs that the traits ask for", () => {
  const groups = ["2c 3c 4c", "8d 9d X"].map(cards);
  const fault = (runs, pure_runs) => declarationFault(groups, { acesHigh: false, wild: null }, { runs, pure_runs });

  assert.equal(fault(2, 1), null);
  assert.equal(fault(3, 1), "You need three runs, and have two.");
  assert.equal(fault(2, 2), "You need two pure runs, and have one.");
});

test("the progress of a match names what it is played to", () => {
  assert.equal(progressWords(viewOf({ target: 1500 })), "Hand 3 · to 1,500");
  assert.equal(progressWords(viewOf({ out_at: 61, hands: 5 })), "Hand 3 of 5 · out at 61");
});
