/** Watching live or behind a delay: the choice of it, and the feed that goes with it. */

import { h } from "../ui/dom.js";
import { checkField, field, select } from "../ui/forms.js";
import { publicLink } from "../ui/share.js";
import { figure } from "../ui/words.js";
import { countdown } from "./clocks.js";
import { withPack } from "./pack.js";

export const USUAL_DELAY = 30;
const LONGEST_DELAY = 86_400;
const OTHER = "other";
export const OBS_HINT = "In OBS, add a Browser source with this address, 1920 wide and 1080 high.";

/** @type {[number | string, string][]} */
const DELAYS = [
  ["", "Live, with the hands hidden"],
  [USUAL_DELAY, "All cards, at least 30 seconds behind"],
  [300, "All cards, at least 5 minutes behind"],
  [900, "All cards, at least 15 minutes behind"],
  [OTHER, "All cards, another delay…"],
];

const COMMENTARY = {
  win: "The chance of winning, in gin",
  outs: "Each player’s outs",
  undercut: "A warning of an undercut, in gin",
};

/** The `delay` in this page's address, in seconds, or null. */
export function delayInAddress() {
  const delay = new URLSearchParams(location.search).get("delay");
  return delay ? Number(delay) : null;
}

/** The parts of the commentary that this page's address turns off. */
export function hiddenInAddress() {
  return new URLSearchParams(location.search).get("hide")?.split(",") ?? [];
}

/** With a delay the broadcast, with all cards; with null the live public view. @param {string} table @param {number | null} delay */
export function feedPath(table, delay) {
  return `/v1/tables/${table}/${delay === null ? "socket" : `broadcast?delay=${delay}`}`;
}

/** When the first hand comes on air, to a broadcast that has yet to show it. @param {View} view @returns {Child} */
export function firstHandWords(view) {
  const { broadcast } = view;
  if (!broadcast || broadcast.waiting || view.hand_number || view.status === "ended") return null;
  if (broadcast.first_deal_at === null) return " The first hand has not been dealt yet.";
  return [" The first hand is due in ", countdown(view, broadcast.first_deal_at)];
}

/**
 * A choice of delay, and with one of commentary. `seconds` is null for live, and `query` gives the choice as the end of
 * an address.
 * @param {() => void} onchange @param {number | null} [chosen] with one, live is not on offer
 */
export function delayField(onchange, chosen = null) {
  const usual = chosen === null || DELAYS.some(([seconds]) => seconds === chosen);
  const choice = select(DELAYS.slice(chosen === null ? 0 : 1), usual ? (chosen ?? "") : OTHER, { onchange: update });
  const limits = { type: "number", inputmode: "numeric", min: 0, max: LONGEST_DELAY };
  const typed = h("input", { ...limits, value: chosen ?? 60, oninput: update });
  const other = field("Seconds behind", typed, `From 0 to ${figure(LONGEST_DELAY)}.`);
  other.hidden = usual;
  const parts = Object.entries(COMMENTARY).map(([name, label]) => {
    const box = h("input", { type: "checkbox", checked: !hiddenInAddress().includes(name), onchange: update });
    return { name, box, element: checkField(label, box) };
  });
  const commentary = h(
    "div",
    { class: "stack", role: "group", "aria-label": "Commentary" },
    parts.map(({ element }) => element),
  );
  commentary.hidden = chosen === null;

  function update() {
    other.hidden = choice.value !== OTHER;
    commentary.hidden = seconds() === null;
    onchange();
  }

  function seconds() {
    if (choice.value !== OTHER) return choice.value ? Number(choice.value) : null;
    return Math.min(Math.max(Math.round(Number(typed.value)), 0), LONGEST_DELAY);
  }

  /** @param {"?" | "&"} joint @param {boolean} [ofTable] false for a page that has no commentary */
  function query(joint, ofTable = true) {
    const off = parts.filter(({ box }) => ofTable && !box.checked).map(({ name }) => name);
    return seconds() === null ? "" : `${joint}delay=${seconds()}${off.length ? `&hide=${off.join(",")}` : ""}`;
  }

  const hint = "A hand is shown only once it has been scored, however short the delay.";
  return {
    element: h("div", { class: "stack" }, field("Delay", choice, hint), other, commentary),
    seconds,
    query,
  };
}

/** An address to copy, for a screen that is to show this browser's pack. @param {string} label @param {string} hint */
export function addressField(label, hint) {
  const input = h("input", { readonly: true, onfocus: () => input.select() });
  const show = (/** @type {string} */ path) => {
    input.value = publicLink(withPack(path));
  };
  return { element: field(label, input, hint), show };
}
