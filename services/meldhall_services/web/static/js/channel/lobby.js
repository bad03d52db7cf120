/** The channel within a page: a live board, which holds a connection only while it is in sight. */

import { follow } from "../server/feed.js";
import { gameTitle } from "../server/site.js";
import { feedPath } from "../table/broadcast.js";
import { startClocks } from "../table/clocks.js";
import { felt } from "../table/felt.js";
import { narrated, stillFit } from "../table/narration.js";
import { progressWords } from "../table/status.js";
import { byId, h, patch } from "../ui/dom.js";
import { showEmpty } from "./empty.js";
import { billing, followChannel } from "./follow.js";

const root = byId("channel");
let inSight = false;
/** @type {(() => void) | null} */
let stop = null;

/** @type {import("./follow.js").Screen} */
function show(on, onEnd) {
  if (!on.table) return showEmpty(root);
  /** @type {import("../table/narration.js").NarrationLine[]} */
  let narration = [];
  /** @type {View | null} */
  let before = null;
  return follow(feedPath(on.table.id, null), {
    /** @param {Frame} frame */
    onFrame({ entries, view }) {
      startClocks(view);
      narration = narrated(stillFit(narration, before, view), entries, view);
      before = view;
      patch(root, board(view, billing(on), narration));
      if (view.status === "ended") onEnd();
    },
    onProblem: onEnd,
  }).stop;
}

/** @param {View} view @param {string} billed @param {import("../table/narration.js").NarrationLine[]} narration */
function board(view, billed, narration) {
  return h(
    "div",
    { class: "channel-board", key: view.id },
    h(
      "header",
      {},
      h("a", { href: `/tables/${view.id}/watch` }, gameTitle(view.rules)),
      h("p", { class: "clip" }, [billed, progressWords(view)].filter(Boolean).join(" · ")),
    ),
    h("div", { class: "felt" }, felt(view, { narration })),
  );
}

function update() {
  if (inSight && !document.hidden) stop ??= followChannel(show);
  else {
    stop?.();
    stop = null;
  }
}

new IntersectionObserver((changes) => {
  inSight = changes[changes.length - 1].isIntersecting;
  update();
}).observe(root);
document.addEventListener("visibilitychange", update);
