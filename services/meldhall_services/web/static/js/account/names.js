/** A player's name, marked so that a guest cannot pass for an account. */

import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { signedIn } from "./session.js";

/** @param {string} account its id */
export function profilePath(account) {
  return `/players/${encodeURIComponent(account)}`;
}

/**
 * "Bot", "Guest" or nothing. Among guests alone it goes without saying, unless the viewer has an account.
 * @param {Player[]} seats @param {number} seat
 */
export function kindOf(seats, seat) {
  const { account, bot, bot_account, fromFile } = seats[seat];
  if (bot || bot_account) return "Bot";
  return !account && !fromFile && (signedIn() || seats.some((each) => each.account)) ? "Guest" : "";
}

/**
 * An account's has a mark, and leads to its profile. Inside another link, give `link: false`.
 * @param {Pick<Player, "name" | "account">} player @param {{link?: boolean, newTab?: boolean}} [options]
 */
export function markedName({ name, account }, { link = true, newTab = false } = {}) {
  if (!account) return h("span", { class: "name clip", title: name }, name);
  const props = { class: "name clip account", title: `${name}, an account` };
  const href = profilePath(account);
  return h(link ? "a" : "span", link ? { ...props, href, target: newTab && "_blank" } : props, icon("account"), name);
}

/**
 * For a list of seats: the marked name, and whether it is a guest or a bot's account. With `house`, a house bot is tagged too.
 * @param {Player[]} seats @param {number} seat @param {Parameters<typeof markedName>[1] & {house?: boolean}} [options]
 */
export function seatName(seats, seat, options) {
  const kind = (!seats[seat].bot || options?.house) && kindOf(seats, seat);
  return h(
    "span",
    { class: "name tagged" },
    markedName(seats[seat], options),
    kind && h("span", { class: "badge" }, kind),
  );
}
