/** What this browser remembers. Where storage is refused, it lasts as long as the page. */

const PREFIX = "meldhall:";
const MOST_ITEMS = 600; // past this, the tables left longest ago are forgotten

/** @type {Map<string, unknown>} */
const unsaved = new Map();

/** @param {string} name @returns {Json} */
export function load(name) {
  return unsaved.get(name) ?? read(PREFIX + name)?.value ?? null;
}

/** @param {string} name @param {unknown} value */
export function save(name, value) {
  try {
    if (localStorage.length > MOST_ITEMS) forgetOldest();
    localStorage.setItem(PREFIX + name, JSON.stringify({ at: Date.now(), value }));
    unsaved.delete(name);
  } catch {
    unsaved.set(name, value);
  }
}

/** @param {string} key */
function read(key) {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** A table goes whole, so a long game keeps its seat. A tournament's tokens stay, since they cannot be had again. */
function forgetOldest() {
  const tableOf = (/** @type {string} */ key) => key.split(":")[2];
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(`${PREFIX}table:`));
  const newestFirst = keys.map((key) => ({ key, at: read(key)?.at ?? 0 })).sort((a, b) => b.at - a.at);
  const kept = new Set(newestFirst.slice(0, MOST_ITEMS / 2).map(({ key }) => tableOf(key)));
  for (const key of keys) if (!kept.has(tableOf(key))) localStorage.removeItem(key);
}
