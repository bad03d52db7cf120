/** The answer to a move can come between two taps, and the second would land on the next move's button. */

const DOUBLE_TAP = { ms: 400, pixels: 30 };

/** Returns what to call when a move is made. If a tap made it, a second in the same place is then ignored. */
export function screenDoubleTaps() {
  /** @type {MouseEvent | undefined} */
  let tap;
  /** @type {MouseEvent | undefined} */
  let movingTap;

  /** @param {MouseEvent} event */
  function screen(event) {
    const first = movingTap;
    tap = event.detail ? event : undefined; // a key's click has no detail
    const again = first && event.detail && event.timeStamp - first.timeStamp < DOUBLE_TAP.ms;
    movingTap = again && Math.hypot(event.x - first.x, event.y - first.y) < DOUBLE_TAP.pixels ? first : undefined;
    if (!movingTap) return;
    event.stopPropagation();
    event.preventDefault();
  }

  addEventListener("click", screen, true);
  return () => {
    movingTap = tap;
  };
}
