/** A round's results as rows that are filled in by keyboard. Each is saved by itself while the next is typed. */

import { messageOf, toast } from "../../ui/dialogs.js";
import { h } from "../../ui/dom.js";
import { field } from "../../ui/forms.js";
import { figure } from "../../ui/words.js";
import { badge, button, openTab } from "../layout.js";
import { PagedList } from "../paged-list.js";
import { draftOf, keepDraft } from "../real-cards/drafts.js";
import { figureField, namedLine, withText } from "../real-cards/figures.js";
import { statedResult } from "../real-cards/result-form.js";
import {
  awaitsPlayers,
  cardBadge,
  cardOf,
  claimWords,
  nameAt,
  presenceWords,
  SOURCES,
  scoreline,
} from "../real-cards/words.js";
import { redraw, redrawIn } from "../tournament.js";
import { enter, isEnterable, openEntry } from "./entry.js";

const TYPING_MS = 300; // a quick typist has saved the row by then
const ABSENT = /^\s*(x|a|absent)\s*$/i;

/**
 * `over` is the seq of the result that the director saw on coming to the row, or 0. Only that one is replaced, and not
 * one that the players have confirmed meanwhile.
 * @typedef {{texts: string[], over: number, refusal?: string}} Draft
 */

const pages = new PagedList(30);
/** The ids of tables. @type {Set<string | null>} */
const saving = new Set();
/** As last drawn. @type {Fixture[]} */
let fixtures = [];
let seenOnFocus = 0;

/** @param {Fixture} fixture */
const resultSeq = ({ scorecard }) => scorecard?.settled?.seq ?? 0;

/** @param {Fixture} fixture @returns {Draft | null} */
const rowDraft = (fixture) => draftOf(fixture, "row");

/** @param {Fixture} fixture */
function needsTyping(fixture) {
  return isEnterable(fixture) && !saving.has(fixture.table) && (!fixture.finished || rowDraft(fixture));
}

/** @param {Fixture[]} tables */
export function resultRows(tables) {
  fixtures = tables;
  return [
    h("ol", { class: "ledger entries plain", key: "entries" }, pages.page(tables).map(row)),
    pages.pager(tables.length),
  ];
}

/** Slips come in any order. @param {Fixture[]} tables */
export function jumpField(tables) {
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    const input = /** @type {HTMLInputElement} */ (event.currentTarget);
    const fixture = input.value.trim() ? tables[Number(input.value) - 1] : tables.find(needsTyping);
    input.select();
    if (!fixture || !isEnterable(fixture)) return toast("No such table takes a result here");
    input.value = "";
    focusRow(fixture);
  };
  const props = { id: "jump", inputmode: "numeric", autocomplete: "off", enterkeyhint: "go", onkeydown };
  return field("Go to table (/)", h("input", props));
}

/** @param {Fixture} fixture @param {number} [seat] */
function focusRow({ number }, seat = 0) {
  const offset = Math.floor((number - 1) / pages.size) * pages.size;
  if (offset !== pages.offset) {
    pages.offset = offset;
    redraw();
  }
  const input = document.getElementById(`total-${number}-${seat}`);
  input?.focus({ preventScroll: true });
  input?.closest("li")?.scrollIntoView({ block: "nearest" });
}

/** @param {Fixture} fixture */
function textsOf(fixture) {
  return rowDraft(fixture)?.texts ?? fixture.seats.map(({ total, absent }) => (absent ? "x" : `${total ?? ""}`));
}

/** What can be refused without the server is refused before the first `await`. @param {Fixture} fixture */
async function saveRow(fixture) {
  const draft = rowDraft(fixture);
  if (!draft || saving.has(fixture.table)) return;
  const { texts, over } = draft;
  const absent = fixture.seats.filter((_, seat) => ABSENT.test(texts[seat])).map(({ player }) => player);
  saving.add(fixture.table);
  keepDraft(fixture, "row", { texts, over });
  if (location.search === "?show=results") redrawIn(0);
  else openTab("results"); // so that the round's last result does not turn to another tab
  try {
    const stated = statedResult(fixture, /** @type {Scorecard} */ (fixture.scorecard), { totals: texts, absent });
    const saved = resultSeq(await enter(fixture, stated, over > 0 && over === resultSeq(fixture)));
    const since = rowDraft(fixture)?.texts ?? texts;
    keepDraft(fixture, "row", `${since}` === `${texts}` ? null : { texts: since, over: saved });
    if (document.activeElement?.id.startsWith(`total-${fixture.number}-`)) seenOnFocus = saved;
  } catch (error) {
    const told = /** @type {{code?: string}} */ (error).code === "result_exists";
    const refusal = `${messageOf(error)}.`;
    keepDraft(fixture, "row", {
      texts: textsOf(fixture),
      over: told ? resultSeq(fixtures[fixture.number - 1] ?? fixture) : over,
      refusal,
    });
    toast(`Table ${fixture.number} was not saved`); // the typing may have scrolled its row away
  }
  saving.delete(fixture.table);
  redrawIn(0);
}

