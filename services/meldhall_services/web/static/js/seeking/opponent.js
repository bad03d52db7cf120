/** Seeking any opponent: the wait, the others who are waiting for the same game, and the offer of a house bot. */

import { asAccount, signedIn } from "../account/session.js";
import { openSignUp } from "../account/sign-up.js";
import { load } from "../browser/storage.js";
import { post } from "../server/api.js";
import { gameTitle, site } from "../server/site.js";
import { botChoices } from "../table/house-bots.js";
import { paceFor } from "../table/pace.js";
import { h } from "../ui/dom.js";
import { askName } from "./guest-name.js";
import { showSeek } from "./seek-dialog.js";
import { areSameTerms, termsWords } from "./terms.js";
import { isOwn, waiting, waitingRow } from "./waiting-list.js";

/** @import {Terms} from "./terms.js" */

const BOT_AFTER_MS = 10_000;
const MOST_OTHERS = 4;
const NAME_REFUSALS = ["name_taken", "bad_name"];

/** @param {Terms} terms @param {string} [refusal] why a guest must give another name first */
export async function seekOpponent(terms, refusal) {
  if (!signedIn() && (refusal || !load("name")) && !(await askName(refusal))) return;
  const { rules, rated, seats, clock, bots } = terms;
  const request = { rules, rated, seats, clock, bots, pace: paceFor(seats) };
  const name = signedIn() ? null : load("name");
  /** @param {string} key */
  const make = (key) =>
    name
      ? post("/v1/seeks", { ...request, name }, { key })
      : asAccount((token) => post("/v1/seeks", request, { token, key }));
  const dialog = showSeek(
    { make, renewedAfter: ["gone", "did_not_come"] },
    {
      title: gameTitle(rules),
      terms: termsWords(terms) + (name ? ` · as ${name}` : ""),
      waitingFor: seats > 2 ? "Looking for opponents…" : "Looking for an opponent…",
      stop: "Cancel",
      offers: (seek) => [namesake(terms), others(terms), botOffer(terms, seek)],
      onEnding({ code, words }) {
        if (!NAME_REFUSALS.includes(code)) return;
        dialog.close();
        seekOpponent(terms, words);
      },
    },
  );
}

/** Seek on the terms of somebody who is waiting. @param {Schemas["Waiting"]} other */
export async function meet(other) {
  const why = `${other.name} is waiting for a rated game, and that takes an account.`;
  if (!other.rated || (await openSignUp({ why }))) await seekOpponent({ ...other, bots: other.bot });
}

/** Those whom this seek will not meet as it is, and how many it has found. @param {Terms} terms */
function others(terms) {
  const all = waiting.filter((other) => other.rules === terms.rules && !isOwn(other));
  const suited = all.filter((other) => areSameTerms(other, terms) && (terms.bots || !other.bot));
  const rows = all
    .filter((other) => !suited.includes(other))
    .slice(0, MOST_OTHERS)
    .map((other) => {
      const verb = other.rated === terms.rated ? "Play" : other.rated ? "Play rated" : "Play casual";
      return waitingRow(other, termsWords(other, true), other.rated && !signedIn() ? "Sign up to play" : verb, () =>
        meet(other),
      );
    });
  const found = Math.min(suited.length + 1, terms.seats);
  return [
    terms.seats > 2 && h("p", { class: "muted", key: "found" }, `${found} of ${terms.seats} players are here.`),
    rows.length > 0 &&
      h("section", { class: "stack close", key: "others" }, h("h3", {}, "Also waiting, on other terms"), rows),
  ];
}

/** The server takes guests of one name for one player. @param {Terms} terms */
function namesake(terms) {
  if (signedIn() || waiting.filter((other) => isOwn(other) && areSameTerms(other, terms)).length < 2) return null;
  const words = "Another guest is waiting under your name, and you cannot be seated together.";
  const rename = async () => (await askName(words)) && seekOpponent(terms);
  return h(
    "div",
    { class: "notice warn row apart", key: "namesake" },
    words,
    h("button", { class: "button small", onclick: rename }, "Change my name"),
  );
}

/** A game that can be played alone needs nobody, so there is no reason to wait. @param {Terms} terms @param {import("./seek.js").Seek} seek */
function botOffer({ rules, rated, seats }, seek) {
  const alone = site.games.some((game) => game.name === rules && game.min_players === 1);
  if (!alone && Date.now() - seek.since < BOT_AFTER_MS) return null;
  const offers = botChoices(rules)
    .filter(([bot]) => bot !== "random")
    .reverse()
    .map(([bot, label]) => h("button", { class: "button", onclick: () => seek.takeBots(bot) }, label));
  const words = `Keep waiting, or play ${seats > 2 ? "house bots" : "a house bot"} now.`;
  return h(
    "section",
    { class: "stack close", key: "bots" },
    h("p", { role: "status" }, words, rated && " The game is still rated."),
    h("div", { class: "bot-offers" }, offers),
  );
}
