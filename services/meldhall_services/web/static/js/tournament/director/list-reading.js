/** How a list of entrants was read: its questions, what was used and left out, and the controls to choose otherwise. */

import { h } from "../../ui/dom.js";
import { field, select } from "../../ui/forms.js";
import { counted, figure } from "../../ui/words.js";
import { badge } from "../layout.js";

/**
 * @typedef {Record<string, string>} Choices The query of `/entrants/reading`.
 * @typedef {(choices: Choices) => unknown} Choose
 * @typedef {Schemas["ListedEntrant"]} Listed
 * @typedef {Schemas["LeftOutRow"]} LeftOut
 * @typedef {Schemas["Question"]} Question
 * @typedef {Schemas["Reading"]} Reading
 */

/** @param {Reading} reading @param {Set<Listed>} known @param {Choices} choices @param {Choose} choose */
export function readingOf(reading, known, choices, choose) {
  const { entrants, questions, fault, fault_row: faultRow } = reading;
  /** @param {Choices} answer */
  const add = (answer) => choose(withAnswer(choices, answer));
  const already = known.size ? `, of which ${figure(known.size)} entered already` : "";
  let verdict = h(
    "p",
    { class: ["notice", known.size < entrants.length ? "good" : "warn"], role: "status" },
    `Read ${counted(entrants.length, "name")}${already}.`,
  );
  if (fault) verdict = h("p", { class: "notice bad", role: "alert" }, fault);
  const leave = () => add({ skip_rows: String(faultRow) });
  return [
    questions.length ? asking(questions[0], add) : verdict,
    !questions.length &&
      faultRow &&
      h("button", { type: "button", class: "button", onclick: leave }, `Leave out row ${faultRow}`),
    h(
      "div",
      { class: "stack small whom", key: "notes" },
      reading.notes.map((note) => h("p", {}, note)),
    ),
    controls(reading, choices, choose),
    entrants.length > 0 && entered(entrants, known, add),
    leftOut(reading.left_out, add),
  ];
}

/** Rows add up, and a row that is kept is not skipped. @param {Choices} choices @param {Choices} answer */
function withAnswer(choices, answer) {
  const next = { ...choices, ...answer };
  for (const [name, opposite] of [
    ["skip_rows", "keep_rows"],
    ["keep_rows", "skip_rows"],
  ]) {
    if (!answer[name]) continue;
    const added = numbers(answer[name]);
    next[name] = [choices[name], answer[name]].filter(Boolean).join();
    next[opposite] = numbers(choices[opposite])
      .filter((row) => !added.includes(row))
      .join();
  }
  return next;
}

/** The rows of such as "3,7-9". @param {string} [spans] */
function numbers(spans) {
  return (spans ? spans.split(",") : []).flatMap((span) => {
    const [first, last = first] = span.split("-").map(Number);
    return Array.from({ length: last - first + 1 }, (_, index) => first + index);
  });
}

/** @param {Question} question @param {Choose} add */
function asking({ text, answers }, add) {
  const buttons = answers.map(({ label, choices }) => {
    const query = Object.fromEntries(Object.entries(choices).map(([name, value]) => [name, String(value)]));
    return h("button", { type: "button", class: "button whom", onclick: () => add(query) }, label);
  });
  return h(
    "div",
    { class: "stack", role: "group", "aria-label": "A question about the list", key: text },
    h("p", { class: "notice warn whom", role: "alert" }, text),
    buttons,
  );
}

