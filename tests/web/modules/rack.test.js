import assert from "node:assert/strict";
import { test } from "node:test";
import { cardsOf, Rack } from "#web/table/rack.js";

test("of twins it is the selected one that leaves the hand", () => {
  const rack = new Rack("t-twins", 0);
  rack.follow({ hand_number: 1, hand: ["5h", "5h", "6h", "9c"] });
  rack.group([rack.cards[0], rack.cards[2]]);
  rack.toggle(rack.cards[0]);

  rack.play();
  rack.follow({ hand_number: 1, hand: ["5h", "6h", "9c"] });

  assert.deepEqual(rack.groups.map(cardsOf), [["6h"], ["5h", "9c"]]);
});
