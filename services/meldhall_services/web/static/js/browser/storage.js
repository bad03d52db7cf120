/** What this browser remembers. Where storage is refused, it lasts as long as the page. */

const PREFIX = "meldhall:";
const MOST_ITEMS = 600; // past this, the tables left longest ago are forgotten

/** @type {Map<string, unknown>} */
const unsaved = new Map();

/** @param {string} name @returns {Json} */
export function load(name) {
  return unsaved.get(name) ?? read(PREFIX + name)?.value ?? null;
}

/** Returns whether it will outlast the page. @param {string} name @param {unknown} value */
export function save(name, value) {
  try {
    if (localStorage.length > MOST_ITEMS) forgetOldest();
    localStorage.setItem(PREFIX + name, JSON.stringify({ at: Date.now(), value }));
    unsaved.delete(name);
  } catch {
    unsaved.set(name, value);
  }
  return !unsaved.has(name);
}

/** @param {string} name */
export function forget(name) {
  unsaved.delete(name);
  if (read(PREFIX + name)) localStorage.removeItem(PREFIX + name);
}

/** Calls the listener when another tab may have changed it. @param {string} name @param {() => void} listener */
export function onSavedElsewhere(name, listener) {
  addEventListener("storage", ({ key }) => (key === null || key === PREFIX + name) && listener());
  addEventListener("pageshow", ({ persisted }) => persisted && listener());
}

/** The names that match, the latest to be saved first. @param {RegExp} pattern */
export function savedNames(pattern) {
  const names = [...new Set([...unsaved.keys(), ...storedNames()])].filter((name) => pattern.test(name));
  const dated = names.map((name) => ({ name, at: read(PREFIX + name)?.at ?? 0 }));
  return dated.sort((a, b) => b.at - a.at).map(({ name }) => name);
}

function storedNames() {
  try {
    return Object.keys(localStorage).flatMap((key) => (key.startsWith(PREFIX) ? [key.slice(PREFIX.length)] : []));
  } catch {
    return [];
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

/** A table goes whole, and not while a seat there may be in play. A tournament's tokens stay: they cannot be had again. */
function forgetOldest() {
  const tableOf = (/** @type {string} */ key) => key.split(":")[2];
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(`${PREFIX}table:`));
  const newestFirst = keys.map((key) => ({ key, at: read(key)?.at ?? 0 })).sort((a, b) => b.at - a.at);
  const kept = new Set(newestFirst.slice(0, MOST_ITEMS / 2).map(({ key }) => tableOf(key)));
  for (const key of keys) if (/:seat:\d+$/.test(key) && !read(key.replace(":seat:", ":over:"))) kept.add(tableOf(key));
  for (const key of keys) if (!kept.has(tableOf(key))) localStorage.removeItem(key);
}
