/** One alert for each turn, however many moves it has and however many tabs hear of it. */

import { load, save } from "../browser/storage.js";
import { seatAddress } from "../fair/seats.js";
import { tableWords } from "../own-seats/turn-words.js";
import { alertPlayer, skipAlert } from "./alert.js";
import { withdraw } from "./notification.js";

/**
 * Give it all news of a seat. A turn is known by the last entry at which any tab saw that the player was not wanted.
 * @param {Pick<Place, "seat" | "seq"> & {table: Pick<TableSummary, "id" | "rules"> & {seats: Player[]}}} place
 * @param {string} call what the player is wanted for, if anything @param {boolean} [known] the player has just come to look
 */
export function alertForTurn({ table, seat, seq }, call, known = false) {
  const tag = `table:${table.id}:unwanted:${seat}`;
  const unwanted = load(tag) ?? 0;
  if (!call) withdraw(tag);
  if (seq <= unwanted) return;
  const id = `${table.id} ${seat} ${unwanted} ${call}`;
  if (!call) save(tag, seq);
  else if (known) skipAlert(id);
  else
    alertPlayer({
      id,
      tag,
      title: call,
      body: tableWords(table, seat),
      href: seatAddress(table.id, seat),
      inTitle: false,
    });
}
