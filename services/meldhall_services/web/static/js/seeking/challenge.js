/** Challenging a player, and waiting for their answer. */

import { asAccount } from "../account/session.js";
import { openSignUp } from "../account/sign-up.js";
import { load, save } from "../browser/storage.js";
import { get, Problem, post } from "../server/api.js";
import { gameTitle, site } from "../server/site.js";
import { clockChoice, USUAL_CLOCK } from "../table/clock-choices.js";
import { paceFor } from "../table/pace.js";
import { messageOf, openDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { checkField, field, select } from "../ui/forms.js";
import { showSeek } from "./seek-dialog.js";
import { termsWords, wantsRated } from "./terms.js";

/** @typedef {Pick<Schemas["Profile"], "id" | "handle">} Target */

/** @param {Target} [target] without one, the form asks for a handle */
export async function openChallenge(target) {
  if (!(await openSignUp({ why: "It takes an account to challenge a player." }))) return;
  const handle = h("input", { required: true, maxlength: 100, autocomplete: "off", autocapitalize: "none" });
  const rules = select(
    site.games.map((game) => [game.name, game.title]),
    load("challenge-rules") ?? "gin",
    { onchange: showRated },
  );
  const clock = clockChoice(USUAL_CLOCK);
  clock.require(true);
  const rated = h("input", { type: "checkbox", checked: wantsRated() });
  const ratedField = checkField("Rated", rated, "It counts for both your ratings.");
  const refusal = h("p", { class: "notice bad", role: "alert" });
  const send = h("button", { class: "button primary", form: "challenge" }, "Send the challenge");
  (target ? send : handle).autofocus = true;

  function showRated() {
    ratedField.hidden = !site.games[rules.selectedIndex].has_ratings;
  }

  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    send.disabled = true;
    try {
      const found = target ?? (await get(`/v1/players/${encodeURIComponent(handle.value.trim())}`));
      if (!dialog.open) return;
      save("challenge-rules", rules.value);
      dialog.close();
      challenge(found, { rules: rules.value, rated: rated.checked && !ratedField.hidden, clock: clock.chosen() });
    } catch (error) {
      const unknown = error instanceof Problem && error.status === 404;
      refusal.textContent = unknown ? "No account has that handle." : messageOf(error);
      send.disabled = false;
    }
  }

  showRated();
  const form = h(
    "form",
    { id: "challenge", class: "stack", onsubmit },
    !target && field("Their handle", handle),
    field("Game", rules),
    field("Clock", clock.control),
    ratedField,
    refusal,
  );
  const dialog = openDialog({ title: `Challenge ${target?.handle ?? "a player"}`, body: form, actions: send });
}

/** @param {Target} target @param {Omit<import("./terms.js").Terms, "seats">} terms */
function challenge({ id, handle }, terms) {
  const request = { player: id, ...terms, pace: paceFor(2) };
  const hint = "They see it on any page of this site, for as long as you keep this open.";
  showSeek(
    { make: (key) => asAccount((token) => post("/v1/challenges", request, { token, key })), renewedAfter: ["gone"] },
    {
      title: gameTitle(terms.rules),
      terms: termsWords({ ...terms, seats: 2 }),
      waitingFor: `Waiting for ${handle} to answer…`,
      stop: "Withdraw",
      offers: () => h("p", { class: "muted small" }, hint),
      endings: {
        declined: `${handle} has declined.`,
        called_off: `${handle} accepted but did not come, so the table was called off.`,
      },
    },
  );
}
