/** Entering through the public link. */

import { onSession, signedIn } from "../../account/session.js";
import { load, save } from "../../browser/storage.js";
import { onHoldings } from "../../own-seats/holdings.js";
import { messageOf } from "../../ui/dialogs.js";
import { h } from "../../ui/dom.js";
import { field } from "../../ui/forms.js";
import { joinAs } from "../enrolling.js";
import { banner, heading, link } from "../layout.js";
import { ownToken } from "../player-storage.js";
import { home, id, redraw, show, view } from "../tournament.js";

let refusal = "";

/** @param {SubmitEvent} event */
async function join(event) {
  event.preventDefault();
  const typed = new FormData(/** @type {HTMLFormElement} */ (event.currentTarget)).get("name");
  const name = signedIn()?.handle ?? String(typed).trim();
  try {
    await joinAs(id, name);
    if (typed) save("name", name);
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
  const handle = signedIn()?.handle;
  const name = h("input", { name: "name", required: true, autocomplete: "name", value: load("name") });
  return h(
    "form",
    { class: "panel stack", onsubmit: join },
    h("h2", {}, "Join the tournament"),
    view.round > 0 && h("p", { class: "notice" }, "It has begun. The rounds that you have missed score nothing."),
    handle
      ? h("p", {}, "You join as ", h("b", {}, handle), ", and can play on any device that is signed in.")
      : field("Your name", name, "It is public, and kept for good. Join in the browser that you will play in."),
    h("p", { class: "notice bad", role: "alert", key: "refusal" }, refusal),
    h("button", { class: "button primary" }, "Join"),
  );
}

onSession(redraw);
onHoldings(() => ownToken(id) && redraw());
show(() => [heading(), page(), link("All standings and pairings", home)]);