/** @param {KeyboardEvent} event @param {Fixture} fixture @param {number} seat */
function onKey(event, fixture, seat) {
  const { key, shiftKey } = event;
  const later = fixtures.slice(fixture.number).filter(isEnterable);
  const earlier = fixtures.slice(0, fixture.number - 1).filter(isEnterable);
  const isLast = seat === fixture.seats.length - 1;
  const onward = key === "Enter" || (key === "Tab" && !shiftKey && isLast && rowDraft(fixture));
  if (onward && !isLast) focusRow(fixture, seat + 1);
  else if (onward) {
    saveRow(fixture);
    const next = rowDraft(fixture)?.refusal ? fixture : [...later, ...earlier].find(needsTyping);
    if (next && (key === "Enter" || next !== fixture)) focusRow(next);
    else if (key === "Tab") return; // Tab is never held in a row
  } else if (key === "ArrowDown" || key === "ArrowUp") {
    const next = key === "ArrowDown" ? later[0] : earlier.at(-1);
    if (next) focusRow(next, Math.min(seat, next.seats.length - 1));
  } else if (key === "Escape") {
    keepDraft(fixture, "row", null);
    seenOnFocus = resultSeq(fixture);
    redraw();
  } else if (key === "/") document.getElementById("jump")?.focus();
  else return;
  event.preventDefault();
}

/** @param {Fixture} fixture */
function row(fixture) {
  const { number, seats, finished, table, source } = fixture;
  const card = cardOf(fixture);
  /** @param {Child} lines @param {Child} actions @param {Child[]} remarks */
  const laidOut = (lines, actions, ...remarks) =>
    h(
      "li",
      { key: table, "aria-label": `Table ${number}` },
      h("h3", {}, h("small", {}, "Table "), number),
      h("div", { class: "totals" }, lines),
      h("div", { class: "row" }, actions),
      remarks,
    );
  if (!card || !isEnterable(fixture)) {
    const lines = seats.map(({ name, total }) => namedLine(name, total !== null && h("b", {}, figure(total))));
    return laidOut(lines, badge(fixture.corrected ? "Corrected" : source ? SOURCES[source] : "Playing online"));
  }
  const draft = rowDraft(fixture);
  const verb = finished ? "Replace" : "Save";
  const settled = finished ? badge("Saved", "good") : cardBadge(card);
  return laidOut(
    seats.map(({ name }, seat) => namedLine(name, totalField(fixture, card, seat))),
    [
      saving.has(table) ? badge("Saving…") : draft ? badge("Not saved", "warn") : settled,
      draft &&
        labelled(
          button(verb, () => saveRow(fixture), "small primary"),
          `${verb} table ${number}`,
        ),
      labelled(
        button("More", () => openEntry(fixture), "small"),
        `More for table ${number}`,
      ),
    ],
    h("p", { class: "muted small", key: "about" }, aboutRow(fixture, card)),
    h("p", { class: "notice bad", key: "refusal", role: "alert" }, draft?.refusal),
  );
}

/** @param {Fixture} fixture @param {Scorecard} card @param {number} seat */
function totalField(fixture, card, seat) {
  /** @param {string} text */
  const oninput = (text) => {
    const earlier = rowDraft(fixture);
    keepDraft(fixture, "row", { over: seenOnFocus, ...earlier, texts: withText(textsOf(fixture), seat, text) });
    if (!earlier) redrawIn(TYPING_MS);
  };
  /** @param {FocusEvent} event */
  const onfocus = (event) => {
    seenOnFocus = resultSeq(fixture);
    /** @type {HTMLInputElement} */ (event.currentTarget).select();
  };
  return figureField(
    { label: `Total of ${fixture.seats[seat].name}`, value: textsOf(fixture)[seat], signed: card.below_zero, oninput },
    {
      id: `total-${fixture.number}-${seat}`,
      "aria-invalid": Boolean(rowDraft(fixture)?.refusal),
      enterkeyhint: "next",
      onfocus,
      onkeydown: (/** @type {KeyboardEvent} */ event) => onKey(event, fixture, seat),
    },
  );
}

/** @param {HTMLElement} control @param {string} label */
function labelled(control, label) {
  control.setAttribute("aria-label", label);
  return control;
}

/** @param {Fixture} fixture @param {Scorecard} card */
function aboutRow(fixture, card) {
  const [report] = card.reports;
  if (card.settled) return `${card.settled.text}.`;
  if (card.status === "reported") return `${nameAt(fixture, report.player)} reports: ${claimWords(fixture, report)}`;
  if (card.status === "scoring") return `So far: ${scoreline(fixture, card.totals)}.`;
  return (
    awaitsPlayers(card) && card.attendance.map((each) => `${nameAt(fixture, each.player)}: ${presenceWords(each)}. `)
  );
}
