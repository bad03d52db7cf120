/** A form for each ruling. All ask for a reason, and remember the author. */

import { load, save } from "../../browser/storage.js";
import { toast } from "../../ui/dialogs.js";
import { h, patch } from "../../ui/dom.js";
import { openForm } from "../../ui/form-dialog.js";
import { checkField, field, select } from "../../ui/forms.js";
import { figure, ordinal } from "../../ui/words.js";
import { button } from "../layout.js";
import { view } from "../tournament.js";
import { duration, pointsCounted } from "../wording.js";
import { fetchPreview, order, previewWarning } from "./orders.js";
import { showLink } from "./sharing.js";

const ABSENT = 0; // in place of a rank

/**
 * @typedef {object} Ruling
 * @property {string} title
 * @property {string} effect
 * @property {string} yes
 * @property {string[]} reasons usual ones, a tap each
 * @property {() => object} event all but its author and reason
 * @property {Child} [fields]
 * @property {string} [route]
 * @property {boolean} [danger]
 * @property {() => unknown} [afterwards]
 */

/** @param {Ruling} ruling */
function rule({ title, effect, yes, reasons, event, fields, danger, afterwards, route = "rulings" }) {
  const reason = h("input", { required: true, maxlength: 500, autocomplete: "off" });
  const author = h("input", { required: true, value: load("author"), autocomplete: "name" });
  const usual = reasons.map((words) => button(words, () => (reason.value = words), "small"));
  const warning = h("div", { class: "stack preview-warning", "aria-live": "polite" });
  const ruling = () => ({ ...event(), author: author.value.trim(), reason: reason.value.trim() });
  /** The upsets that are on show. @type {string[]} */
  let shown = [];
  let looks = 0;
  /** Shows what the ruling would do, and returns the upsets that must have been seen. */
  async function look() {
    const own = ++looks;
    const seen = route === "rulings" ? await fetchPreview(route, ruling()) : { changes: [], upsets: [] };
    if (own === looks) {
      patch(warning, previewWarning(seen));
      shown = seen.upsets.map(({ text }) => text);
    }
    return seen.upsets.filter(({ ask }) => ask).map(({ text }) => text);
  }
  const glance = () => look().catch(() => {}); // sending says why the server cannot be reached
  const body = [
    h("p", {}, effect),
    fields && h("div", { class: "stack", onchange: glance }, fields),
    warning,
    field("Reason", reason),
    h("div", { class: "row usual", role: "group", "aria-label": "Usual reasons" }, usual),
    field("Your name", author, "The ruling, the reason and your name are public, and stay in the audit."),
  ];
  /** @param {string} key */
  async function submit(key) {
    save("author", author.value.trim());
    const read = shown;
    if ((await look()).some((text) => !read.includes(text))) {
      throw new Error(`${shown.join(". ")}. To go on, press “${yes}” again.`);
    }
    if (!warning.isConnected) return; // cancelled while the server was slow
    await order(route, ruling(), key);
    setTimeout(afterwards ?? (() => toast("The ruling is on the record"))); // once the dialog has gone
  }
  openForm({ title, body, yes, danger, submit });
  glance();
}

/** @param {Fixture} [fixture] */
const where = (fixture) => (fixture ? `table ${fixture.number}` : "every table");

/** @param {Fixture} [fixture] */
function pauseWords(fixture) {
  if (view.plan.play === "cards")
    return view.plan.deadline ? "The deadline decides nothing" : "Players are told to wait";
  return fixture?.online === false
    ? "It does not open online, and no deadline decides it,"
    : "The clocks stop and nobody can move";
}

/** @param {Fixture} [fixture] */
export function pause(fixture) {
  rule({
    title: `Pause ${where(fixture)}`,
    effect: `${pauseWords(fixture)}${fixture ? "" : ", and no round starts,"} until you resume.`,
    yes: "Pause",
    reasons: ["A break", "Network trouble", "A dispute"],
    event: () => ({ type: "pause_ordered", table: fixture?.table }),
  });
}

