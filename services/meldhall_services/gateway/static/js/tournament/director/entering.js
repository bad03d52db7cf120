/** Entering players: a list with its preview, one person, or house bots. */

import { get, post } from "../../kit/api.js";
import { h, patch } from "../../kit/dom.js";
import { field, select } from "../../kit/forms.js";
import { counted, figure } from "../../kit/words.js";
import { badge } from "../frame.js";
import { api, view } from "../tournament.js";
import { openForm, order, token } from "./orders.js";
import { showLink } from "./sharing.js";

/** @typedef {{name: string, rating: number | null}} Listed */

/** Close to the server's test of equal names, which has the last word. @param {string} name */
const nameKey = (name) => name.normalize("NFKC").toLowerCase();

/** @returns {Promise<Entrant[]>} */
const entered = () => get(`${api}/players`);

async function takenNames() {
  return new Set((await entered()).map(({ name }) => nameKey(name)));
}

/** Only a Swiss takes late entries, and only while it has a round to come. */
export function mayEnter() {
  return view.status === "registration" || view.round < Math.min(view.plan.rounds ?? 0, view.rounds);
}

/** Those who have entered are passed over, so a spreadsheet that has grown can simply be read again. */
export function importList() {
  const file = h("input", { type: "file", accept: ".csv,.tsv,.txt,.xlsx" });
  const text = h("textarea", { rows: 4, placeholder: "Ann Lee, 1820\nBo Chen", spellcheck: "false" });
  const pasting = field("Or paste names", text, "One on each line, with a rating if you like.");
  const preview = h("div", { class: "stack" });
  /** @type {Listed[]} */
  let fresh = [];

  function forget() {
    fresh = [];
    send.textContent = "Preview";
    pasting.hidden = false;
    patch(preview);
  }

  /** @param {string} key */
  async function submit(key) {
    if (fresh.length) return order("entrants", { entrants: fresh }, key);
    const chosen = file.files?.[0];
    const reading = post(`${api}/entrants/preview`, chosen ?? new Blob([text.value]), { token });
    /** @type {[Listed[], Set<string>]} */
    const [list, taken] = await Promise.all([reading, takenNames()]).catch((error) => {
      file.value = ""; // so that the same file, once mended, can be chosen again
      throw error;
    });
    fresh = list.filter(({ name }) => !taken.has(nameKey(name)));
    patch(preview, previewOf(list, new Set(fresh)));
    pasting.hidden = Boolean(chosen);
    if (fresh.length) send.textContent = `Enter ${counted(fresh.length, "player")}`;
    return false;
  }

  const hint = "CSV or xlsx. Only names and ratings are read.";
  const body = [field("A spreadsheet", file, hint), pasting, preview];
  const { form, send } = openForm({ title: "Import entrants", body, yes: "Preview", submit });
  text.oninput = () => {
    file.value = "";
    forget();
  };
  file.onchange = () => {
    forget();
    if (file.value) form.requestSubmit();
  };
}

/** @param {Listed[]} list @param {Set<Listed>} fresh */
function previewOf(list, fresh) {
  const rows = list.map((each) =>
    h(
      "tr",
      {},
      h("td", { class: "whom" }, each.name, !fresh.has(each) && [" ", badge("Entered already")]),
      h("td", { class: "number" }, each.rating ?? "–"),
    ),
  );
  const known = list.length - fresh.size;
  const words = `Read ${counted(list.length, "name")}${known ? `, of which ${figure(known)} entered already` : ""}.`;
  const head = h("tr", {}, h("th", { scope: "col" }, "Name"), h("th", { scope: "col", class: "number" }, "Rating"));
  return [
    h("p", { class: ["notice", fresh.size ? "good" : "warn"], role: "status" }, words),
    h("table", {}, h("thead", {}, head), h("tbody", {}, rows)),
  ];
}

/** Their link is shown at once, since they are standing at the desk. */
export function enterOne() {
  const name = h("input", { required: true, autocomplete: "off", autofocus: true });
  const rating = h("input", { type: "number", min: 0, inputmode: "numeric" });
  openForm({
    title: view.round ? "A late entry" : "Add a player",
    body: [
      view.round > 0 && h("p", {}, `They play from round ${view.round + 1}, and the rounds before score nothing.`),
      field("Name", name),
      field("Rating", rating, "For seeding. It may be left empty."),
    ],
    yes: "Enter",
    async submit(key) {
      const entrant = { name: name.value.trim(), rating: rating.value ? Number(rating.value) : null };
      await order("entrants", { entrants: [entrant] }, key);
      const wanted = nameKey(entrant.name).replace(/\s+/g, " ");
      const found = (await entered()).find((each) => nameKey(each.name) === wanted);
      if (found) showLink(found);
    },
  });
}

export function enterBots() {
  const count = h("input", { type: "number", required: true, min: 1, max: 500, value: 1 });
  const kind = select(
    [
      ["strong", "Strong"],
      ["greedy", "Casual"],
      ["random", "Random"],
    ],
    "strong",
  );
  /** Kept, so that sending again after a lost answer sends the same names. @type {Set<string> | undefined} */
  let taken;
  openForm({
    title: "Add house bots",
    body: [
      h("p", {}, "The server plays for them. One evens out an odd field, so that nobody needs a bye."),
      h("div", { class: "fields" }, field("How many", count), field("Strength", kind)),
    ],
    yes: "Add",
    async submit(key) {
      taken ??= await takenNames();
      const entrants = [];
      for (let number = 1; entrants.length < Number(count.value); number++) {
        const name = `${kind.selectedOptions[0].text} bot ${number}`;
        if (!taken.has(nameKey(name))) entrants.push({ name, bot: kind.value });
      }
      await order("entrants", { entrants }, key);
    },
  });
}
