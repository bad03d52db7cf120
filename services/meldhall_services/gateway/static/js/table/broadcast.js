/** Watching live or behind a delay: the choice of it, and the feed that goes with it. */

import { field, select } from "../kit/forms.js";

export const USUAL_DELAY = 30;
export const OBS_HINT = "In OBS, add a Browser source with this address, 1920 wide and 1080 high.";

/** @type {[number | string, string][]} */
const DELAYS = [
  ["", "Live, with the hands hidden"],
  [USUAL_DELAY, "All cards, at least 30 seconds behind"],
  [300, "All cards, at least 5 minutes behind"],
  [900, "All cards, at least 15 minutes behind"],
];

/** The `delay` in this page's address, in seconds, or null. */
export function delayInAddress() {
  const delay = new URLSearchParams(location.search).get("delay");
  return delay ? Number(delay) : null;
}

/** With a delay the broadcast, with all cards; with null the live public view. @param {string} table @param {number | null} delay */
export function feedPath(table, delay) {
  return `/v1/tables/${table}/${delay === null ? "socket" : `broadcast?delay=${delay}`}`;
}

/** `query` gives the choice as the end of an overlay's address. @param {() => void} onchange */
export function delayField(onchange) {
  const delay = select(DELAYS, "", { onchange });
  return {
    element: field("Cards", delay, "A hand is shown only once it has been scored, however short the delay."),
    query: (/** @type {"?" | "&"} */ joint) => delay.value && `${joint}delay=${delay.value}`,
  };
}
