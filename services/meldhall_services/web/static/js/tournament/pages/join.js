/** Entering through the public link. */

import { load, save } from "../../browser/storage.js";
import { post } from "../../server/api.js";
import { messageOf } from "../../ui/dialogs.js";
import { h } from "../../ui/dom.js";
import { field } from "../../ui/forms.js";
import { banner, heading, link } from "../layout.js";
import { keepToken, lastingKey, ownToken } from "../player-storage.js";
import { api, home, id, redraw, show, view } from "../tournament.js";

let refusal = "";

/** @param {SubmitEvent} event */
async function join(event) {
  event.preventDefault();
  const name = String(new FormData(/** @type {HTMLFormElement} */ (event.currentTarget)).get("name")).trim();
  try {
    keepToken(id, (await post(`${api}/join`, { name }, { key: lastingKey(`join:${id}`) })).token);
    save("name", name);
    location.replace(`${home}/play`);
  } catch (error) {
    refusal = messageOf(error);
    redraw();
  }
}

function page() {
  if (ownToken(id)) return banner({ title: "You have entered", actions: link("Your page", `${home}/play`, "primary") });
  if (!view.settings.joining || view.status === "closed") {
    const words = "Ask the director to enter you, or to open joining.";
    return banner({
      title: "Joining is closed",
      words: view.next || view.round < view.rounds ? words : null,
      held: true,
    });
  }
  const name = h("input", { name: "name", required: true, autocomplete: "name", value: load("name") });
  return h(
    "form",
    { class: "panel stack", onsubmit: join },
    h("h2", {}, "Join the tournament"),
    view.round > 0 && h("p", { class: "notice" }, "It has begun. The rounds that you have missed score nothing."),
    field("Your name", name, "It is public, and kept for good. Join in the browser that you will play in."),
    h("p", { class: "notice bad", role: "alert", key: "refusal" }, refusal),
    h("button", { class: "button primary" }, "Join"),
  );
}

show(() => [heading(), page(), link("All standings and pairings", home)]);
