import assert from "node:assert/strict";
import { test } from "node:test";
import { lessonsFor } from "#web/table/lessons.js";

function taught(legal, traits = {}, board = {}) {
  const lessons = lessonsFor({ legal, traits, hand: [], board: { spots: [{}, {}], ...board } });
  return Object.fromEntries(lessons.map(({ name, words }) => [name, words.flat().join("")]));
}

test("nothing is taught out of turn", () => {
  assert.deepEqual(taught([]), {});
});

test("laid cards are said to score only where they do", () => {
  assert.deepEqual(Object.keys(taught(["discard 2c"])), ["out"]);
  assert.deepEqual(Object.keys(taught(["discard 2c"], {}, { spots: [{ played: 0 }, { played: 6 }] })), [
    "points",
    "out",
  ]);
});

test("a tip follows the table's own options", () => {
  assert.match(taught(["discard 2c"], { knocking: true }, { knock_limit: 7 }).deadwood, /to 7 or less/);
  assert.match(taught(["discard 2c"], { knocking: true }, { knock_limit: 0 }).deadwood, /to nothing/);
  assert.match(taught(["discard 2c"], { declaring: { runs: 2, pure_runs: 1 } }).declare, /2 runs, 1 with no wild/);
  assert.match(taught(["discard 2c"], { declaring: { runs: 1, pure_runs: 0 } }).declare, /You need 1 run\.$/);
});
