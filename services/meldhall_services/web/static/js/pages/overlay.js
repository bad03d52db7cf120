/** The overlay of one table. */

import { delayInAddress } from "../table/broadcast.js";
import { mountOverlay } from "../table/overlay.js";
import { byId } from "../ui/dom.js";

const root = byId("overlay");
mountOverlay(root, root.dataset.table ?? "", delayInAddress());
