/** Starting and ending a season. */

import { button } from "../../tournament/layout.js";
import { h, patch } from "../../ui/dom.js";
import { openForm } from "../../ui/form-dialog.js";
import { field, select } from "../../ui/forms.js";
import { seasonList } from "../panes/lists.js";
import { scoringWords } from "../scoring.js";
import { change } from "./access.js";
import { about, nameInput } from "./people.js";

/** @param {Schemas["ClubView"]} view */
export function seasonsPane(view) {
  return [
    h("div", { class: "row adding", key: "adding" }, button("Start a season", startSeason, "small")),
    seasonList(view, (season) => !season.ended && about("End", season, () => endSeason(season))),
  ];
}

export function startSeason() {
  /** @param {object} props */
  const whole = (props) => h("input", { type: "number", inputmode: "numeric", max: 10_000, ...props });
  const name = nameInput();
  const by = select(
    [
      ["field", "Place, counted from last"],
      ["list", "Place, from a list"],
      ["match", "Matches won"],
    ],
    "field",
  );
  const places = h("input", {
    required: true,
    value: "10, 6, 4, 3, 2, 1",
    pattern: String.raw`\s*\d+([,;\s]+\d+)*[,;\s]*`,
    title: "Whole numbers, such as 10, 6, 4",
  });
  const [win, coming] = [whole({ required: true, min: 1, value: 1 }), whole({ min: 0, value: 0 })];
  const best = whole({ min: 1, max: 500, placeholder: "All" });
  const [placesField, winField] = [field("Points from first place down", places), field("Points for a win", win)];
  const words = h("ul", { class: "bullets small muted" });

  /** @returns {Schemas["Scoring"]} */
  const scoring = () => ({
    by: by.value === "match" ? "match" : "place",
    places: places.disabled ? [] : (places.value.match(/\d+/g) ?? []).map(Number),
    win: win.disabled ? 1 : Number(win.value),
    coming: Number(coming.value),
    best: Number(best.value) || null,
  });

  function explain() {
    placesField.hidden = places.disabled = by.value !== "list";
    winField.hidden = win.disabled = by.value !== "match";
    patch(
      words,
      scoringWords(scoring()).map((each) => h("li", {}, each)),
    );
  }

  const { form } = openForm({
    title: "Start a season",
    body: [
      field("Name", name, "Neither the name nor the scoring can be changed later."),
      field("Points are for", by),
      placesField,
      winField,
      h("div", { class: "fields" }, field("Points for coming", coming), field("Best events that count", best)),
      words,
    ],
    yes: "Start the season",
    submit: (key) => change("seasons", { name: name.value.trim(), scoring: scoring() }, key),
  });
  form.oninput = explain;
  explain();
}

/** @param {Schemas["SeasonSummary"]} season */
function endSeason({ id, name }) {
  openForm({
    title: `End ${name}?`,
    body: h(
      "p",
      {},
      "Its table is signed as final and goes into the ledger. Nothing in it can change afterwards. Each of its events must be closed or dropped first.",
    ),
    yes: "Sign and end",
    danger: true,
    submit: (key) => change(`seasons/${id}/end`, undefined, key),
  });
}
