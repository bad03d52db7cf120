import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Ceremony } from "#web/fair/ceremony.js";
import { receiptsOf } from "#web/fair/receipts.js";

globalThis.reportError = assert.ifError;

const log = readFileSync(new URL("../../release/format-1/gin.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

test("a false signature on a move does not take the place of a receipt", async () => {
  const at = log.findIndex(({ type }) => type === "dealt");
  const [dealt, move] = log.slice(at);
  const entries = [...log.slice(0, at + 1), { ...move, key: dealt.key, sig: dealt.sig }];

  const ceremony = await new Promise((resolve) => {
    const made = new Ceremony({ table: dealt.stream, seat: 0, entropy: "" }, () => resolve(made));
    made.hear({ seq: entries.length, entries, view: { seats: [{}] } });
  });

  assert.equal(ceremony.fault, `The signature on entry ${move.seq} is wrong.`);
  assert.deepEqual(
    receiptsOf([dealt.stream]).map(({ type }) => type),
    ["seating_closed", "dealt"],
  );
});
