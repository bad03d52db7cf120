/** What a spectator has in place of a hand, and the ways to bring more of them. */

import { openDialog } from "../kit/dialogs.js";
import { h } from "../kit/dom.js";
import { field } from "../kit/forms.js";
import { publicLink, shareLink } from "../kit/share.js";
import { clockTime } from "../kit/words.js";
import { delayField, OBS_HINT, USUAL_DELAY } from "./broadcast.js";
import { waitingWords } from "./status.js";

/** @param {View} view @param {Child} actions */
export function gallery(view, actions) {
  const { broadcast } = view;
  /** @param {string} label @param {string} query @param {boolean} current */
  const tab = (label, query, current) =>
    h("a", { href: `/tables/${view.id}/watch${query}`, "aria-current": current ? "page" : null }, label);
  const behind = broadcast && !broadcast.waiting && ` ${clockTime(broadcast.behind_ms)} behind the table.`;
  return h(
    "section",
    { class: "dock gallery" },
    h("p", { class: "prompt" }, waitingWords(view), behind),
    actions
      ? h("div", { class: "actions" }, actions)
      : h(
          "nav",
          { class: "tabs", "aria-label": "What to watch" },
          tab("Live", "", !broadcast),
          tab("All cards", `?delay=${broadcast?.delay ?? USUAL_DELAY}`, !!broadcast),
        ),
  );
}

/** @param {string} table @returns {import("./bar.js").MenuItem[]} */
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

/** @param {string} table */
function offerOverlay(table) {
  const address = () => publicLink(`/tables/${table}/overlay${cards.query("?")}`);
  const cards = delayField(() => link.setAttribute("value", address()));
  const link = h("input", { readonly: true, value: address(), onfocus: () => link.select() });
  openDialog({ title: "Overlay for a stream", body: [cards.element, field("Address", link, OBS_HINT)] });
}
