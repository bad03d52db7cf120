import assert from "node:assert/strict";
import { test } from "node:test";
import { cardsOf, OwnCards } from "#web/table/own-cards.js";

test("of twins it is the selected one that leaves the hand", () => {
  const ownCards = new OwnCards("t-twins", 0);
  ownCards.follow({ hand_number: 1, hand: ["5h", "5h", "6h", "9c"] });
  ownCards.group([ownCards.cards[0], ownCards.cards[2]]);
  ownCards.toggle(ownCards.cards[0]);

  ownCards.play();
  ownCards.follow({ hand_number: 1, hand: ["5h", "6h", "9c"] });

  assert.deepEqual(ownCards.groups.map(cardsOf), [["6h"], ["5h", "9c"]]);
});
