/** The whole of a result, as a player reports it or the director enters it: totals, absentees, places and a record. */

import { messageOf } from "../../ui/dialogs.js";
import { h } from "../../ui/dom.js";
import { openForm } from "../../ui/form-dialog.js";
import { checkField, field, select } from "../../ui/forms.js";
import { figure, ordinal } from "../../ui/words.js";
import { draftOf, keepDraft } from "./drafts.js";
import { figureField, namedLine, parseFigure, withText } from "./figures.js";

const RECORD_LENGTH = 50_000;
const TOO_LONG = `A record has at most ${figure(RECORD_LENGTH)} characters`;

/** @typedef {{totals: string[], absent: number[], places: number[], record: string}} Typed a place of 0 is left open */

/**
 * The fields of a request. Whoever is absent keeps the total that they had.
 * @param {Fixture} fixture @param {Scorecard} card @param {Pick<Typed, "totals" | "absent"> & Partial<Typed>} typed
 */
export function statedResult({ seats }, card, { totals, absent, places = [], record = "" }) {
  const away = (/** @type {number} */ seat) => absent.includes(seats[seat].player) || card.attendance[seat].forfeited;
  const figures = seats.map(({ name }, seat) => (away(seat) ? null : parseFigure(totals[seat], name)));
  const came = seats.filter((_, seat) => !away(seat));
  const missing = seats.find((_, seat) => !away(seat) && figures[seat] === null);
  const unstated = figures.every((total) => total === null) && (came.length < 2 || record.trim());
  if (missing && !unstated) throw new Error(`Give the total of ${missing.name}`);
  if (places.some(Boolean) && !places.every(Boolean)) throw new Error("Give every player’s place, or none");
  if (record.length > RECORD_LENGTH) throw new Error(TOO_LONG);
  return {
    totals: unstated ? null : figures.map((total, seat) => total ?? card.totals[seat]),
    places: places.some(Boolean) ? places : null,
    absent,
    record: record.trim() ? record : null,
  };
}

/**
 * @typedef {object} ResultForm
 * @property {string} words
 * @property {string} yes
 * @property {number} [reporter] who cannot be absent; none for the director
 * @property {Pick<ScoreReport, "totals" | "absent"> | null} from what the form starts with
 * @property {Child} [fields]
 * @property {(stated: ReturnType<typeof statedResult>) => Promise<unknown>} send
 */

/** @param {Fixture} fixture @param {Scorecard} card @param {ResultForm} form */
export function openResultForm(fixture, card, { words, yes, reporter, from, fields, send }) {
  const { seats } = fixture;
  const purpose = reporter ? "report" : "entry";
  const basis = JSON.stringify(from);
  const draft = draftOf(fixture, purpose);
  const fresh = {
    totals: seats.map(({ player }, seat) => (from && !from.absent.includes(player) ? `${from.totals[seat]}` : "")),
    absent: from?.absent ?? [],
    places: seats.map(() => 0),
    record: draft?.record ?? "",
  };
  /** Once the score has moved on, only the record of an earlier draft is worth having. @type {Typed} */
  const typed = draft?.basis === basis ? draft : fresh;
  /** @param {Partial<Typed>} change */
  const keep = (change) => keepDraft(fixture, purpose, Object.assign(typed, change, { basis }));
  const totals = seats.map(({ name }, seat) => {
    const oninput = (/** @type {string} */ text) => keep({ totals: withText(typed.totals, seat, text) });
    const total = { label: `Total of ${name}`, value: typed.totals[seat], signed: card.below_zero, oninput };
    return namedLine(name, figureField(total, { autofocus: !from && !seat }));
  });
  const absences = seats
    .filter(({ player }) => player !== reporter)
    .map(({ player, name }) => {
      const box = h("input", { type: "checkbox", checked: typed.absent.includes(player) });
      box.onchange = () =>
        keep({ absent: box.checked ? [...typed.absent, player] : typed.absent.filter((other) => other !== player) });
      return checkField(`${name} did not come`, box);
    });
  /** @type {[number, string][]} */
  const ranks = seats.map((_, n) => [n + 1, ordinal(n + 1)]);
  const places = seats.map((_, seat) => select([[0, "By the totals"], ...ranks], typed.places[seat]));
  for (const place of places) place.onchange = () => keep({ places: places.map(({ value }) => Number(value)) });
  const placeFields = seats.map(({ name }, seat) => field(`Place of ${name}`, places[seat]));
  const body = [
    h("p", {}, words),
    totals,
    absences,
    h(
      "div",
      {},
      folded("Give the places", typed.places.some(Boolean), h("div", { class: "fields" }, placeFields)),
      folded(
        "Attach a game record",
        Boolean(typed.record),
        recordFields(typed.record, (record) => keep({ record })),
      ),
    ),
    fields,
  ];
  async function submit() {
    await send(statedResult(fixture, card, typed));
    keepDraft(fixture, purpose, null);
  }
  openForm({ title: `The result of table ${fixture.number}`, body, yes, submit });
}

/** @param {string} summary @param {boolean} open @param {Child} body */
function folded(summary, open, body) {
  return h("details", { open }, h("summary", {}, summary), h("div", { class: "stack" }, body));
}

/** @param {string} text @param {(text: string) => void} keep */
function recordFields(text, keep) {
  const area = h("textarea", { class: "record", rows: 7, spellcheck: "false", autocapitalize: "off" }, text);
  area.oninput = () => keep(area.value);
  const file = h("input", { type: "file" });
  const refusal = h("p", { class: "notice bad", "aria-live": "assertive" });
  file.onchange = async () => {
    refusal.textContent = "";
    const [chosen] = file.files ?? [];
    try {
      if (chosen) area.value = await recordIn(chosen);
      keep(area.value);
    } catch (error) {
      refusal.textContent = `${messageOf(error)}.`;
    }
    file.value = "";
  };
  const hint = "Every hand, move by move. The server referees it, and it is public. The totals may then be left empty.";
  return [field("Game record", area, hint), field("Or a .rummy file", file), refusal];
}

/** Unlike `File.text`, a FileReader heeds the mark with which Notepad saves UTF-16. @param {File} file */
async function recordIn(file) {
  if (file.size > 4 * RECORD_LENGTH) throw new Error(TOO_LONG);
  const reader = new FileReader();
  await new Promise((resolve) => {
    reader.onloadend = resolve;
    reader.readAsText(file);
  });
  if (reader.error) throw reader.error;
  const text = `${reader.result}`;
  if (text.includes("\0") || text.includes("\ufffd"))
    throw new Error("That file is not UTF-8 text. Save it so, or paste what is in it");
  if (!text.trim()) throw new Error("That file is empty");
  return text;
}
