/** The addresses for a projector and a stream. */

import { get } from "../../kit/api.js";
import { openDialog, toast } from "../../kit/dialogs.js";
import { h } from "../../kit/dom.js";
import { field, select } from "../../kit/forms.js";
import { panel } from "../../kit/panels.js";
import { publicLink } from "../../kit/share.js";
import { delayField, OBS_HINT } from "../../table/broadcast.js";
import { button, link } from "../frame.js";
import { api, home, view } from "../tournament.js";

const MOST_NUMBERS = 20;

export function screens() {
  return panel(
    "Projector and stream",
    h("p", { class: "muted" }, "These pages keep themselves up to date from round to round, and hold no token."),
    h(
      "div",
      { class: "row" },
      link("Open the projector", `${home}/projector`, "", { target: "_blank" }),
      button("Make an overlay", () => get(`${api}/players`).then(openOverlays, toast)),
    ),
  );
}

/** @param {Entrant[]} players */
function openOverlays(players) {
  const numbers = Array.from({ length: Math.min(MOST_NUMBERS, Math.ceil(view.players / 2) || 1) }, (_, n) => n + 1);
  /** @type {[string, string][]} */
  const choices = [["standings/overlay", "The standings"]];
  for (const number of numbers) choices.push([`overlay?number=${number}`, `Table ${number} of each round`]);
  for (const { player, name } of players) choices.push([`overlay?player=${player}`, `The table of ${name}`]);
  const subject = select(choices, choices[0][0], { onchange: update });
  const cards = delayField(update);
  const address = h("input", { readonly: true, onfocus: () => address.select() });
  const preview = link("Open it", "", "primary", { target: "_blank" });

  function update() {
    cards.element.hidden = !subject.selectedIndex;
    const path = `${home}/${subject.value}${cards.element.hidden ? "" : cards.query("&")}`;
    address.value = publicLink(path);
    preview.href = path;
  }

  update();
  const body = [field("Show", subject), cards.element, field("Address", address, OBS_HINT)];
  openDialog({ title: "An overlay for a stream", body, actions: preview });
}
