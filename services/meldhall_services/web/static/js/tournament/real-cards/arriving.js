/** Saying that one is at the table, which this page then goes on saying, and who else has come. */

import { get } from "../../server/api.js";
import { toast } from "../../ui/dialogs.js";
import { h } from "../../ui/dom.js";
import { panel } from "../../ui/panels.js";
import { button } from "../layout.js";
import { api, refresh } from "../tournament.js";
import { sendAbout } from "./sending.js";
import { awaitsPlayers, cardOf, isHere, moment, presenceWords } from "./words.js";

const RENEW_MS = 60_000; // the server writes only every fourth, so one that is lost does no harm
const UNSEEN_MS = 30 * 60_000; // a forgotten tab must not get its player dealt in

/** The token of a player who was last drawn as being here. @type {string | null} */
let waiting = null;
let hiddenAt = Date.now();

/** @param {Scorecard} card @param {number} player @param {number} [now] */
export function isPlayerHere({ attendance }, player, now) {
  return attendance.some((each) => each.player === player && isHere(each, now));
}

/** @param {Fixture} fixture @param {Scorecard} card @param {number} player @param {string} token */
export function arrivalButton(fixture, card, player, token) {
  waiting = isPlayerHere(card, player) ? token : null;
  const [label, route] = waiting ? ["I have to go", "step-away"] : ["I’m here", "arrive"];
  /** The second half of a double tap lands on the opposite button. @param {MouseEvent} event */
  const onclick = ({ detail }) => detail > 1 || sendAbout(fixture, route, {}, token).catch(toast);
  return button(label, onclick, waiting ? "" : "primary");
}

/** @param {Fixture} fixture @param {Scorecard} card */
export function attendancePanel({ seats }, { attendance }) {
  const lines = attendance.map((presence, seat) => {
    const earlier = presence.visits.slice(0, -1).map(({ since }) => moment(since));
    return h(
      "li",
      { key: presence.player, class: isHere(presence) && "here" },
      h("b", {}, seats[seat].name),
      " ",
      h("span", {}, presenceWords(presence)),
      earlier.length > 0 && h("small", { class: "muted" }, `Earlier: ${earlier.reverse().join("; ")}`),
    );
  });
  return panel("Who has come", h("ul", { class: "attendance plain" }, lines));
}

/** It asks first: an arrival that has run out, or was taken back on another device, is not renewed. */
async function renew() {
  const token = waiting;
  if (!token || (document.hidden && Date.now() - hiddenAt > UNSEEN_MS)) return;
  /** @type {Me} */
  const { whereabouts, player, tournament } = await get(`${api}/me`, { token });
  const fixture = whereabouts?.table;
  const card = fixture && cardOf(fixture);
  if (card && awaitsPlayers(card) && isPlayerHere(card, player.player, tournament.now)) {
    await sendAbout(fixture, "arrive", {}, token);
  } else {
    waiting = null;
    refresh();
  }
}

setInterval(() => renew().catch(refresh), RENEW_MS); // refreshing shows why it failed
document.addEventListener("visibilitychange", () => {
  hiddenAt = Date.now();
  if (!document.hidden) renew().catch(refresh);
});
