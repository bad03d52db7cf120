/** The addresses for a projector and a stream. */

import { get } from "../../server/api.js";
import { addressField, delayField, OBS_HINT } from "../../table/broadcast.js";
import { openDialog, toast } from "../../ui/dialogs.js";
import { h } from "../../ui/dom.js";
import { field, select } from "../../ui/forms.js";
import { panel } from "../../ui/panels.js";
import { button, link } from "../layout.js";
import { api, home, view } from "../tournament.js";

const MOST_NUMBERS = 20;
const SAME_DELAY = "Give the standings the same delay as the tables, and they give no result away.";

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
  const delay = delayField(update);
  const address = addressField("Address", OBS_HINT);
  const preview = link("Open it", "", "primary", { target: "_blank" });

  function update() {
    const ofTable = subject.value.includes("?");
    const path = `${home}/${subject.value}${delay.query(ofTable ? "&" : "?", ofTable)}`;
    address.show(path);
    preview.href = path;
  }

  update();
  const body = [field("Show", subject, SAME_DELAY), delay.element, address.element];
  openDialog({ title: "An overlay for a stream", body, actions: preview });
}
