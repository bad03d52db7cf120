/** The fields of a tournament's plan, in the page's form `#plan`. */

import { site } from "../server/site.js";
import { paceFor } from "../table/pace.js";
import { byId, h } from "../ui/dom.js";
import { checkField, field, select } from "../ui/forms.js";
import { optionForm } from "../ui/option-form.js";
import { panel } from "../ui/panels.js";
import { counted } from "../ui/words.js";
import { DEADLINE_RULES, duration, FORMATS, PLAYS, TIEBREAKS } from "./wording.js";

const MOST_SEATS = 6;
const USUAL_HANDS = 3;
const MOST_DAYS = 90;

/** @type {Record<Format, string>} */
const MEANINGS = {
  swiss: "Everyone plays every round, against those on a like score. For any number of players.",
  "round-robin": "Everyone meets everyone. Best for up to ten players.",
  knockout: "A seeded bracket: whoever loses is out. A level match sends on the better seed.",
};

/** @type {[label: string, clock: {turn: number, bank: number} | null][]} */
const CLOCKS = [
  ["60 s a turn, 2 min spare", { turn: 60, bank: 120 }],
  ["30 s a turn, 1 min spare", { turn: 30, bank: 60 }],
  ["15 s a turn, 30 s spare", { turn: 15, bank: 30 }],
  ["2 min a turn, 5 min spare", { turn: 120, bank: 300 }],
  ["No clock", null],
];
const NO_CLOCK = CLOCKS.length - 1;

/** @param {number[]} values @param {(value: number) => string} words @param {number} chosen */
function numbers(values, words, chosen) {
  return select(
    values.map((value) => [value, words(value)]),
    chosen,
  );
}

export const form = byId("plan");
/** @type {Record<string, string[]>} */
const usualTiebreaks = JSON.parse(form.dataset.tiebreaks ?? "");

const name = h("input", { required: true, maxlength: 100, autocomplete: "off", placeholder: "Friday night gin" });
const rules = select(
  site.games.map((game) => [game.name, game.title]),
  "gin",
  { onchange: showGame },
);
const format = select(Object.entries(FORMATS), "swiss", { onchange: showFormat });
const formatField = field("Format", format, MEANINGS.swiss);
const play = select(
  Object.entries(PLAYS).map(([value, { name }]) => [value, name]),
  "online",
  { onchange: showPlay },
);
const playField = field("Played", play, PLAYS.online.meaning);
const timed = h("input", { type: "checkbox", onchange: showPlay });
const days = h("input", { type: "number", inputmode: "numeric", required: true, min: 1, max: MOST_DAYS, value: 7 });
const deadlineRule = select(
  Object.entries(DEADLINE_RULES).map(([value, { name }]) => [value, name]),
  "director",
  { onchange: showPlay },
);
const ruleField = field("At the deadline", deadlineRule, DEADLINE_RULES.director.meaning);
const deadlineFields = h("div", { class: "fields" }, field("Days for a round", days), ruleField);
const rounds = h("input", { type: "number", inputmode: "numeric", required: true, min: 1, max: 30, value: 4 });
const seats = h("select");
const cycles = numbers([1, 2], (times) => (times > 1 ? "Twice" : "Once"), 1);
const cut = numbers(
  [0, 2, 4, 8, 16, 32],
  (top) => (top > 2 ? `A knockout of the top ${top}` : top ? "A final of the top 2" : "None"),
  0,
);
const hands = numbers(
  [1, 2, 3, 4, 6, 10, 0],
  (most) => (most ? `At most ${counted(most, "hand")}` : "As the rules have it"),
  USUAL_HANDS,
);
const clock = select(
  CLOCKS.map(([label], index) => [index, label]),
  0,
);
const sit = numbers([60, 120, 300, 600, 1800], duration, 300);
const onlineFields = [field("Clock", clock), field("Time to sit", sit, "Whoever has not sat by then forfeits.")];
const [checkIn, joining, absenteesLast, rated, unlisted, serverRatings] = [true, false, true, false, false, false].map(
  (checked) => h("input", { type: "checkbox", checked }),
);
/** @type {[string, string][]} */
const tiebreakChoices = Object.entries(TIEBREAKS).map(([value, { name }]) => [value, name]);
const tiebreaks = tiebreakChoices.map(() => select([["", "None"], ...tiebreakChoices], ""));
const houseRules = h("fieldset", { class: "plain" });
const ratingFields = [
  checkField(
    "Rated",
    rated,
    "Matches between signed-in players count for their ratings. They are listed, and played to their full length with a clock and no house rules.",
  ),
  checkField(
    "Seed by the server’s ratings",
    serverRatings,
    "Whoever claims their link or joins while signed in is seeded by their account’s rating.",
  ),
];
/** The fields that only some formats have. @type {[HTMLElement, string[]][]} */
const particular = [
  [field("Rounds", rounds, "Four find a winner among 16 players, five among 32."), ["swiss"]],
  [field("Players at a table", seats), ["swiss"]],
  [field("Players meet", cycles), ["round-robin"]],
  [field("Finals", cut), ["swiss", "round-robin"]],
];

