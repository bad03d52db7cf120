/** The form that opens a table: who plays, the clock, and the game's options. */

import { load, save } from "../browser/storage.js";
import { uuid } from "../server/api.js";
import { site } from "../server/site.js";
import { messageOf, openDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { field, optionFields, select } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { duration } from "../ui/words.js";
import { openTable } from "./hosting.js";
import { paceFor } from "./pace.js";

/** @type {[string, string][]} */
const KINDS = [
  ["friend", "Friend"],
  ["strong", "Strong bot"],
  ["greedy", "Casual bot"],
  ["random", "Random bot"],
];
const BOT_NAMES = ["Ada", "Basil", "Cleo", "Dmitri", "Esme", "Felix", "Greta", "Hugo"];

/** @type {[label: string, clock: {turn: number, bank: number} | null][]} */
const CLOCKS = [
  ["No clock", null],
  ["Quick: 20 s a turn, 1 min spare", { turn: 20, bank: 60 }],
  ["Steady: 45 s a turn, 2 min spare", { turn: 45, bank: 120 }],
  ["Relaxed: 2 min a turn, 5 min spare", { turn: 120, bank: 300 }],
  ["By post: a day a turn", { turn: 86_400, bank: 0 }],
];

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

  /** @param {Game} game @param {string} kind @param {HTMLInputElement} own the host's name */
  constructor(game, kind, own) {
    this.own = own;
    own.addEventListener("input", () => this.#label());
    this.game = game;
    this.kind = kind;
    if (game.min_players > 1 || kind === "friend") this.add();
  }

  add() {
    const name = h("input", { autocomplete: "off", oninput: () => this.#label() });
    const kind = select(KINDS, this.seats.at(-1)?.kind.value ?? this.kind, { onchange: () => this.#label() });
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
  }
}

/** @param {Game} game @param {string} against the kind of the first opponent */
export function openNewTable(game, against) {
  const name = h("input", { value: load("name"), placeholder: "Guest", autocomplete: "nickname" });
  const company = new Company(game, against, name);
  const clock = select(
    CLOCKS.map(([label], index) => [index, label]),
    0,
  );
  const options = optionFields(game);
  const more = h("details", {}, h("summary", {}, "House rules"), options.element);
  const operator = h("input", { type: "password", required: true, autocomplete: "off" });
  const refusal = h("p", { class: "notice bad", role: "alert" });
  const label = against === "friend" ? "Open the table" : "Deal";
  const start = h("button", { class: "button primary", form: "new-table", autofocus: true }, label);
  const key = uuid();

  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    start.disabled = true;
    save("name", name.value.trim());
    const request = {
      rules: game.name,
      seats: [{ name: name.value.trim() || name.placeholder }, ...company.players()],
      options: options.changed(),
      clock: CLOCKS[Number(clock.value)][1],
      pace: paceFor(company.seats.length + 1),
    };
    try {
      const address = await openTable(request, 0, { key, token: operator.value.trim() });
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
    field("Your name", name, "Names and games are public, and kept for good."),
    h(
      "div",
      { class: "field", role: "group", "aria-label": "Other players" },
      h("span", {}, "Other players"),
      company.list,
    ),
    h("div", { class: "row" }, company.adder),
    field("Clock", clock, `With none, the table is abandoned after ${duration(site.idle)} without a move.`),
    more,
    !site.open_tables && field("Operator’s token", operator, "On this server only the operator opens tables."),
    refusal,
  );
  form.addEventListener("invalid", (event) => (more.open ||= more.contains(/** @type {Node} */ (event.target))), true);
  const dialog = openDialog({ title: game.title, body: form, actions: start });
}
