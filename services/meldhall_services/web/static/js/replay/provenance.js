/** What a replay says of where its game came from: a file's key and gaps, its tables, and a failed audit. */

import { get } from "../server/api.js";
import { openDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";

/** @param {FileFacts} file */
export function fileNotices({ kind, keys, own_key, warnings }) {
  return [
    kind === "log" && signature(keys, own_key),
    warnings.map((warning) => h("p", { class: "notice warn" }, withCommands(`${warning}.`))),
  ];
}

/** @param {FileFacts} file @returns {import("../table/top-bar.js").MenuItem[]} */
export function fileItems(file) {
  const unsigned = file.kind === "record" && h("p", {}, "A game record is signed by nobody: anyone can type one.");
  return [
    ["About this file", () => openDialog({ title: "This file", body: [unsigned, fileNotices(file)] })],
    ["Open another file", "/replay"],
  ];
}

/** @param {string[]} keys @param {boolean} own */
function signature(keys, own) {
  if (own) return h("p", { class: "notice good" }, "Signed with this server’s key.");
  return h(
    "details",
    { class: "notice warn signature" },
    h("summary", {}, keys.length > 1 ? "Signed with several keys." : "Signed with another key than this server’s."),
    h("p", {}, "Anybody can make a key and sign a game. Compare it with one that the game’s server has published:"),
    keys.map((key) => h("p", {}, h("code", {}, key))),
  );
}

/** A sentence of the server's, in which a command stands between backticks. @param {string} sentence */
export function withCommands(sentence) {
  return sentence.split(/`((?:meldhall |--)[^`]*)`/).map((part, index) => (index % 2 ? h("code", {}, part) : part));
}

/** A file's tables, a tournament's by round and number. @param {import("./positions.js").Positions} positions @returns {[string, string][]} */
export function tableChoices({ tables, file }) {
  return tables.map(({ id, seats }, index) => {
    const place = file?.places[id];
    const where = place ? `Round ${place.round}, table ${place.number}` : `Game ${index + 1}`;
    return [id, `${where}${place?.annulled ? " (annulled)" : ""}: ${seats.map(({ name }) => name).join(", ")}`];
  });
}

/** Whether a stored table fails its audit, and what to say if so or if that is not known. @param {string} table */
export async function audited(table) {
  try {
    const { failure } = await get(`/v1/tables/${table}/audit`);
    const where = failure?.seq ? ` at entry ${failure.seq}` : "";
    return failure ? { failed: true, words: `This game fails its audit${where}, so do not trust it.` } : null;
  } catch {
    return { failed: false, words: "This game could not be audited just now." };
  }
}

/** @param {string} table @param {Awaited<ReturnType<typeof audited>>} audit */
export function auditNotice(table, audit) {
  if (!audit) return null;
  const link = h("a", { href: `/tables/${table}/audit` }, "See the audit");
  return h("p", { class: ["notice", audit.failed && "bad"], role: "alert" }, audit.words, " ", link);
}
