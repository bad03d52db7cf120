/** The parts of an audit that do not rest on the server's own report: the ledger, the download, and their limits. */

import { bundleName } from "../fair/bundle.js";
import { Fault } from "../fair/fault.js";
import { isAbout } from "../fair/proof.js";
import { receiptsOf } from "../fair/receipts.js";
import { bundleButton } from "../ledger/download.js";
import { eraFindings, ledgerFindings } from "../ledger/findings.js";
import { ProofWatch } from "../ledger/proof-watch.js";
import { h } from "../ui/dom.js";
import { panel } from "../ui/panels.js";

/** @typedef {{id: string, api: string, subject: string, report: Schemas["Report"]}} Audited */

const NOT_PROVED = [
  "That the operator did not look at the cards, that players did not collude, or that the times are true.",
  "That no move was held back, or that a ruling was just. The server can ignore a move and say that the turn timed out.",
  "Who made a move that is not signed, or who holds a key. A signature shows only that the same key played on.",
  "That everyone is shown the same ledger. A witness who is independent of the operator, or your own receipts, guard against a second history.",
  "That the ledger has every game. The server could leave one out, whose players would get no proof, and a restore loses those since its backup.",
  "That this server’s pages are honest. A page could give away your key or your randomness; a saved copy of the checking page cannot be changed later.",
];

/** Nothing, for a log that has not ended or does not hold. @param {Audited} audited @param {() => void} onChange */
export function watchLedger({ id, api, subject, report }, onChange) {
  const stream = report.streams.find((each) => each.id === id);
  if (!stream?.finished || report.failure) return undefined;
  /** @param {Record<string, Json>} leaf */
  const requireLeaf = async (leaf) => {
    if ((await isAbout(leaf, id)) && leaf.hash === stream.hash) return;
    throw new Fault("wrong_leaf", `The ledger holds another ${subject} than this log does.`);
  };
  return new ProofWatch({ api, keys: report.keys, requireLeaf }, onChange);
}

/** @param {Audited} audited @param {ProofWatch | undefined} watch @param {Schemas["Ledger"] | null} ledger */
export function evidencePanels({ id, api, subject, report }, watch, ledger) {
  const { keys, streams, failure } = report;
  const command = [`meldhall verify ${bundleName(id)}`, ...keys.map((key) => `--key ${key}`)].join(" ");
  const receipts = () => receiptsOf([id, ...streams.map((stream) => stream.id)]);
  const points = [!failure && ledgerFindings(watch, subject), ledger && eraFindings(ledger)].flat().filter(Boolean);
  return [
    points.length > 0 && panel("In the ledger", h("ul", { class: "findings plain" }, points)),
    panel(
      "Check it without trusting this server",
      h(
        "p",
        {},
        `This report came from the server that ran the ${subject}. To be sure, download the proof: the log, the ledger’s word for it, and your receipts if you played in this browser. Then drop it on `,
        h("a", { href: "/check" }, "the checking page"),
        ", which you can ",
        h("a", { href: "/check?download=1" }, "save"),
        " and use with no network.",
      ),
      h(
        "div",
        { class: "row" },
        bundleButton({ id, api, receipts, watch }),
        h("a", { class: "button", href: `${api}/log`, download: true }, "Download the log"),
      ),
      h("p", {}, "This command checks the rules and the scores as well:"),
      h("pre", {}, command),
      h(
        "p",
        { class: "muted small" },
        "Compare the key with one that the operator has published. ",
        streams[0] && !failure && ["The log’s last hash is ", h("code", {}, streams[0].hash)],
      ),
    ),
    panel(
      "What an audit cannot show",
      h(
        "ul",
        { class: "bullets" },
        NOT_PROVED.map((words) => h("li", {}, words)),
      ),
    ),
  ];
}
