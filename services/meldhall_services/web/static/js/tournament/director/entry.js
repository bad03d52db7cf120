/** The director gives a table its result, or replaces it. Neither is a ruling. */

import { load, save } from "../../browser/storage.js";
import { h } from "../../ui/dom.js";
import { field } from "../../ui/forms.js";
import { keepDraft } from "../real-cards/drafts.js";
import { openResultForm } from "../real-cards/result-form.js";
import { sendAbout } from "../real-cards/sending.js";
import { cardOf, recorded, totalsSoFar } from "../real-cards/words.js";
import { view } from "../tournament.js";
import { token } from "./orders.js";

/** @param {Fixture} fixture */
export function isEnterable(fixture) {
  return Boolean(cardOf(fixture)) && fixture.round === view.round && !fixture.corrected && view.status !== "closed";
}

/** @param {Fixture} fixture @param {object} stated @param {boolean} replace */
export function enter(fixture, stated, replace) {
  return sendAbout(fixture, "results", { ...stated, replace, author: load("author") || undefined }, token);
}

export function authorField() {
  /** @param {Event} event */
  const oninput = (event) => save("author", /** @type {HTMLInputElement} */ (event.currentTarget).value.trim());
  return field(
    "Entered by",
    h("input", { value: load("author"), placeholder: "director", autocomplete: "name", oninput }),
  );
}

/** The form with all that a result can have. @param {Fixture} fixture */
export function openEntry(fixture) {
  const card = /** @type {Scorecard} */ (fixture.scorecard);
  const { finished } = fixture;
  const totals = totalsSoFar(card);
  openResultForm(fixture, card, {
    words: finished ? "It replaces the result on record. The audit shows both." : "It counts at once.",
    yes: finished ? "Replace the result" : "Save the result",
    from: finished ? recorded(fixture) : totals && { totals, absent: card.reports[0]?.absent ?? [] },
    fields: authorField(),
    send: async (stated) => {
      await enter(fixture, stated, finished);
      keepDraft(fixture, "row", null);
    },
  });
}
