/** A player keeps score hand by hand, while the others at the table may be doing the same. */

import { ask, messageOf } from "../../ui/dialogs.js";
import { h } from "../../ui/dom.js";
import { openForm } from "../../ui/form-dialog.js";
import { panel } from "../../ui/panels.js";
import { button } from "../layout.js";
import { redraw } from "../tournament.js";
import { draftOf, keepDraft } from "./drafts.js";
import { figureField, namedLine, parseFigure, withText } from "./figures.js";
import { runningScore } from "./running-score.js";
import { sendAbout } from "./sending.js";
import { scoreline } from "./words.js";

const JUST_NOW_MS = 60_000;

/** `hand` is fixed by the first keystroke, so that a hand which two people type counts once. @typedef {{hand: number, points: string[]}} Draft */

let busy = false;
let refusal = "";
/** How many hands were last drawn, and when another phone added the last. */
let seen = { table: "", hands: 0, addedAt: -Infinity };

/** An empty field is 0, since in most hands somebody scores nothing. @param {Fixture} fixture @param {string[]} texts */
function pointsOf({ seats }, texts) {
  const points = seats.map(({ name }, seat) => parseFigure(texts[seat], name));
  if (points.every((value) => value === null)) throw new Error("Type the hand’s points first, or 0 if nobody scored");
  return points.map((value) => value ?? 0);
}

/** @param {() => Promise<unknown>} act */
async function attempt(act) {
  if (busy) return;
  [busy, refusal] = [true, ""];
  redraw();
  await act().catch((error) => {
    refusal = `${messageOf(error)}.`;
  });
  busy = false;
  redraw();
}

/** A draft that another phone has noted first is done with. @param {Fixture} fixture @param {Scorecard} card */
function takeInHands(fixture, { hands }) {
  const table = `${fixture.table}`;
  if (table === seen.table && hands.length === seen.hands) return;
  const added = table === seen.table && hands.length > seen.hands && !busy;
  seen = { table, hands: hands.length, addedAt: added ? performance.now() : -Infinity };
  /** @type {Draft | null} */
  const draft = draftOf(fixture, "hand");
  if (draft && hands[draft.hand - 1]?.every((value, seat) => value === Number(draft.points[seat]))) {
    keepDraft(fixture, "hand", null);
    seen.addedAt = -Infinity;
  }
  refusal = "";
}

/** @param {Fixture} fixture @param {Scorecard} card @param {string} token */
export function scorePanel(fixture, card, token) {
  takeInHands(fixture, card);
  const { length } = card.hands;
  /** @param {number} hand */
  const label = (hand) => {
    const onclick = () => changeHand(fixture, card, hand, token);
    return h("button", { class: "button small", "aria-label": `Change hand ${hand}`, onclick }, hand);
  };
  const open = !card.reports.length && (!card.decided || draftOf(fixture, "hand"));
  const choosing = card.opens_online && card.status === "waiting";
  if (!open && !length) return null;
  return panel(
    choosing ? "Or with real cards" : "Score",
    choosing &&
      h("p", { class: "muted" }, "Once a hand is noted or a result reported, this table will not open online."),
    length > 0 && runningScore(fixture, card, card.reports.length ? {} : { label }),
    open && handForm(fixture, card, token),
    h("p", { class: "notice bad", role: "alert", key: "refusal" }, refusal),
    length > 0 && !card.reports.length && button(`Undo hand ${length}`, () => undo(fixture, card, token), "quiet"),
  );
}

