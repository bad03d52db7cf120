/** The overlay of one table. */

import { byId } from "../kit/dom.js";
import { delayInAddress } from "../table/broadcast.js";
import { mountOverlay } from "../table/overlay.js";

const root = byId("overlay");
mountOverlay(root, root.dataset.table ?? "", delayInAddress());
