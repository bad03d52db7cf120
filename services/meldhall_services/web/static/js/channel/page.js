/** The channel on a whole page, for a spectator or a caster. */

import { delayInAddress } from "../table/broadcast.js";
import { LiveTable } from "../table/live.js";
import { byId, h } from "../ui/dom.js";
import { setTitle } from "../ui/title.js";
import { showEmpty } from "./empty.js";
import { followChannel } from "./follow.js";

followChannel(({ table }, onEnd) => {
  // Each game has an element of its own, so that a late answer about the last one draws nothing.
  const root = h("div", { id: "table", class: "table" });
  byId("table").replaceWith(root);
  if (!table) {
    setTitle("The channel · Meldhall", "");
    return showEmpty(root.appendChild(h("main", { class: "blank" })));
  }
  const live = new LiveTable(root, table.id, { delay: delayInAddress(), onEnd });
  return () => {
    live.stop();
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  };
});
