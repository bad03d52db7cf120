/** The form that creates a tournament. */

import { operatorToken } from "../../browser/address.js";
import { get, Problem, post, uuid } from "../../server/api.js";
import { messageOf } from "../../ui/dialogs.js";
import { h } from "../../ui/dom.js";
import { field } from "../../ui/forms.js";
import { panel } from "../../ui/panels.js";
import { form, plan, planPanels, rememberRules } from "../plan-form.js";

const key = uuid();
const operator = h("input", { type: "password", required: true, autocomplete: "off" });
const operatorField = field("Operator’s token", operator, "The server prints a link that holds it when it starts.");
const refusal = h("p", { class: "notice bad", role: "alert" });
const create = h("button", { class: "button primary" }, "Create the tournament");

form.onsubmit = async (event) => {
  event.preventDefault();
  create.disabled = true;
  try {
    const { id, token } = await post("/v1/tournaments", plan(), { token: operator.value.trim(), key });
    rememberRules();
    location.replace(`/tournaments/${id}/direct#${token}`);
  } catch (error) {
    if (error instanceof Problem && [401, 403].includes(error.status)) operatorField.hidden = false;
    refusal.textContent = messageOf(error);
    create.disabled = false;
  }
};

/** The operator may direct any tournament, so this is also the way back after losing a director's link. */
async function offerUnfinished() {
  /** @type {Schemas["TournamentSummaryPage"]} */
  const { items } = await get("/v1/tournaments?status=live").catch(() => ({ items: [] }));
  const links = items.map(({ id, name }) =>
    h("li", {}, h("a", { href: `/tournaments/${id}/direct#${encodeURIComponent(operator.value)}` }, name)),
  );
  if (links.length) form.after(panel("Or go on directing", h("ul", { class: "stack plain" }, links)));
}

form.append(...planPanels(), operatorField, refusal, create);
operator.value = operatorToken();
if (operator.value) offerUnfinished();
operatorField.hidden = Boolean(operator.value);
