/** The form that opens a table: who plays, the clock, and the game's options. */

import { signedIn } from "../account/session.js";
import { load, save } from "../browser/storage.js";
import { uuid } from "../server/api.js";
import { site } from "../server/site.js";
import { messageOf, openDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { checkField, field, select } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { optionForm } from "../ui/option-form.js";
import { duration } from "../ui/words.js";
import { clockChoice } from "./clock-choices.js";
import { openTable } from "./hosting.js";
import { botChoices } from "./house-bots.js";
import { paceFor } from "./pace.js";

const RATED_HINT = "Listed, with a clock and no house rules. It counts if every friend is signed in too.";
const BOT_NAMES = ["Ada", "Basil", "Cleo", "Dmitri", "Esme", "Felix", "Greta", "Hugo"];

/** The other seats, as rows that can be added and removed. */
class Company {
  /** @type {{row: HTMLElement, name: HTMLInputElement, kind: HTMLSelectElement}[]} */
  seats = [];
  list = h("div", { class: "stack" });
  adder = h(
    "button",
    { type: "button", class: "button small", onclick: () => this.add() },
    icon("plus"),
    "Add a player",
  );

  /** @param {Game} game @param {string} kind @param {HTMLInputElement} own the host's name @param {() => void} onChange */
  constructor(game, kind, own, onChange) {
    this.own = own;
    own.addEventListener("input", () => this.#label());
    this.game = game;
    this.kind = kind;
    if (game.min_players > 1 || kind === "friend") this.add();
    this.onChange = onChange;
  }

  add() {
    const name = h("input", { autocomplete: "off", oninput: () => this.#label() });
    /** @type {[string, string][]} */
    const kinds = [["friend", "Friend"], ...botChoices(this.game.name)];
    const kind = select(kinds, this.seats.at(-1)?.kind.value ?? this.kind, { onchange: () => this.#label() });
    const remove = () => {
      this.seats = this.seats.filter((seat) => seat.row !== row);
      row.remove();
      this.#label();
      this.adder.focus();
    };
    const cross = { type: "button", class: "button quiet square", "aria-label": "Remove this player", onclick: remove };
    const row = h("div", { class: "place" }, name, kind, h("button", cross, icon("close")));
    this.seats.push({ row, name, kind });
    this.list.append(row);
    this.#label();
  }

  players() {
    return this.seats.map(({ name, kind }) => ({
      name: name.value.trim() || name.placeholder,
      bot: kind.value === "friend" ? null : kind.value,
    }));
  }

  #label() {
    const typed = [this.own, ...this.seats.map(({ name }) => name)].map(({ value }) => value.trim().toLowerCase());
    const free = BOT_NAMES.filter((name) => !typed.includes(name.toLowerCase()));
    this.seats.forEach(({ row, name, kind }, index) => {
      name.placeholder = kind.value === "friend" ? `Player ${index + 2}` : (free[index] ?? `Bot ${index + 2}`);
      name.setAttribute("aria-label", `Name of player ${index + 2}`);
      kind.setAttribute("aria-label", `Who plays seat ${index + 2}`);
      row.lastElementChild?.toggleAttribute("hidden", this.seats.length < this.game.min_players);
    });
    this.adder.hidden = this.seats.length + 1 >= this.game.max_players;
    this.onChange?.();
  }
}

/** @param {Game} game @param {string} against the kind of the first opponent */
export function openNewTable(game, against) {
  const handle = signedIn()?.handle;
  const name = h("input", { value: handle ?? load("name"), placeholder: "Guest", autocomplete: "nickname" });
  const company = new Company(game, against, name, showTerms);
  const clock = clockChoice(null);
  const rated = h("input", { type: "checkbox", onchange: showTerms });
  const unlisted = h("input", { type: "checkbox", onchange: chooseUnlisted });
  /** Until the host chooses, a table is unlisted if a friend is invited. @type {boolean | undefined} */
  let wantsUnlisted;
  const options = optionForm(game);
  const houseRules = h("fieldset", { class: "plain" }, options.element);
  const operator = h("input", { type: "password", required: true, autocomplete: "off" });
  const refusal = h("p", { class: "notice bad", role: "alert" });
  const label = against === "friend" ? "Open the table" : "Deal";
  const start = h("button", { class: "button primary", form: "new-table", autofocus: true }, label);
  const key = uuid();

  /** A rated game is listed, and has a clock and the standard options. */
  function showTerms() {
    unlisted.checked = !rated.checked && (wantsUnlisted ?? company.players().some(({ bot }) => !bot));
    clock.require(rated.checked);
    houseRules.hidden = houseRules.disabled = rated.checked;
  }

  function chooseUnlisted() {
    wantsUnlisted = unlisted.checked;
    rated.checked &&= !wantsUnlisted;
    showTerms();
  }

  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    start.disabled = true;
    if (!handle) save("name", name.value.trim());
    const request = {
      rules: game.name,
      seats: [{ name: name.value.trim() || name.placeholder }, ...company.players()],
      options: rated.checked ? {} : options.changed(),
      clock: clock.chosen(),
      rated: rated.checked,
      unlisted: unlisted.checked,
      pace: paceFor(company.seats.length + 1),
    };
    try {
      const address = await openTable(request, 0, { key, token: operator.value.trim() });
      if (!rated.checked) options.remember();
      dialog.close();
      location.assign(address);
    } catch (error) {
      refusal.textContent = messageOf(error);
      refusal.scrollIntoView({ block: "nearest" });
      start.disabled = false;
    }
  }

  const form = h(
    "form",
    { id: "new-table", class: "stack", onsubmit: submit },
    !handle && field("Your name", name, "Names and games are kept for good."),
    h(
      "div",
      { class: "field", role: "group", "aria-label": "Other players" },
      h("span", {}, "Other players"),
      company.list,
    ),
    h("div", { class: "row" }, company.adder),
    houseRules,
    field("Clock", clock.control, `With none, the table is abandoned after ${duration(site.idle)} without a move.`),
    checkField("Unlisted", unlisted, "In no list, search or profile: only a link leads to it."),
    handle && game.has_ratings && checkField("Rated", rated, RATED_HINT),
    !site.open_tables && field("Operator’s token", operator, "On this server only the operator opens tables."),
    refusal,
  );
  showTerms();
  const dialog = openDialog({ title: game.title, body: form, actions: start });
}
