/** The form for the terms of a seek, which are remembered for the next. */

import { signedIn } from "../account/session.js";
import { save } from "../browser/storage.js";
import { clockChoice } from "../table/clock-choices.js";
import { openDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { checkField, field, select } from "../ui/forms.js";
import { NAME_HINT, nameInput } from "./guest-name.js";
import { seekOpponent } from "./opponent.js";
import { mayRate, rememberTerms, usualTerms } from "./terms.js";

/** @param {Game} game @param {() => void} onSaved */
export function openTerms(game, onSaved) {
  const usual = usualTerms(game);
  const name = signedIn() ? null : nameInput();
  const sizes = Array.from({ length: game.max_players - 1 }, (_, more) => more + 2);
  const seats = select(
    sizes.map((size) => [size, `${size}`]),
    usual.seats,
  );
  const clock = clockChoice(usual.clock);
  clock.require(true);
  const [rated, bots] = [usual.rated, usual.bots].map((checked) => h("input", { type: "checkbox", checked }));
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    const chosen = { rated: rated.checked, seats: Number(seats.value), clock: clock.chosen(), bots: bots.checked };
    if (name) save("name", name.value.trim());
    rememberTerms(game, { ...usual, ...chosen });
    dialog.close();
    onSaved();
    seekOpponent({ ...usual, ...chosen });
  };
  const form = h(
    "form",
    { id: "terms", class: "stack", onsubmit },
    name && field("Your name", name, NAME_HINT),
    sizes.length > 1 && field("Players at the table", seats),
    field("Clock", clock.control, "You meet those who want the same. Most leave it at Steady."),
    mayRate(game) && checkField("Rated", rated, "It counts for your rating. Guests play only casual games."),
    checkField("Meet bots’ accounts too", bots, "Programs that other people have written."),
  );
  const actions = h("button", { class: "button primary", form: "terms", autofocus: true }, "Find an opponent");
  const dialog = openDialog({ title: game.title, body: form, actions });
}
