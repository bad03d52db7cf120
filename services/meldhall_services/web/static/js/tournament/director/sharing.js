/** The links that a director hands out, and the settings. */

import { get } from "../../server/api.js";
import { toast } from "../../ui/dialogs.js";
import { h } from "../../ui/dom.js";
import { openForm } from "../../ui/form-dialog.js";
import { checkField, field } from "../../ui/forms.js";
import { panel } from "../../ui/panels.js";
import { loopbackWarning, shareLink } from "../../ui/share.js";
import { button, link } from "../layout.js";
import { api, home, view } from "../tournament.js";
import { duration } from "../wording.js";
import { addresses, order, token } from "./orders.js";

/** @param {Named} someone */
export async function showLink({ player, name }) {
  try {
    const { links } = await get(`${api}/links?player=${player}`, { token });
    const note = "Show it to them alone: the first device to claim it keeps it.";
    shareLink({ title: `Link for ${name}`, link: links[0].link, note });
  } catch (error) {
    toast(error);
  }
}

export async function showJoinLink() {
  try {
    if (!view.settings.joining) await order("settings", { joining: true });
    const note = "Joining is open: anyone with this link can enter. The projector shows it too. Close it under More.";
    shareLink({ title: "Let players join", link: addresses.join, note });
  } catch (error) {
    toast(error);
  }
}

export function sheetLink(kind = "", props = {}) {
  return link("Print the links", `${home}/sheet`, kind, props);
}

export function sharing() {
  const note = "Whoever has it can direct this tournament.";
  return panel(
    "Links",
    loopbackWarning(addresses.page),
    h(
      "div",
      { class: "row" },
      sheetLink(),
      button("Share the public page", () => shareLink({ title: view.plan.name, link: addresses.page })),
      button("Direct from another device", () =>
        shareLink({ title: "The director’s link", link: addresses.console, note }),
      ),
    ),
  );
}

export function settings() {
  const { joining, auto_start, auto_close, intermission } = view.settings;
  const wait = intermission ? `, after ${duration(intermission)}` : "";
  const lines = [
    joining ? "Anyone with the link can join." : "Only you enter players.",
    auto_start ? `Rounds after the first start by themselves${wait}.` : "You start each round.",
    auto_close ? `The tournament closes by itself${wait}.` : "You close the tournament.",
  ];
  return panel(
    "Settings",
    h("p", {}, lines.join(" ")),
    h("div", { class: "row" }, button("Change settings", openSettings)),
  );
}

function openSettings() {
  const box = (/** @type {boolean} */ checked) => h("input", { type: "checkbox", checked });
  const now = view.settings;
  const [joining, start, close] = [now.joining, now.auto_start, now.auto_close].map(box);
  const wait = h("input", { type: "number", required: true, min: 0, max: 86_400, value: now.intermission });
  openForm({
    title: "Settings",
    body: [
      checkField("Anyone with the link can join", joining),
      checkField("Rounds start by themselves", start, "Round 1 still waits for you."),
      checkField("The tournament closes by itself", close, "No result can be corrected after that."),
      field("Seconds before either", wait),
    ],
    yes: "Save",
    submit(key) {
      const asked = { joining: joining.checked, auto_start: start.checked, auto_close: close.checked };
      return order("settings", { ...asked, intermission: Number(wait.value) }, key);
    },
  });
}
