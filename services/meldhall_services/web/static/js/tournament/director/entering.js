/** Entering players: a list with its preview, one person, or house bots. */

import { get, Problem, post } from "../../server/api.js";
import { toast } from "../../ui/dialogs.js";
import { h, patch } from "../../ui/dom.js";
import { openForm } from "../../ui/form-dialog.js";
import { field, select } from "../../ui/forms.js";
import { counted } from "../../ui/words.js";
import { api, view } from "../tournament.js";
import { readingOf } from "./list-reading.js";
import { order, token } from "./orders.js";
import { showLink } from "./sharing.js";

/** @import {Choices, Listed, Reading} from "./list-reading.js" */

const LARGEST_LIST = 8 * 2 ** 20; // bytes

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
  const file = h("input", { type: "file" }); // any kind, so that a file that is no list is named and not greyed out
  const text = h("textarea", { rows: 4, placeholder: "Ann Lee, 1820\nBo Chen", spellcheck: "false" });
  const pasting = field("Or paste names", text, "One on each line, with a rating if you like.");
  const preview = h("div", { class: "stack" });
  /** @type {Listed[]} */
  let fresh = [];
  /** @type {Choices} */
  let choices = {};
  /** The list as it was when chosen, since a browser cannot send a file that has changed since. @type {Blob | null} */
  let source = null;
  let isAsking = false;
  let latest = 0;

  function forget() {
    [fresh, choices, source, isAsking] = [[], {}, null, false];
    latest++;
    send.textContent = "Preview";
    pasting.hidden = false;
    patch(preview);
  }

  /** @param {Choices} wanted */
  async function read(wanted) {
    const [mine, chosen] = [++latest, file.files?.[0]];
    fresh = [];
    const list = source ?? (chosen ? await copyOf(chosen) : new Blob([text.value]));
    const asked = post(`${api}/entrants/reading?${new URLSearchParams(wanted)}`, list, { token });
    /** @type {[Reading, Set<string>]} */
    const [reading, taken] = await Promise.all([asked, takenNames()]);
    if (mine !== latest) return;
    [source, choices, isAsking] = [list, wanted, reading.questions.length > 0];
    const known = new Set(reading.entrants.filter(({ name }) => taken.has(nameKey(name))));
    if (!isAsking) fresh = reading.entrants.filter((each) => !known.has(each));
    patch(preview, readingOf(reading, known, choices, choose));
    pasting.hidden = Boolean(chosen);
    send.textContent = fresh.length
      ? `Enter ${counted(fresh.length, "player")}`
      : isAsking
        ? "Answer first"
        : "Preview";
  }

  /** A choice that is refused is taken back. @param {Choices} wanted */
  async function choose(wanted) {
    await read(wanted).catch((error) => {
      toast(error);
      return read(choices).catch(toast);
    });
  }

  /** @param {string} key */
  async function submit(key) {
    if (fresh.length) return order("entrants", { entrants: fresh.map(({ name, rating }) => ({ name, rating })) }, key);
    if (isAsking) preview.querySelector("button")?.focus();
    else
      await read(choices).catch((error) => {
        file.value = "";
        throw error;
      });
    return false;
  }

  const hint = "CSV, xlsx, xls or ods. Only names and ratings are kept.";
  const body = [field("A spreadsheet", file, hint), pasting, preview];
  const { form, send } = openForm({ title: "Import entrants", body, yes: "Preview", submit });
  text.oninput = () => {
    file.value = "";
    forget();
  };
  file.onclick = () => {
    if (!file.value) return;
    file.value = ""; // so that the same file, once mended, can be chosen again
    forget();
  };
  file.onchange = () => {
    forget();
    if (file.value) form.dispatchEvent(new Event("submit", { cancelable: true }));
  };
}

/** Of a file that is too large, the server is shown the start, by which it can name a photo or a PDF. @param {File} file */
async function copyOf(file) {
  if (file.size <= LARGEST_LIST) return new Blob([await file.arrayBuffer()]);
  const named = await post(`${api}/entrants/reading`, file.slice(0, 2 ** 16), { token }).catch((error) => error);
  if (named instanceof Problem && named.message.startsWith("This is a")) throw named;
  throw new Problem({
    status: 413,
    code: "too_large",
    detail: "The file is larger than 8 MB; save just the list, as CSV",
  });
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
