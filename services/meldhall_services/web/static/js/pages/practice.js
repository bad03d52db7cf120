/** A scored hand, tried again from the point that the address names. */

import { PracticeTable } from "../practice/table.js";
import { byId } from "../ui/dom.js";

const root = byId("table");

new PracticeTable(root, root.dataset.table ?? "").open();