/** @type {ReturnType<typeof optionForm>} */
let options;
let unratedHands = hands.value;

function showGame() {
  const game = site.games[rules.selectedIndex];
  options = optionForm({ ...game, options: game.options.filter((option) => option.name !== "max_hands") });
  houseRules.replaceChildren(options.element);
  const sizes = Array.from({ length: Math.min(game.max_players, MOST_SEATS) - 1 }, (_, n) => n + 2);
  seats.replaceChildren(...numbers(sizes, (size) => (size > 2 ? `Up to ${size}` : "2"), 2).options);
  seats.value = "2";
  showPlay();
}

/** Real cards have no clock and no time to sit, and only what is played online can be rated. */
function showPlay() {
  const cards = play.value === "cards";
  explain(playField, PLAYS[play.value].meaning);
  explain(ruleField, DEADLINE_RULES[deadlineRule.value].meaning);
  deadlineFields.hidden = days.disabled = !timed.checked;
  for (const element of onlineFields) element.hidden = cards;
  const { has_ratings } = site.games[rules.selectedIndex];
  const [ratedField, seedingField] = ratingFields;
  ratedField.hidden = !has_ratings || cards;
  seedingField.hidden = !has_ratings;
  rated.checked &&= !ratedField.hidden;
  serverRatings.checked &&= has_ratings;
  showRated();
}

/** @param {HTMLElement} labelled a field with a hint @param {string} hint */
function explain(labelled, hint) {
  /** @type {Element} */ (labelled.lastElementChild).textContent = hint;
}

/** A rated match is listed, and has a clock and the standard options, of which its length is one. */
function showRated() {
  const { checked } = rated;
  if (checked !== hands.disabled) {
    if (checked) unratedHands = hands.value;
    hands.value = checked ? "0" : unratedHands;
  }
  hands.disabled = houseRules.disabled = houseRules.hidden = clock.options[NO_CLOCK].disabled = checked;
  if (checked && !CLOCKS[clock.selectedIndex][1]) clock.selectedIndex = 0;
  unlisted.checked &&= !checked;
}

function showFormat() {
  explain(formatField, MEANINGS[/** @type {Format} */ (format.value)]);
  for (const [element, formats] of particular) element.hidden = !formats.includes(format.value);
  rounds.disabled = format.value !== "swiss";
  for (const [index, choice] of tiebreaks.entries()) choice.value = usualTiebreaks[format.value][index] ?? "";
}

export function plan() {
  const swiss = format.value === "swiss";
  const size = swiss ? Number(seats.value) : 2;
  return {
    name: name.value.trim(),
    format: format.value,
    rules: rules.value,
    options: rated.checked ? {} : { ...options.changed(), max_hands: Number(hands.value) || undefined },
    seats: size,
    rounds: swiss ? Number(rounds.value) : null,
    cycles: format.value === "round-robin" ? Number(cycles.value) : 1,
    cut: (format.value !== "knockout" && Number(cut.value)) || null,
    tiebreaks: [...new Set(tiebreaks.map(({ value }) => value).filter(Boolean))],
    play: play.value,
    deadline: timed.checked ? { days: Number(days.value), rule: deadlineRule.value } : undefined,
    check_in: checkIn.checked,
    absentees_last: absenteesLast.checked,
    rated: rated.checked,
    unlisted: unlisted.checked,
    server_ratings: serverRatings.checked,
    clock: CLOCKS[Number(clock.value)][1],
    pace: paceFor(size),
    waits: { sit: Number(sit.value) },
    settings: { joining: joining.checked },
  };
}