/** @param {Fixture} fixture @param {Scorecard} card @param {string} token */
function handForm(fixture, card, token) {
  const next = card.hands.length + 1;
  /** @returns {Draft} */
  const current = () => draftOf(fixture, "hand") ?? { hand: next, points: fixture.seats.map(() => "") };
  const hand = Math.min(current().hand, next);
  const taken = card.hands[hand - 1];
  /** @param {number} number @param {boolean} replace */
  const note = (number, replace) =>
    attempt(async () => {
      const points = pointsOf(fixture, current().points);
      const repeats =
        !taken && `${points}` === `${card.hands.at(-1)}` && performance.now() - seen.addedAt < JUST_NOW_MS;
      if (!repeats || (await isAnotherHand(fixture, points, next))) {
        await sendAbout(fixture, "hands", { hand: number, points, replace }, token);
      }
      keepDraft(fixture, "hand", null);
      redraw(); // while still busy, so that the hand is known as this phone's own
    });
  const discard = () => {
    keepDraft(fixture, "hand", null);
    refusal = "";
    redraw();
  };
  const lines = fixture.seats.map(({ name }, seat) => {
    /** @param {string} text */
    const oninput = (text) => {
      const points = withText(current().points, seat, text);
      keepDraft(fixture, "hand", points.some(Boolean) ? { hand: current().hand, points } : null);
    };
    const points = { label: `Points of ${name}`, value: current().points[seat], signed: card.below_zero, oninput };
    return namedLine(name, figureField(points, { placeholder: "0", enterkeyhint: "done", readonly: busy }));
  });
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    note(hand, false);
  };
  /** The second half of a double tap would find the fields empty. @param {MouseEvent} event */
  const onclick = (event) => {
    if (event.detail > 1 && !draftOf(fixture, "hand")) event.preventDefault();
  };
  const actions = taken
    ? [
        h(
          "p",
          { class: "notice warn", role: "alert" },
          `Another phone has noted hand ${hand} as ${scoreline(fixture, taken)}.`,
        ),
        button("Keep theirs", discard, "primary"),
        button(`Replace hand ${hand} with mine`, () => note(hand, true)),
        !card.decided && button(`Mine is hand ${next}`, () => note(next, false)),
      ]
    : h("button", { class: "button primary", "aria-disabled": busy, onclick }, `Note hand ${hand}`);
  return h("form", { class: "stack next-hand", key: "hand", onsubmit }, h("h3", {}, `Hand ${hand}`), lines, actions);
}

/** @param {Fixture} fixture @param {number[]} points @param {number} hand */
function isAnotherHand(fixture, points, hand) {
  const body = `Another phone has just noted hand ${hand - 1} as ${scoreline(fixture, points)}.`;
  return ask({
    title: "The same points again?",
    body,
    yes: `Yes, this is hand ${hand}`,
    no: "That was this hand",
    danger: true,
  });
}

/** Its points go back into the fields, to be mended. @param {Fixture} fixture @param {Scorecard} card @param {string} token */
async function undo(fixture, { hands }, token) {
  const [hand, points] = [hands.length, hands[hands.length - 1]];
  const body = `${scoreline(fixture, points)}. It is struck out on every phone.`;
  if (!(await ask({ title: `Undo hand ${hand}?`, body, yes: "Undo" }))) return;
  attempt(async () => {
    await sendAbout(fixture, "hands", { hand, points: null }, token);
    if (!draftOf(fixture, "hand"))
      keepDraft(fixture, "hand", { hand, points: points.map((value) => `${value || ""}`) });
  });
}

/** @param {Fixture} fixture @param {Scorecard} card @param {number} hand @param {string} token */
function changeHand(fixture, card, hand, token) {
  const texts = card.hands[hand - 1].map(String);
  const body = fixture.seats.map(({ name }, seat) => {
    const oninput = (/** @type {string} */ text) => texts.splice(seat, 1, text);
    return namedLine(
      name,
      figureField({ label: `Points of ${name}`, value: texts[seat], signed: card.below_zero, oninput }),
    );
  });
  const submit = async () =>
    sendAbout(fixture, "hands", { hand, points: pointsOf(fixture, texts), replace: true }, token);
  openForm({ title: `Change hand ${hand}`, body, yes: "Change it", submit });
}
