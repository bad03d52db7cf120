import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { canonical, follows, GENESIS, seatCommitment, signatureHolds } from "#web/fair/chain.js";

const { jcs, seat, chain } = JSON.parse(readFileSync(new URL("../../log/vectors.json", import.meta.url), "utf8"));
const [first] = chain.entries;
const entries = [first, { ...first, at: 1 }, { ...first, hash: "00".repeat(32) }];

test("canonical JSON is that of the log vectors", () => {
  assert.equal(Buffer.from(canonical(jcs.value)).toString("hex"), jcs.utf8_hex);
});

test("a seat's commitment is that of the log vectors", async () => {
  assert.equal(await seatCommitment(seat.stream, seat.seat, seat.entropy), seat.commitment);
});

test("an entry with a changed field or hash does not follow", async () => {
  assert.deepEqual(await Promise.all(entries.map((entry) => follows(entry, GENESIS))), [true, false, false]);
});

test("a signature holds for its own hash alone", async () => {
  assert.deepEqual(await Promise.all(entries.map(signatureHolds)), [true, true, false]);
});
