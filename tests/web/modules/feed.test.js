import assert from "node:assert/strict";
import { test } from "node:test";
import { follow } from "#web/server/feed.js";

globalThis.addEventListener = () => {};
globalThis.document = new EventTarget();

test("a burst of frames is drawn once with every entry and the last view", async () => {
  const frames = [1, 2, 3].map((seq) => ({ seq, entries: [{ seq }], view: { seq } }));
  globalThis.fetch = async () => new Response(frames.map((each) => `data: ${JSON.stringify(each)}\n\n`).join(""));

  const frame = await new Promise((resolve) => {
    const feed = follow("/burst", { onFrame: (first) => [feed.stop(), resolve(first)] });
  });

  assert.deepEqual(frame, { seq: 3, entries: [{ seq: 1 }, { seq: 2 }, { seq: 3 }], view: { seq: 3 } });
});
