/** What a spectator has in place of a hand, and the ways to bring more of them. */

import { openDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { publicLink, shareLink } from "../ui/share.js";
import { clockTime } from "../ui/words.js";
import { addressField, delayField, firstHandWords, OBS_HINT, USUAL_DELAY } from "./broadcast.js";
import { waitingWords } from "./status.js";

/** @param {View} view @param {Child} actions */
export function spectatorPanel(view, actions) {
  const { broadcast } = view;
  const onclick = () => askDelay(view.id, broadcast?.delay ?? USUAL_DELAY);
  const behind = broadcast && !broadcast.waiting && ` ${clockTime(broadcast.behind_ms)} behind the table.`;
  return h(
    "section",
    { class: "viewer-panel spectator-panel" },
    h("p", { class: "prompt" }, waitingWords(view), firstHandWords(view) ?? behind),
    actions
      ? h("div", { class: "actions" }, actions)
      : h(
          "nav",
          { class: "tabs", "aria-label": "What to watch" },
          h("a", { href: addresses(view.id).watch, "aria-current": broadcast ? null : "page" }, "Live"),
          h("button", { "aria-pressed": Boolean(broadcast), onclick }, "All cards…"),
        ),
  );
}

/** @param {string} table @returns {import("./top-bar.js").MenuItem[]} */
export function watchingItems(table) {
  const link = publicLink(`/tables/${table}/watch`);
  return [
    [
      "Invite spectators",
      () => shareLink({ title: "Watch this table", link, note: "Spectators see no hand until it has been scored." }),
    ],
    ["Put it on a stream", () => offerOverlay(table)],
  ];
}

/** On the channel's page they follow the channel, and not this table. @param {string} table */
function addresses(table) {
  if (/^\/channel\/?$/.test(location.pathname)) return { watch: "/channel", overlay: "/channel/overlay" };
  return { watch: `/tables/${table}/watch`, overlay: `/tables/${table}/overlay` };
}

/** @param {string} table @param {number} delay the one to start from */
function askDelay(table, delay) {
  const choice = delayField(() => {}, delay);
  const onclick = () => location.assign(addresses(table).watch + choice.query("?"));
  const actions = h("button", { class: "button primary", onclick }, "Watch");
  openDialog({ title: "Watch with all cards", body: choice.element, actions });
}

/** @param {string} table */
function offerOverlay(table) {
  const overlay = addressField("Overlay", OBS_HINT);
  const caster = addressField("For the caster", "The same moment on your own screen, with the play by play.");
  const delay = delayField(update);

  function update() {
    overlay.show(addresses(table).overlay + delay.query("?"));
    caster.show(addresses(table).watch + delay.query("?"));
  }

  update();
  openDialog({ title: "Put it on a stream", body: [delay.element, overlay.element, caster.element] });
}