/** @param {Reading} reading @param {Choices} choices @param {Choose} choose */
function controls(reading, choices, choose) {
  /** @param {string} label @param {[string, string][]} offered @param {string} now @param {(value: string) => Choices} next */
  function list(label, offered, now, next) {
    /** @param {Event} event */
    const onchange = (event) => choose(next(/** @type {HTMLSelectElement} */ (event.currentTarget).value));
    return field(label, select(offered, now, { onchange, key: `${label} ${now}` }));
  }
  /** @param {string} name @returns {(value: string) => Choices} */
  const setting = (name) => (value) => ({ ...choices, [name]: value });
  /** @param {string[]} values @returns {[string, string][]} */
  const plainly = (values) => values.map((value) => [value, value]);
  /** @type {[string, string][]} */
  const columns = reading.columns.map(({ letter, heading, example }) => [letter, `${letter}: ${heading || example}`]);
  /** @type {[string, string][]} */
  const orNone = [["none", "None"], ...columns];
  /** @param {string} use */
  const usedFor = (use) => reading.columns.find((each) => each.use === use)?.letter ?? "none";
  const parts = reading.name_columns;
  const names = [...parts, "none"].slice(0, 4).map((letter, index) =>
    list(index ? `Name, part ${index + 1}` : "Name", index || !parts.length ? orNone : columns, letter, (value) => {
      const letters = [...parts.slice(0, index), value, ...parts.slice(index + 1)];
      return { ...choices, name_columns: letters.filter((each) => each !== "none").join() };
    }),
  );
  const rows = Array.from({ length: Math.max(20, reading.header_row) }, (_, index) => String(index + 1));
  const sheets = [...reading.sheets, ...reading.hidden_sheets];
  const { encoding, separator } = reading;
  const fields = [
    columns.length > 0 && [
      names,
      list("Rating", orNone, usedFor("rating"), setting("rating_column")),
      list("Who is coming", orNone, usedFor("status"), setting("status_column")),
    ],
    list("Header row", [["0", "None"], ...plainly(rows)], String(reading.header_row), setting("header_row")),
    // The columns and rows of one sheet mean nothing in another.
    sheets.length > 1 && list("Sheet", plainly(sheets), reading.sheet ?? "", (sheet) => ({ sheet })),
    encoding && list("Encoding", Object.entries(reading.encodings), encoding, setting("encoding")),
    encoding && list("Separator", plainly(["comma", "semicolon", "tab", "bar"]), separator ?? "", setting("separator")),
  ];
  const again =
    Object.keys(choices).length > 0 &&
    h("button", { type: "button", class: "button small", onclick: () => choose({}) }, "Undo my choices");
  const body = h("div", { class: "stack" }, h("div", { class: "fields" }, fields), again);
  return h("details", {}, h("summary", {}, "Read it otherwise"), body);
}

/** @param {Listed[]} entrants @param {Set<Listed>} known @param {Choose} add */
function entered(entrants, known, add) {
  const rows = entrants.map((each) => {
    const onclick = () => add({ skip_rows: String(each.row) });
    return h(
      "tr",
      { key: each.row },
      h("td", { class: "whom" }, each.name, known.has(each) && [" ", badge("Entered already")]),
      h("td", { class: "number" }, each.rating ?? "–"),
      h("td", { class: "number" }, !known.has(each) && rowButton("Leave out", each.name, onclick)),
    );
  });
  const head = [h("th", { scope: "col" }, "Name"), h("th", { scope: "col", class: "number" }, "Rating"), h("td")];
  return h("table", { key: "entrants" }, h("thead", {}, h("tr", {}, head)), h("tbody", {}, rows));
}

/** @param {LeftOut[]} rows @param {Choose} add */
function leftOut(rows, add) {
  const items = rows
    .filter(({ keepable }) => keepable)
    .map(({ row, text, why }) =>
      h(
        "div",
        { class: "row apart", key: row },
        h("span", { class: "whom" }, text, h("br"), h("small", { class: "muted" }, `Row ${row}, ${why}`)),
        rowButton("Keep", text, () => add({ keep_rows: String(row) })),
      ),
    );
  return items.length > 0 && h("section", { class: "stack" }, h("h3", {}, "Left out"), items);
}

/** @param {string} label @param {string} whom @param {() => unknown} onclick */
function rowButton(label, whom, onclick) {
  return h("button", { type: "button", class: "button small", "aria-label": `${label} ${whom}`, onclick }, label);
}
