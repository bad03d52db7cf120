/** What this browser remembers. Where storage is refused, it lasts as long as the page. */

const PREFIX = "meldhall:";
const MOST_ITEMS = 600; // past this, those written longest ago are forgotten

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

/** Only a table's items go: a tournament's tokens cannot be had again. */
function forgetOldest() {
  const items = Object.keys(localStorage)
    .filter((key) => key.startsWith(`${PREFIX}table:`))
    .map((key) => ({ key, at: read(key)?.at ?? 0 }))
    .sort((a, b) => a.at - b.at);
  for (const { key } of items.slice(0, -MOST_ITEMS / 2)) localStorage.removeItem(key);
}
