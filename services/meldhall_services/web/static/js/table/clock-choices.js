/** The clocks that a table can be given from a page. */

import { select } from "../ui/forms.js";
import { duration } from "../ui/words.js";

/** @typedef {Schemas["Clock"]} ClockTerms */

/** The server's own for a seek that names none, so that the page's seeks meet the API's. */
export const USUAL_CLOCK = { turn: 45, bank: 120 };

/** @type {[label: string, clock: ClockTerms | null][]} */
const CLOCKS = [
  ["No clock", null],
  ["Quick: 20 s a turn, 1 min spare", { turn: 20, bank: 60 }],
  ["Steady: 45 s a turn, 2 min spare", USUAL_CLOCK],
  ["Relaxed: 2 min a turn, 5 min spare", { turn: 120, bank: 300 }],
  ["By post: a day a turn", { turn: 86_400, bank: 0 }],
];

/** @param {ClockTerms | null} one @param {ClockTerms | null} other */
export function isSameClock(one, other) {
  return one?.turn === other?.turn && one?.bank === other?.bank;
}

/** As "45 s a turn, 2 min spare". @param {ClockTerms} clock */
export function clockWords({ turn, bank }) {
  return `${duration(turn)} a turn${bank ? `, ${duration(bank)} spare` : ""}`;
}

/** @param {ClockTerms | null} first the one that is chosen at first */
export function clockChoice(first) {
  const place = (/** @type {ClockTerms | null} */ wanted) => CLOCKS.findIndex(([, each]) => isSameClock(each, wanted));
  const control = select(
    CLOCKS.map(([label], index) => [index, label]),
    place(first),
  );
  return {
    control,
    chosen: () => CLOCKS[control.selectedIndex][1],
    /** @param {boolean} needed whether there must be a clock */
    require(needed) {
      control.options[0].disabled = needed;
      if (needed && !this.chosen()) control.selectedIndex = place(USUAL_CLOCK);
    },
  };
}
