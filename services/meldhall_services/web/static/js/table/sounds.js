/** What a table sounds like. */

import { isOn } from "../alerts/settings.js";
import { notes, swishes } from "../alerts/sound.js";

const [C, E, G, HIGH_C, HIGH_E] = [523.25, 659.25, 783.99, 1046.5, 1318.5]; // hertz

/** Of several that fall together, the first in this list is heard. */
const SOUNDS = {
  match: () => notes([C, E, G, HIGH_C, G, HIGH_C, HIGH_E], 0.1, 0.7),
  hand: () => notes([C, E, G, HIGH_C], 0.09, 0.6),
  deal: () => swishes(10, 0.06),
  meld: () => notes([C, G], 0.07, 0.45),
  card: () => swishes(1, 0),
};

/** @typedef {keyof typeof SOUNDS} Sound */

/** @type {Record<string, Sound>} */
const OF_ENTRY = {
  dealt: "deal",
  reshuffled: "deal",
  melded: "meld",
  laid_off: "meld",
  swapped: "meld",
  knocked: "meld",
  drew: "card",
  took: "card",
  discarded: "card",
};

/** @param {Sound} name */
export function playSound(name) {
  if (isOn("cards") && !document.hidden) SOUNDS[name]();
}

/** @param {Entry[]} entries those that have just led to this view @param {View} view */
export function soundEntries(entries, view) {
  const heard = entries.map(({ type }) => OF_ENTRY[type]);
  const names = /** @type {Sound[]} */ (Object.keys(SOUNDS));
  const name = winIn(entries, view) ?? names.find((each) => heard.includes(each));
  if (name) playSound(name);
}

/** What has just been won, by the viewer or, for a spectator, by anyone. @param {Entry[]} entries @param {View} view */
export function winIn(entries, { seat, ending, score, traits }) {
  const has = (/** @type {string} */ type) => entries.some((entry) => entry.type === type);
  const counts = (/** @type {number | null} */ winner) => winner !== null && (seat === null || winner === seat);
  if (has("match_ended") && ending?.winners.some(counts)) return "match";
  if (!has("hand_scored") || !score) return null;
  const beatsHouse = traits.betting && seat !== null && score.points[seat] > 0;
  return beatsHouse || counts(score.winner) ? "hand" : null;
}
