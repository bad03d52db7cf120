/** The replay of a stored table, or of a file that is opened here and not kept. */

import { get, post } from "../kit/api.js";
import { messageOf } from "../kit/dialogs.js";
import { byId, h, patch } from "../kit/dom.js";
import { Reel } from "../replay/reel.js";
import { Theatre } from "../replay/theatre.js";

const root = byId("table");
const table = root.dataset.table;

/** @type {Theatre | undefined} */
let theatre;

/** @param {Reel} reel @param {import("../replay/theatre.js").Origin} origin @param {number | null} at */
async function show(reel, origin, at) {
  await reel.open();
  theatre?.stop();
  theatre = new Theatre(root, reel, origin);
  await theatre.go(at ?? reel.hands[0]?.first_seq ?? 1);
}

/** @param {File | undefined} file @param {string} [chosen] one of its tables */
function openFile(file, chosen) {
  if (!file) return;
  const reel = new Reel((at) => post(`/v1/replays?at=${at}${chosen ? `&table=${chosen}` : ""}`, file));
  show(reel, { stored: false, choose: (id) => openFile(file, id) }, null).catch((error) =>
    offerToOpen(`${file.name} cannot be shown. ${messageOf(error)}`),
  );
}

function offerToOpen(refusal = "") {
  /** @param {Event} event */
  const onchange = (event) => {
    const input = /** @type {HTMLInputElement} */ (event.currentTarget);
    openFile(input.files?.[0]);
    input.value = ""; // so that the same file can be tried again once it is mended
  };
  theatre?.stop();
  patch(
    root,
    h(
      "main",
      { class: "opener panel stack" },
      h("h1", {}, "Open a game"),
      h(
        "p",
        { class: "muted" },
        "Replay a log (.jsonl) or a game record (.rummy). Choose the file, or drop it here. The server reads it and keeps nothing.",
      ),
      h("p", { class: "notice bad", role: "alert" }, refusal),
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
  const reel = new Reel((at) => get(`/v1/tables/${table}/replay?at=${at}`));
  show(reel, { stored: true }, Number(new URLSearchParams(location.search).get("at")) || null).catch((error) =>
    patch(root, h("p", { class: "notice bad opener", role: "alert" }, messageOf(error))),
  );
} else {
  offerToOpen();
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    openFile(event.dataTransfer?.files[0]);
  });
}
