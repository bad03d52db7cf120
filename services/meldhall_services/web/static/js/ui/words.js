/** Numbers, times and lists as people read them. */

/** @param {number} value */
export function figure(value) {
  return value.toLocaleString("en", { maximumFractionDigits: 2 }).replace("-", "−");
}

/** @param {number} value */
export function signed(value) {
  return (value > 0 ? "+" : "") + figure(value);
}

/** @param {number} count @param {string} noun */
export function counted(count, noun, plural = `${noun}s`) {
  return `${figure(count)} ${count === 1 ? noun : plural}`;
}

/** @param {string[]} items */
export function listed(items) {
  return new Intl.ListFormat("en-GB").format(items);
}

/** @param {number} place */
export function ordinal(place) {
  const endings = /** @type {Record<string, string>} */ ({ one: "st", two: "nd", few: "rd" });
  return place + (endings[new Intl.PluralRules("en", { type: "ordinal" }).select(place)] ?? "th");
}

/** `max_hands` as "Max hands". @param {string} name */
export function labelled(name) {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

/** @param {OptionValue} value */
export function optionWords(value) {
  return typeof value === "boolean" ? (value ? "On" : "Off") : labelled(`${value}`);
}

/** As 0:42 or 1:02:03. @param {number} ms */
export function clockTime(ms) {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const padded = (/** @type {number} */ part) => String(part).padStart(2, "0");
  return `${hours ? `${hours}:${padded(minutes)}` : minutes}:${padded(seconds % 60)}`;
}

/** As "45 s", "2 min", "23 h" or "1 day", rounded down. @param {number} seconds */
export function duration(seconds) {
  if (seconds >= 86_400) return counted(Math.floor(seconds / 86_400), "day");
  if (seconds >= 7_200 || seconds === 3_600) return `${Math.floor(seconds / 3_600)} h`;
  if (seconds >= 120 || seconds === 60) return `${Math.floor(seconds / 60)} min`;
  return `${Math.max(0, Math.floor(seconds))} s`;
}

/** @param {number} at milliseconds since 1970 */
export function ago(at) {
  const minutes = Math.floor((Date.now() - at) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)} h ago`;
  return day(at);
}

/** As "4 Jan 2027". @param {number} at milliseconds since 1970 */
export function day(at) {
  return new Date(at).toLocaleDateString("en-GB", { dateStyle: "medium" });
}
