/** The dialog in which anyone tells the operator of a name or a player. */

import { post } from "../server/api.js";
import { openDialog, toast } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { openForm } from "../ui/form-dialog.js";
import { field, select } from "../ui/forms.js";
import { CATEGORIES } from "./words.js";

/**
 * A guest, a member, a tournament or a club is reported by `name`, and an account as `player`, by its handle or id. With both, the
 * name is only what the dialog calls the player. `where` is the id of the table, tournament or club.
 * @param {{name?: string, player?: string | null}} subject @param {string} [where]
 */
export function openReport({ name, player }, where) {
  const category = select([["", "Choose one"], ...Object.entries(CATEGORIES)], "", { required: true });
  const note = h("textarea", { rows: 3, maxlength: 300 });
  const subject = player ? { player } : { name };
  openForm({
    title: name ? `Report ${name}` : "Report this player",
    body: [
      field("What is wrong?", category),
      field("Anything to add? (optional)", note, "Only the operator reads this. Nobody is told who reported."),
    ],
    yes: "Send the report",
    async submit(key) {
      await post("/v1/reports", { ...subject, category: category.value, where, note: note.value }, { key });
      setTimeout(toast, 0, "Thank you. The operator has your report"); // once the dialog has gone
    },
  });
}

/** The item for a table's menu, if anyone but the viewer and the house sits there. @param {View} view */
export function reportItem(view) {
  const others = view.seats.filter(({ bot }, seat) => !bot && seat !== view.seat);
  /** @param {SeatView} seat */
  const report = ({ name, account }) => openReport({ name, player: account }, view.id);
  function choose() {
    const buttons = others.map((seat) => {
      const onclick = () => {
        dialog.close();
        report(seat);
      };
      return h("button", { onclick }, h("bdi", {}, seat.name));
    });
    const dialog = openDialog({ title: "Report a player", body: h("nav", { class: "menu" }, buttons) });
  }
  /** @type {import("../table/top-bar.js").MenuItem} */
  const item = ["Report a player", () => (others.length > 1 ? choose() : report(others[0]))];
  return others.length > 0 && item;
}