export function rememberRules() {
  if (!rated.checked) options.remember();
}

rated.onchange = showRated;
unlisted.onchange = () => {
  rated.checked &&= !unlisted.checked;
  showRated();
};

const finer = h(
  "details",
  { class: "panel" },
  h("summary", {}, "Tie-breaks"),
  h(
    "div",
    { class: "fields" },
    tiebreaks.map((choice, index) => field(`Tie-break ${index + 1}`, choice)),
  ),
);

/** @param {{first?: Child, door?: Child, listed?: boolean}} [extra] fields of the page's own, and whether it is always listed */
export function planPanels({ first, door, listed } = {}) {
  const hint = "It and its tables are in no list, search or profile: only a link leads there.";
  return [
    panel(
      "The event",
      field("Name", name),
      first,
      field("Game", rules),
      houseRules,
      formatField,
      h(
        "div",
        { class: "fields" },
        particular.map(([element]) => element),
      ),
    ),
    panel(
      "Where and when",
      playField,
      checkField(
        "Give each round a deadline",
        timed,
        "Players have some days to meet, and start when they are all there.",
      ),
      deadlineFields,
    ),
    panel("On this server", ratingFields, !listed && checkField("Unlisted", unlisted, hint)),
    panel(
      "Each match",
      h("div", { class: "fields" }, field("Length", hands, "A limit keeps the tables in step."), onlineFields),
    ),
    panel(
      "At the door",
      door,
      checkField("Pair only those who check in", checkIn, "Players check in from their link, or you do it for them."),
      checkField("Anyone with the link can join", joining, "This one you can change later."),
      checkField(
        "Place absentees last",
        absenteesLast,
        "Those who come to no match go below all who do, whatever the tie-breaks say.",
      ),
    ),
    finer,
  ];
}

/** A plan that was made through the API may have a value that the list lacks. @param {HTMLSelectElement} list @param {number} value @param {string} words */
function choose(list, value, words) {
  if (![...list.options].some((option) => option.value === String(value))) list.append(h("option", { value }, words));
  list.value = String(value);
}

/** @param {string} called @param {boolean} checksIn */
export function suggest(called, checksIn) {
  [name.value, checkIn.checked] = [called, checksIn];
}

/** Set every field but the name as an earlier tournament had it. @param {Pick<Overview, "plan" | "settings">} earlier */
export function repeat({ plan: was, settings }) {
  [rules.value, format.value, play.value] = [was.rules, was.format, was.play ?? "online"];
  timed.checked = Boolean(was.deadline);
  if (was.deadline) [days.value, deadlineRule.value] = [String(was.deadline.days), was.deadline.rule ?? "director"];
  [checkIn.checked, joining.checked] = [was.check_in, Boolean(settings.joining)];
  [absenteesLast.checked, serverRatings.checked] = [Boolean(was.absentees_last), Boolean(was.server_ratings)];
  showGame();
  showFormat();
  options.fill(was.options);
  if (was.rounds) rounds.value = String(was.rounds);
  [seats.value, cycles.value] = [String(was.seats), String(was.cycles)];
  choose(cut, was.cut ?? 0, `A knockout of the top ${was.cut}`);
  const usual = site.games[rules.selectedIndex].options.find((option) => option.name === "max_hands")?.default;
  const most = Number(was.options.max_hands ?? 0);
  choose(hands, most === usual && most !== USUAL_HANDS ? 0 : most, `At most ${counted(most, "hand")}`);
  if (was.waits.sit) choose(sit, was.waits.sit, duration(was.waits.sit));
  if (was.play !== "cards") repeatClock(was.clock);
  for (const [index, choice] of tiebreaks.entries()) choice.value = was.tiebreaks[index] ?? "";
  rated.checked = Boolean(was.rated);
  showRated();
}

/** @param {Overview["plan"]["clock"]} was */
function repeatClock(was) {
  if (!was) return choose(clock, NO_CLOCK, "");
  const [turn, bank] = [was.turn, was.bank ?? 0];
  const words = `${duration(turn)} a turn, ${duration(bank)} spare`;
  const index = CLOCKS.findIndex(([, each]) => each?.turn === turn && each.bank === bank);
  choose(clock, index < 0 ? CLOCKS.push([words, { turn, bank }]) - 1 : index, words);
}

showGame();
showFormat();
