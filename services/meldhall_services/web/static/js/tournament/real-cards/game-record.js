/** The game record that came with a result or a report. */

import { get } from "../../server/api.js";
import { openDialog, toast } from "../../ui/dialogs.js";
import { h } from "../../ui/dom.js";
import { button } from "../layout.js";
import { api } from "../tournament.js";

/** That of the result, or until then of the latest report with one. @param {Fixture} fixture @returns {Promise<string | null>} */
export async function fetchRecord({ round, number }) {
  return (await get(`${api}/rounds/${round}/tables/${number}/record`)).text;
}

/** @param {Fixture} fixture */
export function recordButton(fixture) {
  /** @param {string | null} text */
  const open = (text) =>
    document.querySelector("dialog") ??
    openDialog({ title: `The game at table ${fixture.number}`, body: h("pre", {}, text), wide: true });
  return button("Game record", () => fetchRecord(fixture).then(open, toast), "small");
}
