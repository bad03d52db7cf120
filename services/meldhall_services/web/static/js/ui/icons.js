/** Line icons on a grid of 24. */

import { svg } from "./dom.js";

const PATHS = {
  back: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  first: "M18 5l-7 7 7 7M6 5v14",
  last: "M6 5l7 7-7 7M18 5v14",
  play: "M7 4.5v15l12-7.5z",
  pause: "M8 5v14M16 5v14",
  close: "M6 6l12 12M18 6L6 18",
  menu: "M4 7h16M4 12h16M4 17h16",
  check: "M5 12.5l4.5 4.5L19 7.5",
  alert: "M12 6v7M12 17.5v.5",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  speech: "M5 4.5h14a2 2 0 012 2v8a2 2 0 01-2 2h-8l-4.5 4v-4H5a2 2 0 01-2-2v-8a2 2 0 012-2z",
  muted: "M5 4.5h14a2 2 0 012 2v8a2 2 0 01-2 2h-8l-4.5 4v-4H5a2 2 0 01-2-2v-8a2 2 0 012-2zM9.5 8l5 5M14.5 8l-5 5",
  account: "M12 3a9 9 0 100 18 9 9 0 000-18zM12 7a3 3 0 100 6 3 3 0 000-6zM6.2 18.6c1.2-3.4 10.4-3.4 11.6 0",
  shield: "M12 3l7.5 3v6c0 4.5-3 7.5-7.5 9-4.5-1.5-7.5-4.5-7.5-9V6zM9 12l2.2 2.2L15.2 10",
  shieldAlert: "M12 3l7.5 3v6c0 4.5-3 7.5-7.5 9-4.5-1.5-7.5-4.5-7.5-9V6zM12 8v4.5M12 15.8v.2",
};

/** @param {keyof typeof PATHS} name */
export function icon(name) {
  return svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: PATHS[name] }));
}
