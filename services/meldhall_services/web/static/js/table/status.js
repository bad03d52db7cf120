/** How a table stands, in a few words. */

import { figure, labelled, listed } from "../ui/words.js";
import { endingWords } from "./narration.js";

/** What the table is waiting for, to someone who cannot move. @param {View} view */
export function waitingWords(view) {
  const awaited = listed(view.awaited.map((seat) => view.seats[seat].name));
  if (view.status === "ended" || view.stage === "over") return `${endingWords(view)}.`;
  if (view.paused_at !== null) return "Play is paused.";
  if (view.broadcast?.waiting) return "Waiting for the hand in play to be scored. Its cards stay hidden until then.";
  if (view.broadcast && !view.hand_number) return "The broadcast runs behind the table.";
  if (view.status === "seating") {
    const absent = listed(view.awaited.flatMap((seat) => (view.seats[seat].sat ? [] : view.seats[seat].name)));
    if (absent) return `Waiting for ${absent} to sit down.`;
    return awaited ? `Waiting for ${awaited} to shuffle.` : "Shuffling…";
  }
  if (view.stage === "move") return `${awaited} to move.`;
  return view.stage === "reshuffle" ? "Reshuffling…" : "The next hand is on its way.";
}

/** The hand's number, and what is being played to. @param {View} view */
export function progressWords({ status, hand_number, traits, board, broadcast }) {
  if (!hand_number) return status === "ended" ? "Ended before the deal" : broadcast ? "Starting soon" : "Taking seats";
  const parts = [traits.hands ? `Hand ${hand_number} of ${traits.hands}` : `Hand ${hand_number}`];
  if (traits.target) parts.push(`to ${figure(traits.target)}`);
  if (traits.out_at) parts.push(`out at ${figure(traits.out_at)}`);
  if (board?.knock_limit !== undefined) parts.push(board.knock_limit ? `knock ${board.knock_limit}` : "gin only");
  if (board?.doubled) parts.push("counts double");
  return parts.join(" · ");
}

/** What the game calls the worth of the cards outside melds. @param {View} view */
export function countName({ traits }) {
  return labelled(traits.count_name ?? "deadwood");
}
