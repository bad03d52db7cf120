/** The verifier's report on a table, in plain words. */

import { get } from "../kit/api.js";
import { messageOf } from "../kit/dialogs.js";
import { byId, h, patch } from "../kit/dom.js";
import { icon } from "../kit/icons.js";
import { counted } from "../kit/words.js";

/** @typedef {{seq: number | null, message: string}} Remark */
/**
 * @typedef {object} Report
 * @property {string} verdict
 * @property {number} entries
 * @property {number} hands
 * @property {string[]} keys
 * @property {Remark[]} flags
 * @property {Remark[]} gaps
 * @property {Remark | null} failure
 * @property {{hash: string, seats: {name: string, randomness: string}[]}[]} streams
 */

/** @type {Record<string, [tone: string, title: string, meaning: string]>} */
const VERDICTS = {
  verified: [
    "good",
    "Verified",
    "Every shuffle was fair, every move legal and every score right. Nothing was changed, added or left out.",
  ],
  flagged: [
    "warn",
    "Verified, with things to note",
    "Every check holds, but something happened that a person should see.",
  ],
  incomplete: ["warn", "Sound so far", "All that can be checked holds, but the game is not over."],
  unsupported: ["warn", "Cannot be checked here", "A newer program wrote this log."],
  failed: ["bad", "Failed", "This log does not hold together. Do not trust the game."],
};

/** @type {Record<string, [good: boolean, words: string]>} */
const RANDOMNESS = {
  revealed: [true, "added their own randomness, so they know that nobody chose the cards."],
  house_bot: [true, "is a house bot, which adds none."],
  not_revealed: [
    false,
    "promised randomness that did not go in. That may have let the server choose between two deals.",
  ],
  none: [false, "added no randomness, and has only the word of the server and the others."],
  not_dealt: [true, "has not been dealt cards."],
};

const root = byId("audit");
const table = root.dataset.table;

/** @param {string} title @param {Child[]} body */
const panel = (title, ...body) => h("section", { class: "panel stack" }, h("h2", {}, title), body);

/** @param {boolean} good @param {Child[]} words */
const point = (good, ...words) =>
  h("li", { class: !good && "warn" }, icon(good ? "check" : "alert"), h("span", { class: "words" }, words));

/** @param {Remark} remark */
function remarkPoint({ seq, message }) {
  return point(
    false,
    `${messageOf(message)}. `,
    seq && h("a", { href: `/tables/${table}/replay?at=${seq}` }, `See entry ${seq}`),
  );
}

/** @param {Report} report */
function draw({ verdict, entries, hands, keys, flags, gaps, failure, streams: [stream] }) {
  const [tone, title, meaning] = VERDICTS[verdict];
  const remarks = [...(failure ? [failure] : []), ...flags, ...gaps];
  const seats = stream?.seats.map(({ name, randomness }) =>
    point(RANDOMNESS[randomness][0], h("b", {}, name), ` ${RANDOMNESS[randomness][1]}`),
  );
  const command = [`meldhall verify ${table}.jsonl`, ...keys.map((key) => `--key ${key}`)].join(" ");
  patch(
    root,
    h(
      "section",
      { class: `notice verdict ${tone}`, role: "status" },
      icon(tone === "good" ? "shield" : "alert"),
      h(
        "div",
        {},
        h("h2", {}, title),
        h("p", {}, meaning),
        h("p", { class: "small" }, `${counted(hands, "hand")}, ${counted(entries, "entry", "entries")}.`),
      ),
    ),
    remarks.length > 0 && panel("To note", h("ul", { class: "findings plain" }, remarks.map(remarkPoint))),
    seats && panel("Whose randomness is in the deal", h("ul", { class: "findings plain" }, seats)),
    panel(
      "Check it without trusting this server",
      h(
        "p",
        {},
        "This report came from the server that ran the game. To be sure, download the log and run this on your own computer. It needs no network.",
      ),
      h("pre", {}, command),
      h(
        "p",
        { class: "muted small" },
        "Compare the key with one that the operator has published. If you played, add ",
        h("code", {}, "--receipt FILE"),
        " with the receipts from the shield at your table.",
      ),
      h(
        "div",
        { class: "row" },
        h("a", { class: "button primary", href: `/v1/tables/${table}/log`, download: true }, "Download the log"),
      ),
      stream && h("p", { class: "muted small" }, "Its last hash is ", h("code", {}, stream.hash)),
    ),
    panel(
      "What an audit cannot show",
      h(
        "p",
        {},
        "Whether the operator looked at the cards, players colluded, the times are true, a seat’s moves came from its player, or this page is honest. Past a player’s last receipt, the holder of the key could also put one legal history in place of another.",
      ),
    ),
  );
}

get(`/v1/tables/${table}/audit`).then(draw, (error) =>
  patch(root, h("p", { class: "notice bad", role: "alert" }, messageOf(error))),
);
