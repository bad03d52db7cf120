/** What a page found in the ledger, in plain words. */

import { messageOf } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { finding, pending } from "../ui/panels.js";
import { counted, figure, listed } from "../ui/words.js";

/** @import {ProofWatch} from "./proof-watch.js" */

/** @type {Record<string, string>} */
const CAUSES = {
  restore: "the server was restored from a backup",
  annul: "the operator annulled the games in play, as after a restore of the database",
  new_key: "the server took a new signing key",
};

const ledgerLink = () => h("a", { href: "/ledger" }, "public ledger");

/** @param {ProofWatch | undefined} watch there is none before the end @param {string} subject "game" or "tournament" */
export function ledgerFindings(watch, subject) {
  if (!watch) return [pending(`When it ends, this ${subject} goes into the server’s `, ledgerLink(), ".")];
  const { fault, inclusion, problem, overdue } = watch;
  if (fault) return [finding(false, `The proof that this ${subject} is in the ledger is false. ${fault}`)];
  if (inclusion) return included(watch, inclusion, subject);
  if (problem?.code === "imported") return [pending(`This ${subject} was imported, so it is not in this ledger.`)];
  if (problem && problem.code !== "no_leaf")
    return [finding(false, `The ledger gave no proof. ${messageOf(problem)}.`)];
  if (overdue) return [finding(false, `This ${subject} should be in the `, ledgerLink(), " by now, and is not.")];
  return [pending(`Looking for this ${subject} in the `, ledgerLink(), "…")];
}

/** @param {ProofWatch} watch @param {import("../fair/proof.js").Inclusion} inclusion @param {string} subject */
function included({ ledger, keyChanged, overdue }, { index, checked, witnesses }, subject) {
  const place = [`number ${figure(Number(index) + 1)} in the `, ledgerLink()];
  const names = witnesses.map(({ name }) => name);
  const absent = (ledger?.witnesses ?? []).map(({ name }) => name).filter((name) => !names.includes(name));
  const awaited = `${listed(absent)} ${absent.length > 1 ? "have" : "has"} not witnessed it yet.`;
  return [
    checked
      ? finding(true, `This ${subject} is `, place, ". This page checked the proof.")
      : finding(false, `The server says that this ${subject} is `, place, ". This page cannot check who signed that."),
    keyChanged && finding(false, "The ledger is signed with another key than the log. Ask the operator why."),
    names.length > 0 && finding(checked, `${checked ? "Witnessed" : "Said to be witnessed"} by ${listed(names)}.`),
    absent.length > 0 && (overdue ? finding(false, awaited) : pending(awaited)),
    !ledger?.witnesses.length && pending("This server names no witnesses, so nobody else vouches for its ledger."),
  ];
}

/** Each time that the ledger began anew, the latest first. @param {Schemas["Ledger"]} ledger */
export function eraFindings(ledger) {
  const begun = [...ledger.eras, ledger].slice(1).reverse();
  return begun.map(({ began_at, cause, inherited }) => {
    const day = new Date(began_at).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
    const loss = cause === "new_key" ? "" : " Any that had finished since the backup were lost.";
    const why = CAUSES[cause] ?? "the operator chose to";
    return finding(
      false,
      `On ${day} the ledger began anew, because ${why}. It kept ${counted(inherited, "game")}.${loss}`,
    );
  });
}
