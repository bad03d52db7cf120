/** The replay of a stored table, or of a file that is opened here and not kept. */

import { Findings } from "../replay/analysis/findings.js";
import { Positions } from "../replay/positions.js";
import { audited, auditNotice, withCommands } from "../replay/provenance.js";
import { ReplayViewer } from "../replay/viewer.js";
import { get, post } from "../server/api.js";
import { follow } from "../server/feed.js";
import { messageOf } from "../ui/dialogs.js";
import { byId, h, patch } from "../ui/dom.js";
import { figure } from "../ui/words.js";

const CATCH_UP_MS = 1_000; // catching up fetches a whole hand, so a quick table is not followed move by move

const root = byId("table");
const table = root.dataset.table;

/** @type {ReplayViewer | undefined} */
let viewer;

/** @param {Positions} positions @param {import("../replay/viewer.js").Origin} origin @param {number | null} at */
async function show(positions, origin, at) {
  await positions.open();
  viewer?.stop();
  viewer = new ReplayViewer(root, positions, origin);
  await viewer.go(at ?? positions.hands[0]?.first_seq ?? 1);
  if (origin.stored && new URLSearchParams(location.search).has("analysis")) viewer.analyse();
  return viewer;
}

/** @param {string} table */
async function showStored(table) {
  const positions = new Positions((at) => get(`/v1/tables/${table}/replay?at=${at}`));
  const findings = new Findings((from) => get(`/v1/tables/${table}/analysis?from=${from}`));
  let shown;
  try {
    shown = await show(
      positions,
      { stored: true, findings },
      Number(new URLSearchParams(location.search).get("at")) || null,
    );
  } catch (error) {
    const audit = await audited(table);
    const why = audit?.failed
      ? auditNotice(table, audit)
      : h("p", { class: "notice bad", role: "alert" }, messageOf(error));
    const lobby = h("div", { class: "row" }, h("a", { class: "button", href: "/" }, "Lobby"));
    return patch(
      root,
      h("main", { class: "opener panel stack" }, h("h1", {}, "This game cannot be replayed"), why, lobby),
    );
  }
  if (positions.live) keepUp(shown);
  await showAudit(shown);
}

/** @param {ReplayViewer} shown */
async function showAudit(shown) {
  shown.audit = await audited(shown.positions.table);
  await shown.go(shown.seq);
}

/** @param {ReplayViewer} shown */
function keepUp(shown) {
  /** @type {Entry[]} */
  const heard = [];
  async function tell() {
    await shown.catchUp(heard.splice(0));
    if (!shown.positions.live) await showAudit(shown);
  }
  follow(`/v1/tables/${shown.positions.table}/socket`, {
    after: shown.positions.length,
    onFrame({ entries }) {
      if (entries.length && !heard.length) setTimeout(tell, CATCH_UP_MS);
      for (const entry of entries) heard.push(entry);
    },
  });
}

/** The file is read once, since a browser refuses to read it again after it has changed on disk. @param {File} [file] */
async function openFile(file) {
  if (!file) return;
  const refuse = (/** @type {unknown} */ why) => offerToOpen(`${file.name} cannot be shown. ${messageOf(why)}.`);
  const most = Number(byId("most-bytes").getAttribute("content"));
  if (file.size > most) {
    const limit = `This page opens files of up to ${figure(most)} bytes, and this has ${figure(file.size)}`;
    return refuse(`${limit}. If it is a log, give it to \`meldhall replay\``);
  }
  const bytes = await file.arrayBuffer().catch(() => null);
  if (!bytes) return refuse("It cannot be read: it is a folder, or has just been moved or changed. Choose it again");
  const copy = new Blob([bytes]);
  /** @param {string} [chosen] one of its tables */
  const choose = (chosen) => {
    const which = chosen ? `&table=${chosen}` : "";
    const positions = new Positions((at) => post(`/v1/replays?at=${at}${which}`, copy));
    const findings = new Findings((from) => post(`/v1/analyses?from=${from}${which}`, copy));
    show(positions, { stored: false, findings, choose }, null).catch(refuse);
  };
  choose();
}

function offerToOpen(refusal = "") {
  /** @param {Event} event */
  const onchange = (event) => {
    const input = /** @type {HTMLInputElement} */ (event.currentTarget);
    openFile(input.files?.[0]);
    input.value = ""; // so that the same file can be tried again once it is mended
  };
  viewer?.stop();
  patch(
    root,
    h(
      "main",
      { class: "opener panel stack" },
      h("h1", {}, "Open a game"),
      h(
        "p",
        { class: "muted" },
        "Replay a log (.jsonl) or a game record (.rummy), zipped or not. Choose the file, or drop it here. The server reads it and stores nothing.",
      ),
      h("p", { class: "notice bad", role: "alert" }, withCommands(refusal)),
      h(
        "div",
        { class: "row" },
        h(
          "label",
          { class: "button primary" },
          "Choose a file",
          h("input", { type: "file", class: "unseen", onchange }),
        ),
        h("a", { class: "button", href: "/" }, "Lobby"),
      ),
    ),
  );
}

if (table) {
  showStored(table);
} else {
  offerToOpen();
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    openFile(event.dataTransfer?.files[0]);
  });
}
