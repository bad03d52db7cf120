/** The overlay that follows the channel. */

import { delayInAddress } from "../table/broadcast.js";
import { mountOverlay } from "../table/overlay.js";
import { byId, h, patch } from "../ui/dom.js";
import { billing, followChannel } from "./follow.js";

followChannel((on, onEnd) => {
  const words = on.table ? billing(on) || "The channel" : "Waiting for the next game";
  patch(byId("event"), h("p", { class: "plate" }, h("b", { class: "clip" }, words)));
  return on.table ? mountOverlay(byId("overlay"), on.table.id, delayInAddress(), onEnd) : () => {};
});
