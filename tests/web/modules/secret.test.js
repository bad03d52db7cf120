import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { drawSecret, loginOf, readSecret, seedOf, writeSecret } from "#web/account/secret.js";

const SECRET = "0123456789abcdefghjkmnpqrstv";

test("drawn secrets differ, use all of Crockford's alphabet, and are read as they are written", () => {
  const drawn = Array.from({ length: 200 }, drawSecret);

  assert.equal(new Set(drawn).size, 200);
  assert.equal([...new Set(drawn.join(""))].sort().join(""), "0123456789abcdefghjkmnpqrstvwxyz");
  assert.deepEqual(drawn.map(writeSecret).map(readSecret), drawn);
  assert.equal(writeSecret(SECRET), "0123-4567-89ab-cdef-ghjk-mnpq-rstv");
});

test("a typed secret may have capitals, blanks, and letters in place of 0 and 1", () => {
  for (const start of ["OI", "ol", "0 L"])
    assert.equal(readSecret(` ${start}23 4567-89AB cdefghjk\tmnpq-rstv\n`), SECRET);
});

test("a mistyped secret is refused with its fault", () => {
  assert.throws(() => readSecret(SECRET.slice(1)), /28 letters and digits, and this has 27/);
  assert.throws(() => readSecret(`${SECRET}0`), /this has 29/);
  assert.throws(() => readSecret(SECRET.replace("v", "u")), /no “u”/);
});

test("the login and the seed are hashes of the secret under labels of their own", () => {
  const hashed = (label) => createHash("sha256").update(`["meldhall/1/${label}","${SECRET}"]`).digest("hex");

  assert.deepEqual([loginOf(SECRET), seedOf(SECRET)], [hashed("login"), hashed("signing-key")]);
});
