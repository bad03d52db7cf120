/** The log in words: a line for each turn, and for whatever else a player should know. */

import { named, namedLayOff } from "../fair/jokers.js";
import { h } from "../ui/dom.js";
import { counted, figure, listed } from "../ui/words.js";
import { groupsPhrase, written } from "./cards.js";

/** @import {Phrase} from "./cards.js" */
/** @typedef {{seq: number, seat: number | null, phrase: Phrase, last?: string, foreign?: boolean, marked?: boolean}} NarrationLine */

const MOST_LINES = 60;

/** @param {Card[] | undefined} took @returns {Phrase} */
const deepTake = (took) => (took ? [`took ${took.length} cards from the pile and `] : []);

/** What a seat did, to follow its name. @type {Record<string, (data: Json) => Phrase>} */
const DEEDS = {
  drew: ({ drawn }) => (drawn ? ["drew ", [drawn]] : ["drew"]),
  took: ({ card }) => ["took ", [card]],
  melded: ({ melds, took }) => [...deepTake(took), "melded ", ...groupsPhrase(melds.map(named))],
  laid_off: (data) => [...deepTake(data.took), "laid off ", namedLayOff(data)],
  swapped: ({ card }) => ["swapped ", [card], " for a joker"],
  discarded: ({ card }) => ["discarded ", [card]],
  passed: () => ["passed"],
  knocked: ({ card }) => [card ? "knocked" : "melded every card"],
  declared: ({ valid }) => [valid ? "declared" : "declared wrongly"],
  dropped: () => ["dropped out of the hand"],
  bet: ({ ante, bonus }) => [`bet ${figure(ante)}${bonus ? `, and ${figure(bonus)} on the bonus` : ""}`],
  raised: () => ["raised"],
  folded: () => ["folded"],
  resigned: () => ["resigned"],
  timed_out: () => ["ran out of time"],
};

/** @type {Record<string, (data: Json, name: (seat: number) => string) => string>} */
const NEWS = {
  dealt: ({ hand }) => `Hand ${hand} is dealt`,
  reshuffled: () => "The pile is shuffled into a new stock",
  hand_scored: ({ outcome, winner }, name) => outcomeWords(outcome, winner === null ? "" : name(winner)),
  clock_restarted: () => "The server was out of reach, so the clock starts afresh",
  paused: () => "Play is paused",
  resumed: () => "Play goes on",
  time_added: ({ seconds, seat }, name) =>
    `${counted(seconds, "second")} added${seat === null ? "" : ` for ${name(seat)}`}`,
  hand_voided: () => "The hand is ruled void",
  forfeited: ({ seat }, name) => `${name(seat)} forfeited`,
  no_show: ({ seats }, name) => `${listed(seats.map(name))} forfeited`,
  last_hand_called: () => "This is the last hand",
  abandoned: () => "The table is abandoned",
  annulled: () => "The game is annulled",
};

/** A seat's name, or "You" for the viewer's. @param {View} view */
export function namer(view) {
  return (/** @type {number} */ seat) => (seat === view.seat ? "You" : view.seats[seat].name);
}

/** @param {string} outcome @param {string} winner */
export function outcomeWords(outcome, winner) {
  /** @type {Record<string, string>} */
  const words = {
    out: `${winner} went out`,
    rummy: `${winner} went rummy`,
    knock: `${winner} knocked and won`,
    gin: `${winner} went gin`,
    big_gin: `${winner} went big gin`,
    undercut: `${winner} undercut the knock`,
    declared: `${winner} declared`,
    last_standing: `${winner} stayed in and won`,
    stock_out: "The hand ran out",
    settled: "The bets are settled",
  };
  return words[outcome] ?? "The hand is void";
}

/** The server's words for how the match ended, but that its one winner is spoken to. @param {View} view */
export function endingWords({ ending, seat, seats }) {
  if (!ending) return "The match is over";
  const hasWon = seats.length > 1 && ending.winners.length === 1 && ending.winners[0] === seat;
  return hasWon ? "You won the match" : ending.headline;
}

/**
 * The narration with these entries added.
 * A replay adds the card that was `drawn`, and a `mark` on a mistake.
 * @param {NarrationLine[]} narration @param {(Entry & {drawn?: Card, mark?: string})[]} entries @param {View} view
 * @param {Set<number>} [unsent] the seqs of the viewer's plays that this browser did not send
 */
export function narrated(narration, entries, view, unsent) {
  const lines = [...narration];
  const name = namer(view);
  for (const { seq, type, data, drawn, mark } of entries) {
    if (type in DEEDS) {
      const foreign = unsent?.has(seq);
      const before = lines.at(-1)?.seat === data.seat && lines.at(-1)?.foreign === foreign ? lines.pop() : undefined;
      const who = foreign ? "Your seat, from another device," : name(data.seat);
      const opening = before ? [...before.phrase, ", "] : [`${who} `];
      const more = type === "laid_off" && before?.last === type;
      const phrase = more ? [...before.phrase, namedLayOff(data)] : [...opening, ...DEEDS[type]({ ...data, drawn })];
      if (mark) phrase.push(mark);
      lines.push({
        seq: before?.seq ?? seq,
        seat: data.seat,
        phrase,
        last: type,
        foreign,
        marked: Boolean(mark) || before?.marked,
      });
    } else if (type === "match_ended") {
      lines.push({ seq, seat: null, phrase: [[endingWords(view), view.ending?.detail].filter(Boolean).join(". ")] });
    } else if (type in NEWS) {
      const why = data.reason && !view.masked ? ` (${data.author}: ${data.reason})` : "";
      lines.push({ seq, seat: null, phrase: [NEWS[type](data, name) + why] });
    }
  }
  return lines.slice(-MOST_LINES);
}

/**
 * The narration so far, or none if the operator has just masked a name that it may hold.
 * @param {NarrationLine[]} narration @param {View | null | undefined} before @param {View} view
 */
export function stillFit(narration, before, view) {
  const isRenamed = !before?.masked || view.seats.some(({ name }, seat) => name !== before.seats[seat].name);
  return view.masked && isRenamed ? [] : narration;
}

/** The newest line first. @param {NarrationLine[]} narration */
export function narrationList(narration) {
  const items = narration.map(({ seq, seat, phrase, marked }) =>
    h("li", { key: seq, class: seat === null ? "news" : marked && "marked" }, written(phrase)),
  );
  return h("ol", { class: "narration plain", "aria-label": "Play by play" }, items.reverse());
}
