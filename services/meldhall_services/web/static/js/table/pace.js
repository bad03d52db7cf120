/** Seconds before a bot's move and between hands, so that people can follow. @param {number} seats */
export function paceFor(seats) {
  return { bot: seats > 4 ? 0.5 : 0.7, hand: seats > 1 ? 6 : 2 };
}
