/** Importing names from a file or pasted text, with a preview: a tournament's entrants, or a club's members. */

import { Problem, post } from "../../server/api.js";
import { toast } from "../../ui/dialogs.js";
import { h, patch } from "../../ui/dom.js";
import { openForm } from "../../ui/form-dialog.js";
import { field } from "../../ui/forms.js";
import { readingOf } from "./list-reading.js";

/** @import {Choices, Listed, Reading} from "./list-reading.js" */

/**
 * @typedef {object} Destination
 * @property {string} title
 * @property {string} reader the route that reads a list
 * @property {string} token
 * @property {() => Promise<Set<string>>} taken the names that it has, each as its `nameKey`
 * @property {(count: number) => string} label of the button that sends so many
 * @property {(people: Pick<Listed, "name" | "rating">[], key: string) => Promise<unknown>} send
 */

const LARGEST_LIST = 8 * 2 ** 20; // bytes

/** Close to the server's test of equal names, which has the last word. @param {string} name */
export const nameKey = (name) => name.normalize("NFKC").toLowerCase();

/** Names that are known are passed over, so a spreadsheet that has grown can simply be read again. @param {Destination} to */
export function importNames(to) {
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
    const list = source ?? (chosen ? await copyOf(chosen, to) : new Blob([text.value]));
    const asked = post(`${to.reader}?${new URLSearchParams(wanted)}`, list, { token: to.token });
    /** @type {[Reading, Set<string>]} */
    const [reading, taken] = await Promise.all([asked, to.taken()]);
    if (mine !== latest) return;
    [source, choices, isAsking] = [list, wanted, reading.questions.length > 0];
    const known = new Set(reading.entrants.filter(({ name }) => taken.has(nameKey(name))));
    if (!isAsking) fresh = reading.entrants.filter((each) => !known.has(each));
    patch(preview, readingOf(reading, known, choices, choose));
    pasting.hidden = Boolean(chosen);
    send.textContent = fresh.length ? to.label(fresh.length) : isAsking ? "Answer first" : "Preview";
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
    if (fresh.length)
      return to.send(
        fresh.map(({ name, rating }) => ({ name, rating })),
        key,
      );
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
  const { form, send } = openForm({ title: to.title, body, yes: "Preview", submit });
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

/** Of a file that is too large, the server is shown the start, by which it can name a photo or a PDF. @param {File} file @param {Destination} to */
async function copyOf(file, { reader, token }) {
  if (file.size <= LARGEST_LIST) return new Blob([await file.arrayBuffer()]);
  const named = await post(reader, file.slice(0, 2 ** 16), { token }).catch((error) => error);
  if (named instanceof Problem && named.message.startsWith("This is a")) throw named;
  throw new Problem({
    status: 413,
    code: "too_large",
    detail: "The file is larger than 8 MB; save just the list, as CSV",
  });
}
