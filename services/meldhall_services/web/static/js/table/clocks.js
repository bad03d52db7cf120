/** The clocks, which run by the server's time. */

import { h } from "../ui/dom.js";
import { clockTime } from "../ui/words.js";

const SHORT_MS = 10_000;

/** How far this device's steady time is ahead of each live view's. @type {WeakMap<View, number>} */
const skews = new WeakMap();

/** The clocks of this view, which has just arrived, are to run. Those of any other stand still. @param {View} view */
export function startClocks(view) {
  if (view.paused_at === null && !view.broadcast?.waiting) skews.set(view, performance.now() - view.now);
}

/** The time that a seat has left: its turn, then its bank. @param {View} view @param {number} seat */
export function clock(view, seat) {
  const bank = view.stage === "move" ? (view.clock?.banks_ms[seat] ?? 0) : 0;
  if (view.deadline === null || !view.awaited.includes(seat) || (view.broadcast && !view.hand_number)) return null;
  return countdown(view, view.deadline, bank);
}

/** The time from the view's moment to `end`, of which the last `bank` is shown apart. @param {View} view @param {number} end */
export function countdown(view, end, bank = 0) {
  const skew = skews.get(view);
  const until = skew === undefined ? null : end + skew;
  const element = h("span", { class: "clock", role: "timer", "data-until": until, "data-bank": bank });
  showTime(element, until === null ? end - (view.paused_at ?? view.now) : until - performance.now());
  return element;
}

/** @param {HTMLElement} element @param {number} left */
function showTime(element, left) {
  const bank = Number(element.dataset.bank);
  const text = bank && left > bank ? `${clockTime(left - bank)} + ${clockTime(bank)}` : clockTime(left);
  if (element.textContent !== text) element.textContent = text;
  element.classList.toggle("short", left <= Math.max(bank, SHORT_MS));
}

setInterval(() => {
  for (const element of document.querySelectorAll("[data-until]")) {
    if (element instanceof HTMLElement) showTime(element, Number(element.dataset.until) - performance.now());
  }
}, 250);
