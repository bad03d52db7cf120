import assert from "node:assert/strict";
import { test } from "node:test";
import { load, save } from "#web/browser/storage.js";

/** As in a browser, the items are the object's own keys. */
class Storage {
  get length() {
    return Object.keys(this).length;
  }
  getItem(key) {
    return this[key] ?? null;
  }
  setItem(key, text) {
    this[key] = text;
  }
  removeItem(key) {
    delete this[key];
  }
}

test("a full browser forgets old tables but not the seat of a long game", () => {
  globalThis.localStorage = new Storage();
  const keep = (name, at) => localStorage.setItem(`meldhall:${name}`, JSON.stringify({ at, value: "kept" }));
  const oldest = ["tournament:e:player", "table:long:seat:0", "table:left:seat:0"];
  for (const name of [...oldest, "table:left:over:0"]) keep(name, 0);
  for (let at = 1; at <= 600; at++) keep(`table:${at}:seat:0`, at);

  save("name", "Ann");

  assert.deepEqual(oldest.map(load), ["kept", "kept", null]);
});
