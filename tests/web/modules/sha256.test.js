import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { sha256 } from "#web/fair/sha256.js";

test("sha256 agrees with OpenSSL at every length of padding", () => {
  for (const length of [...Array(200).keys(), 20_000]) {
    const message = createHash("shake128", { outputLength: length }).update(String(length)).digest();

    assert.deepEqual(Buffer.from(sha256(Uint8Array.from(message))), createHash("sha256").update(message).digest());
  }
});
