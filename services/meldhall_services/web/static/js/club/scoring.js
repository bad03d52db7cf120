/** How a season is scored, in plain words. */

import { counted, figure, listed, ordinal } from "../ui/words.js";

/** @param {Schemas["Scoring"]} scoring @returns {string[]} */
export function scoringWords({ by, places = [], win = 1, coming = 0, best }) {
  const byPlace = places.length
    ? `Each event gives ${listed(places.map((points, index) => `${figure(points)} for ${ordinal(index + 1)}`))}. Lower places get nothing.`
    : "In each event, last place gets 1 point and each place above it 1 more. So the winner among 12 gets 12.";
  const byMatch = `Each match won is worth ${counted(win, "point")}, and a draw half of that. Byes and penalties count as in the event’s own score.`;
  return [
    by === "match" ? byMatch : byPlace,
    by !== "match" && "Those who share a place share its points. Guests take up places, and get no points.",
    coming > 0 && `Coming to an event is worth ${counted(coming, "point")} more.`,
    best
      ? `Only a member’s best ${best > 1 ? `${figure(best)} events count` : "event counts"}.`
      : "Every event counts.",
  ].flatMap((words) => words || []);
}
