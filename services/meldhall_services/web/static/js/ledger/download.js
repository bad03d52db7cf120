/** The one download of a game: its log, this browser's receipts and the ledger's proof. */

import { bundleName, writeBundle } from "../fair/bundle.js";
import { get } from "../server/api.js";
import { messageOf, toast } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { download } from "../ui/share.js";

const PATIENCE_MS = 600_000; // a big tournament's log has hundreds of megabytes

/** @typedef {{id: string, api: string, receipts: () => Entry[], watch?: import("./proof-watch.js").ProofWatch}} Contents */

let downloading = false;

/** @param {Contents} contents */
export function bundleButton(contents) {
  return h("button", { class: "button primary", onclick: () => downloadBundle(contents) }, "Download the proof");
}

/** A server that withholds the log must not keep the player from their receipts. @param {Contents} contents */
async function downloadBundle({ id, api, receipts, watch }) {
  if (downloading) return;
  downloading = true;
  const kept = receipts(); // first, so that the log reaches them all
  try {
    await watch?.look();
    const [proof, vkey] = [watch?.proof, watch?.ledger?.vkey];
    const witnesses = watch?.ledger?.witnesses.map((witness) => witness.vkey);
    const log = await get(`${api}/log`, { as: "blob", patience: PATIENCE_MS });
    download(bundleName(id), writeBundle({ receipts: kept, proof, vkey, witnesses }, log));
  } catch (error) {
    toast(`${messageOf(error)}.${kept.length ? " Your receipts are saved without the log." : ""}`);
    if (kept.length) download(`${id}-receipts.jsonl`, kept.map((entry) => `${JSON.stringify(entry)}\n`).join(""));
  } finally {
    downloading = false;
  }
}
