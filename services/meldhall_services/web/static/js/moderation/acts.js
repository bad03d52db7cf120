/** The form in which the operator gives the reason for an act, or for closing a report. */

import { load, save } from "../browser/storage.js";
import { Problem, uuid } from "../server/api.js";
import { toast } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { openForm } from "../ui/form-dialog.js";
import { checkField, field } from "../ui/forms.js";
import { send } from "./operator.js";

/** @typedef {Schemas["ActRequest"]["act"]} Verb */
/** @typedef {{label: string, done: string, effect: string, asks: string, undo?: Verb, danger?: boolean}} Act */

const NAME = "Name, handle or tournament’s title";
const LINK = "Link or id of the table, tournament or club";
const ACCOUNT = "Handle, id or link of the account";

/** @type {Record<Verb, Act>} */
export const ACTS = {
  mask: {
    label: "Mask the name",
    done: "Masked the name",
    effect: "It and its look-alikes are replaced on every page and list. It remains in the logs of its games.",
    asks: NAME,
    undo: "unmask",
  },
  unmask: { label: "Unmask the name", done: "Unmasked the name", effect: "It is shown again.", asks: NAME },
  hide: {
    label: "Hide",
    done: "Hid",
    effect: "It leaves every list, search and profile, a tournament with its tables. Its link still opens it.",
    asks: LINK,
    undo: "show",
  },
  show: { label: "List again", done: "Listed again", effect: "It is back in the lists.", asks: LINK },
  end: {
    label: "End the table",
    done: "Ended",
    effect: "The match is annulled, for good. In a tournament the same players get a new table.",
    asks: "Link or id of the table",
    danger: true,
  },
  suspend: {
    label: "Suspend the account",
    done: "Suspended",
    effect: "It cannot sign in or go on with its games, and it leaves the leaderboards.",
    asks: ACCOUNT,
    undo: "reinstate",
  },
  reinstate: { label: "Reinstate the account", done: "Reinstated", effect: "It can play again.", asks: ACCOUNT },
  strike: {
    label: "Strike its games",
    done: "Struck the games of",
    effect: "All its games, past and future, leave everyone’s ratings. The public ledger records that.",
    asks: ACCOUNT,
    danger: true,
  },
};

/**
 * Without a `subject`, the form asks for one. With a `report`, it offers to settle that too.
 * @param {Verb} act @param {() => unknown} afterwards
 * @param {{subject?: string, called?: string, report?: string, reason?: string}} [about]
 */
export function openAct(act, afterwards, { subject, called = subject, report, reason } = {}) {
  const { label, effect, asks, danger } = ACTS[act];
  const typed = h("input", { required: true, maxlength: 500, autocomplete: "off", autocapitalize: "none" });
  const settles = h("input", { type: "checkbox", checked: true });
  const hint = act === "end" ? "The reason and your name go into the table’s public log." : undefined;
  const signature = signatureFields(reason, hint);
  const closingKey = uuid();
  openForm({
    title: label,
    body: [
      called ? h("p", {}, h("b", {}, h("bdi", {}, called))) : field(asks, typed),
      h("p", {}, effect),
      signature.fields,
      act === "strike" &&
        checkField("I know that this cannot be undone", h("input", { type: "checkbox", required: true })),
      report && checkField("Settle the report too", settles),
    ],
    yes: label,
    danger,
    async submit(key) {
      const signed = signature.read();
      const named = subject ?? (asks === NAME ? typed.value : namedIn(typed.value.trim()));
      try {
        await send("acts", { act, subject: named, ...signed }, key);
        if (report && settles.checked) await close({ report, outcome: "settled", ...signed }, closingKey);
      } finally {
        await afterwards();
      }
      setTimeout(toast, 0, "It is done, and on the record"); // once the dialog has gone
    },
  });
}

/**
 * @param {Schemas["CaseView"]} report @param {"settled" | "dismissed"} outcome @param {() => unknown} afterwards
 */
export function openClosing({ id, subject }, outcome, afterwards) {
  const isSettled = outcome === "settled";
  const signature = signatureFields(isSettled ? "Dealt with" : "Nothing wrong");
  const yes = isSettled ? "Settle" : "Dismiss";
  openForm({
    title: `${yes} the report`,
    body: [
      h("p", {}, "Nothing more happens to ", h("b", {}, h("bdi", {}, subject.name)), ". A new report opens it again."),
      signature.fields,
    ],
    yes,
    async submit(key) {
      await close({ report: id, outcome, ...signature.read() }, key);
      await afterwards();
    },
  });
}

/** It is no fault if another tab has closed it first. @param {Schemas["ClosingRequest"]} body @param {string} key */
async function close(body, key) {
  try {
    await send("reports/close", body, key);
  } catch (error) {
    if (!(error instanceof Problem && error.code === "no_change")) throw error;
  }
}

/** @param {string} [usual] the reason that is filled in */
function signatureFields(usual, hint = "Only the operator reads the record.") {
  const reason = h("input", { required: true, maxlength: 500, autocomplete: "off", value: usual });
  const author = h("input", { required: true, maxlength: 60, value: load("author") ?? "operator" });
  function read() {
    save("author", author.value.trim());
    return { reason: reason.value, author: author.value };
  }
  return { fields: [field("Reason", reason, hint), field("Your name", author)], read };
}

/** The id or handle in a link to a page. @param {string} text */
function namedIn(text) {
  const [, named] = /^https?:\/\/[^/]+\/[^/]+\/([^/?#]+)/.exec(text) ?? [];
  return named ? decodeURIComponent(named) : text;
}
