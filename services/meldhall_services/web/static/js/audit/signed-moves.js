/** Which moves their players signed, from the verifier's report. */

import { h } from "../ui/dom.js";
import { finding } from "../ui/panels.js";
import { counted, figure } from "../ui/words.js";

/** @typedef {Schemas["StreamReport"]} StreamReport */

const MOST_ENTRIES = 500; // listed for one key

/** @type {Record<Schemas["KeyReport"]["origin"], string>} */
const ORIGINS = {
  sat: "the key with which they sat down",
  hand_over: "a key to which they handed the seat",
  link_replaced: "a key given after the seat’s link was replaced, which is theirs only by the server’s word",
};

/**
 * A game's every player; of a tournament's hundreds, the sum and those to note.
 * @param {StreamReport[]} streams @param {boolean} every @param {(stream: string) => Child} placeOf
 */
export function signingPoints(streams, every, placeOf) {
  const seats = streams.flatMap((stream) =>
    stream.seats.flatMap(({ name, randomness }, seat) => {
      const unsigned = stream.unsigned_moves[seat];
      const keys = stream.seat_keys.filter((key) => key.seat === seat && key.entries.length);
      const sound = !unsigned && keys.every(({ origin }) => origin !== "link_replaced");
      const moved = randomness !== "house_bot" && (unsigned || keys.length);
      return moved ? [{ table: stream.id, name, keys, unsigned, sound }] : [];
    }),
  );
  const points = seats
    .filter(({ sound }) => every || !sound)
    .map(({ table, name, keys, unsigned, sound }) =>
      finding(sound, placeOf(table), h("b", {}, name), seatWords(keys, unsigned), every && keys.map(entryList)),
    );
  if (every || !seats.length) return points;
  const signed = seats.flatMap(({ keys }) => keys).reduce((sum, { entries }) => sum + entries.length, 0);
  const all = seats.reduce((sum, { unsigned }) => sum + unsigned, signed);
  return [finding(signed === all, `Players signed ${figure(signed)} of their ${counted(all, "move")}.`), ...points];
}

/** @param {Schemas["KeyReport"][]} keys @param {number} unsigned */
function seatWords(keys, unsigned) {
  const signed = keys.map(({ entries, origin }) => `${counted(entries.length, "move")} with ${ORIGINS[origin]}`);
  if (!signed.length)
    return ` made ${counted(unsigned, "move")} and signed none, so the log cannot show who made them.`;
  const rest = unsigned ? ` ${counted(unsigned, "other move")} went unsigned.` : "";
  return ` signed ${signed.join(", and ")}.${rest}`;
}

/** @param {Schemas["KeyReport"]} key */
function entryList({ key, entries }) {
  const more = entries.length > MOST_ENTRIES ? ` and ${figure(entries.length - MOST_ENTRIES)} more` : "";
  return h(
    "details",
    { class: "muted small" },
    h("summary", {}, "What the key ", h("code", {}, key.slice(0, 8)), " signed"),
    h("p", {}, `${entries.length > 1 ? "Entries" : "Entry"} ${entries.slice(0, MOST_ENTRIES).join(", ")}${more}.`),
    h("code", {}, key),
  );
}
