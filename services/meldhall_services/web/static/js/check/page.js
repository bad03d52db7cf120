/** The checking page: it takes files and keys, runs the check, and shows what that found. */

import { Fault } from "../fair/fault.js";
import { canCheckSignatures } from "../fair/signatures.js";
import { byId, h, patch } from "../ui/dom.js";
import { readKeys, readWitnesses, sortFiles, strangerIn } from "./given.js";
import { checkLog } from "./log.js";
import { notChecked, reportView } from "./view.js";

const picker = /** @type {HTMLInputElement} */ (byId("file"));
const result = byId("result");
const isServed = location.protocol.startsWith("http");

/** @type {File[]} */
let files = [];
let latest = new AbortController();

/** Null if the field has a fault, which is shown under it. @param {string} id @param {(typed: string) => Promise<string[]>} read */
async function keysIn(id, read) {
  patch(byId(`${id}-fault`));
  try {
    return await read(/** @type {HTMLTextAreaElement} */ (byId(id)).value);
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    patch(byId(`${id}-fault`), error.message);
    return null;
  }
}

/** @param {AbortSignal} signal @returns {Promise<Child>} */
async function outcome(signal) {
  const [keys, witnesses] = [await keysIn("keys", readKeys), await keysIn("witnesses", readWitnesses)];
  if (!files.length) return null;
  if (!keys || !witnesses)
    return notChecked("One of the keys that you trust cannot be read. Correct it, or delete it.");
  const { log, proof, receipts } = await sortFiles(files);
  const report = await checkLog(log, { keys, witnesses, proof, receipts }, (share) => {
    signal.throwIfAborted();
    patch(result, h("p", { class: "muted" }, `Checking ${log.name}…`), h("progress", { value: share }));
  });
  const isUnread = !report.counts.entries && ["malformed", "no_entries"].includes(report.failure?.code ?? "");
  const stranger = isUnread && (await strangerIn(log));
  if (stranger) return notChecked(`${log.name} is not a game’s log. It is ${stranger}.`);
  return reportView(report, log.name);
}

/** A later call ends an earlier one. @param {boolean} [scroll] to the verdict */
async function check(scroll) {
  latest.abort();
  latest = new AbortController();
  const { signal } = latest;
  patch(result);
  const shown = await outcome(signal).catch((error) => {
    if (error instanceof Fault) return notChecked(error.message);
    if (!signal.aborted) reportError(error);
    return notChecked(`This page broke down, which says nothing about the game. Use “meldhall verify”. ${error}`);
  });
  if (signal.aborted) return;
  patch(result, shown);
  patch(byId("announcer"), result.querySelector("h2")?.textContent);
  if (scroll) result.scrollIntoView();
}

/** @param {FileList | null | undefined} given */
function take(given) {
  if (!given?.length) return;
  files = [...given];
  picker.value = ""; // so that the same file can be chosen again
  check(true);
}

/** Text that is dragged into a field is left to the browser. @param {DragEvent} event */
function onDrag(event) {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  byId("drop").classList.toggle("ready", event.type === "dragover");
  if (event.type === "drop") take(event.dataTransfer.files);
}

for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) addEventListener(type, onDrag);
picker.addEventListener("change", () => take(picker.files));
byId("choose").addEventListener("click", () => picker.click());
byId("trust").addEventListener("input", () => check());

byId("dead").hidden = "throwIfAborted" in AbortSignal.prototype; // the newest thing that this page needs
byId("save").hidden = !isServed;
byId("saved").hidden = isServed;
if (isServed) byId("home").setAttribute("href", "/");
patch(result); // a browser's own "Save as" keeps what was on show

canCheckSignatures().then((can) => {
  const why = isSecureContext
    ? "This browser cannot check signatures (Ed25519), so it cannot tell a forged file. Use a newer browser."
    : "Browsers cannot check signatures on a page without HTTPS. Save this page, below, and open the saved copy.";
  patch(byId("no-signatures"), !can && why);
});
