/** One game's rating after each match, as a line chart. */

import { svg } from "../ui/dom.js";
import { roundMarks } from "../ui/scale.js";
import { day } from "../ui/words.js";

const BOX = { width: 300, height: 130, left: 34, right: 294, top: 8, bottom: 108 };
const LEAST_SPAN = 40; // points, so that a small change looks small

/** Matches are evenly spaced. Null for fewer than two. @param {Schemas["RatingPoint"][]} points */
export function ratingChart(points) {
  if (points.length < 2) return null;
  const [first, last, ratings] = [points[0], points[points.length - 1], points.map(({ rating }) => rating)];
  const [least, most] = [Math.min(...ratings), Math.max(...ratings)];
  const margin = Math.max(0, LEAST_SPAN - (most - least)) / 2;
  const marks = roundMarks(least - margin, most + margin);
  const [low, high] = [marks[0], marks[marks.length - 1]];
  /** @param {number} games */
  const x = (games) => BOX.left + ((games - first.games) / (last.games - first.games)) * (BOX.right - BOX.left);
  /** @param {number} rating */
  const y = (rating) => BOX.bottom - ((rating - low) / (high - low)) * (BOX.bottom - BOX.top);
  const said =
    `From ${first.rating} on ${day(first.at)} to ${last.rating} on ${day(last.at)}. ` +
    `The lowest was ${least}, and the highest ${most}.`;
  return svg(
    "svg",
    { class: "rating-chart", viewBox: `0 0 ${BOX.width} ${BOX.height}`, role: "img", "aria-label": said },
    marks.map((mark) => [
      svg("line", { x1: BOX.left, x2: BOX.right, y1: y(mark), y2: y(mark) }),
      svg("text", { x: BOX.left - 5, y: y(mark) + 3, "text-anchor": "end" }, mark),
    ]),
    svg("text", { x: BOX.left, y: BOX.height - 5 }, day(first.at)),
    svg("text", { x: BOX.right, y: BOX.height - 5, "text-anchor": "end" }, day(last.at)),
    svg("polyline", { points: points.map(({ games, rating }) => `${x(games)},${y(rating)}`).join(" ") }),
    svg("circle", { cx: BOX.right, cy: y(last.rating), r: 3.5 }),
  );
}