/** @param {Fixture} [fixture] */
export function resume(fixture) {
  rule({
    title: `Resume ${where(fixture)}`,
    effect: "Play goes on, with the clocks as they stood.",
    yes: "Resume",
    reasons: ["The break is over", "Sorted out"],
    event: () => ({ type: "resume_ordered", table: fixture?.table }),
  });
}

/** @param {Named[]} players @returns {[number, string][]} */
const byNumber = (players) => players.map(({ player, name }) => [player, name]);

/** @param {Fixture} [fixture] */
export function addTime(fixture) {
  const seconds = select(
    [30, 60, 120, 300, 600, 1800].map((length) => [length, duration(length)]),
    120,
  );
  const player = select([[0, "Everyone"], ...byNumber(fixture?.seats ?? [])], 0);
  rule({
    title: `Add time at ${where(fixture)}`,
    effect: "It goes on the players’ clocks or, before the first deal, on the time to sit.",
    fields: h("div", { class: "fields" }, field("Time", seconds), fixture && field("For", player)),
    yes: "Add time",
    reasons: ["On their way", "Flat battery", "Network trouble"],
    event: () => ({
      type: "time_granted",
      seconds: Number(seconds.value),
      table: fixture?.table,
      player: Number(player.value) || null,
    }),
  });
}

/** @param {Fixture} fixture @param {number} hand */
export function voidHand(fixture, hand) {
  rule({
    title: `Void hand ${hand} at ${where(fixture)}`,
    effect: "The hand scores nothing. If it ends before you confirm, it stands.",
    yes: "Void the hand",
    danger: true,
    reasons: ["Cards were seen", "Outside help"],
    event: () => ({ type: "void_ordered", table: fixture.table, hand }),
  });
}

/** @param {Fixture} fixture @param {Named} side */
export function forfeit(fixture, { player, name }) {
  rule({
    title: `Forfeit ${name}`,
    effect: `They lose the match at ${where(fixture)}, and are paired again unless you withdraw them.`,
    yes: "Forfeit",
    danger: true,
    reasons: ["Did not come", "Left the table"],
    event: () => ({ type: "forfeit_ordered", table: fixture.table, player }),
  });
}

/** @param {boolean} online whether any table is open online */
export function callTime(online) {
  const { round } = view;
  const atOnce = h("input", { type: "checkbox" });
  rule({
    title: `Call time in round ${round}`,
    effect: online
      ? "Each table finishes its hand, and its match ends as it stands."
      : "The players’ pages say that this hand is the last. Each table still reports its result.",
    fields:
      online &&
      checkField("Do not wait for anyone to sit", atOnce, "Otherwise a table that has not been dealt plays one hand."),
    yes: "Call time",
    reasons: ["The round’s time is up"],
    event: () => ({ type: "time_called", round, at_once: atOnce.checked || undefined }),
  });
}

/** @param {Fixture} fixture */
export function reopen(fixture) {
  rule({
    title: `Start ${where(fixture)} again`,
    effect:
      "Its log cannot be replayed, so it can have no result. The players start their match afresh at a new table. The audit will say that the old one is missing, and so will never call this tournament’s log complete.",
    yes: "Start it again",
    danger: true,
    reasons: ["The table’s log is damaged"],
    route: "reopen",
    event: () => ({ table: fixture.table }),
  });
}

export function cutShort() {
  rule({
    title: "End the tournament early",
    effect: "Rounds that have not started will not be played. This cannot be undone.",
    yes: "End it early",
    danger: true,
    reasons: ["Out of time", "Too few players"],
    event: () => ({ type: "cut_short" }),
  });
}

/** @param {Named} someone @param {number} taken points so far */
export function penalise({ player, name }, taken) {
  const back = Array.from({ length: taken * 2 }, (_, n) => -n - 1);
  const amount = select(
    [1, 2, 3, 4, 6, ...back].map((half) => [
      half,
      `${half > 0 ? "Take" : "Give back"} ${pointsCounted(Math.abs(half) / 2)}`,
    ]),
    1,
  );
  rule({
    title: `Penalise ${name}`,
    effect: "It changes their score in the standings.",
    fields: field("Penalty", amount),
    yes: "Apply",
    reasons: ["Slow play", "Outside help", "Conduct"],
    event: () => ({ type: "penalised", player, half_points: Number(amount.value) }),
  });
}

