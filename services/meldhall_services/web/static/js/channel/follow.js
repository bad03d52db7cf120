/** Following the channel from game to game. */

import { get } from "../server/api.js";

const LOOK_MS = 5_000;
const RESULT_MS = 8_000;

/**
 * Shows a game, or that there is none, and returns a function that takes it down. It calls `onEnd` once it has shown
 * the end of the match.
 * @typedef {(on: OnChannel, onEnd: () => void) => () => void} Screen
 */

/**
 * A game that has ended stays until its result has been seen, however far a broadcast is behind.
 * Returns a function that stops the following and takes the game down.
 * @param {Screen} show
 */
export function followChannel(show) {
  /** @type {{table: string | undefined, leavesAt: number, stop: () => void} | undefined} */
  let shown;
  let timer = 0;
  let stopped = false;

  /** @param {OnChannel} on */
  function hear(on) {
    if (shown && on.table?.id === shown.table) return;
    if (shown && on.left === "ended" && performance.now() < shown.leavesAt) return;
    shown?.stop();
    const next = { table: on.table?.id, leavesAt: Infinity, stop() {} };
    shown = next;
    next.stop = show(on, () => {
      next.leavesAt = Math.min(next.leavesAt, performance.now() + RESULT_MS);
    });
  }

  async function look() {
    // After a failure the game stays, and the next look tries again.
    const on = await get(`/v1/channel${shown?.table ? `?watching=${shown.table}` : ""}`).catch(() => null);
    if (stopped) return;
    const leavesIn = (shown?.leavesAt ?? 0) - performance.now();
    timer = setTimeout(look, leavesIn > 0 ? Math.min(leavesIn, LOOK_MS) : LOOK_MS);
    if (on) hear(on);
  }

  look();
  return () => {
    stopped = true;
    clearTimeout(timer);
    shown?.stop();
  };
}

/** Why this game is worth watching, if there is more to say than its players. @param {OnChannel} on */
export function billing({ table, event, final }) {
  return [final && "Final", event, table?.rated && "Rated"].filter(Boolean).join(" · ");
}