/** @param {Named} someone */
export function disqualify({ player, name }) {
  rule({
    title: `Disqualify ${name}`,
    effect: "They forfeit any match in play, are not paired again and are placed last. Their results stand.",
    yes: "Disqualify",
    danger: true,
    reasons: ["Cheating", "Conduct"],
    event: () => ({ type: "disqualified", player }),
  });
}

/** @param {Named} someone */
export function reinstate({ player, name }) {
  rule({
    title: `Reinstate ${name}`,
    effect: "The disqualification is lifted. A match that it forfeited stays lost until you correct it.",
    yes: "Reinstate",
    reasons: ["Appeal upheld", "A mistake"],
    event: () => ({ type: "reinstated", player }),
  });
}

/** @param {Named} someone */
export function replaceLink(someone) {
  rule({
    title: `A new link for ${someone.name}`,
    effect: "The old link stops working, and the new one takes over their seat, even in the middle of a hand.",
    yes: "Replace the link",
    reasons: ["Lost phone", "Flat battery", "Claimed by someone else"],
    event: () => ({ type: "link_reissued", player: someone.player }),
    afterwards: () => showLink(someone),
  });
}

/** @param {Fixture} fixture */
export function correct({ round, number, table, seats }) {
  const recorded = seats.map(({ place, absent }) => (absent ? ABSENT : (place ?? 1)));
  const { element, ranks } = seats.length === 2 ? outcomeField(seats, recorded) : placeFields(seats, recorded);
  const totals = seats.map(({ total }) => h("input", { type: "number", required: true, value: total }));
  const totalFields = seats.map(({ name }, seat) => field(`Card points of ${name}`, totals[seat]));
  rule({
    title: `Correct table ${number} of round ${round}`,
    effect: `On record: ${seats.map(({ name, total }) => `${name} ${figure(total ?? 0)}`).join(", ")}. The standings follow; rounds that have been played stay.`,
    fields: [element, h("div", { class: "fields" }, totalFields)],
    yes: "Correct the result",
    reasons: ["Replayed with real cards", "Appeal upheld"],
    event() {
      const order = ranks().map((rank) => (rank === ABSENT ? Infinity : rank));
      return {
        type: "result_corrected",
        table,
        places: order.map((rank) => 1 + order.filter((other) => other < rank).length),
        totals: totals.map((input) => Number(input.value)),
        absent: seats.filter((_, seat) => order[seat] === Infinity).map(({ player }) => player),
      };
    },
  });
}

/** @param {Side[]} seats two of them @param {number[]} recorded */
function outcomeField([one, other], recorded) {
  const outcome = select(
    [
      ["1,2", `${one.name} won`],
      ["2,1", `${other.name} won`],
      ["1,1", "Level"],
      [`${ABSENT},1`, `${one.name} did not come`],
      [`1,${ABSENT}`, `${other.name} did not come`],
      [`${ABSENT},${ABSENT}`, "Neither came"],
    ],
    (recorded.includes(ABSENT) ? recorded.map(Math.sign) : recorded).join(),
  );
  return { element: field("Result", outcome), ranks: () => outcome.value.split(",").map(Number) };
}

/** @param {Side[]} seats @param {number[]} recorded */
function placeFields(seats, recorded) {
  /** @type {[number, string][]} */
  const places = seats.map((_, n) => [n + 1, ordinal(n + 1)]);
  const chosen = recorded.map((rank) => select([...places, [ABSENT, "Did not come"]], rank));
  const fields = seats.map(({ name }, seat) => field(`Place of ${name}`, chosen[seat]));
  return { element: h("div", { class: "fields" }, fields), ranks: () => chosen.map(({ value }) => Number(value)) };
}
