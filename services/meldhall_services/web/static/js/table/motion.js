/** Short flights that show where a card went, and a flourish for a meld or a win. */

import { JOKER } from "../fair/jokers.js";
import { h } from "../ui/dom.js";
import { back, face } from "./cards.js";
import { fitCards } from "./fit.js";

const FLIGHT = { duration: 280, easing: "cubic-bezier(0.2, 0.7, 0.3, 1)" };
const DEAL_MS = 650; // from the first card of a hand to its last
const GLOW = { duration: 700, delay: FLIGHT.duration, easing: "ease-out" };
const CHEERS = { hand: 7, match: 24 }; // cards
const CHEERING = ["As", "Kh", "Qc", "Jd", "Ah", "Ks", "Qd", "Jc"];
const MOST_ENTRIES = 8; // more is a catching up, not a move
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** @typedef {Map<HTMLElement, DOMRect>} CardBoxes */

/** Redraw, and fly the cards from where they were. @param {HTMLElement} root @param {Entry[]} entries @param {() => void} redraw */
export function withMotion(root, entries, redraw) {
  const still = stillness.matches || document.hidden || entries.length > MOST_ENTRIES;
  const before = still ? null : cardBoxes(root);
  const pile = placeOf(root, "pile");
  redraw();
  fitCards(root);
  if (!before) return;
  const after = cardBoxes(root);
  if (entries.some(({ type }) => type === "dealt")) return deal(root);
  const gone = [...before].filter(([card]) => !after.has(card));
  for (const [card, to] of after) {
    if (before.has(card)) {
      slide(card, /** @type {DOMRect} */ (before.get(card)), to);
    } else {
      const left = gone.findIndex(([old]) => old.dataset.card === card.dataset.card);
      land(card, left < 0 ? origin(root, card, entries) : gone.splice(left, 1)[0][1], to);
    }
  }
  for (const { type, data } of entries) {
    const seat = root.querySelector(`[data-place="seat-${data.seat}"]:not(.open)`)?.getBoundingClientRect();
    const taken = type === "took" ? [data.card] : (data.took ?? []).slice(1);
    if (type === "swapped")
      vanish(face(JOKER), root.querySelector(`.meld:nth-child(${data.on}) .card`)?.getBoundingClientRect(), seat);
    if (type === "drew") vanish(back(), placeOf(root, "stock"), seat);
    for (const card of taken) vanish(face(card), pile, seat);
  }
  const grown = [...root.querySelectorAll(".meld")].filter((meld) =>
    [...meld.querySelectorAll("span.card")].some((card) => !before.has(/** @type {HTMLElement} */ (card))),
  );
  if (entries.length) for (const meld of grown) glow(meld);
}

/** Cards thrown up for a win. Returns whether any are. @param {keyof typeof CHEERS | null} won */
export function cheer(won) {
  if (!won || stillness.matches || document.hidden) return false;
  const cards = Array.from({ length: CHEERS[won] }, (_, index) => face(CHEERING[index % CHEERING.length]));
  const layer = document.body.appendChild(h("div", { class: "cheer", "aria-hidden": true }, cards));
  const throws = cards.map((card, index) => {
    const [across, up, turn] = [(Math.random() - 0.5) * 90, 55 + Math.random() * 40, (Math.random() - 0.5) * 720];
    const at = (/** @type {number} */ part, /** @type {number} */ height) =>
      `translate(${across * part}vw, ${-height}vh) rotate(${turn * part}deg)`;
    const path = [
      { transform: at(0, 0), easing: "ease-out" },
      { transform: at(0.6, up), easing: "ease-in" },
      { transform: at(1, -10) },
    ];
    return card.animate(path, { duration: 1_300, delay: index * 25 }).finished;
  });
  Promise.allSettled(throws).then(() => layer.remove());
  return true;
}

/** Every seat's cards fly from the stock in turn, and the upcard last. @param {HTMLElement} root */
function deal(root) {
  const from = placeOf(root, "stock") ?? placeOf(root, "house");
  for (const place of root.querySelectorAll("[data-place]:not(.stock)")) {
    const cards = [.../** @type {NodeListOf<HTMLElement>} */ (place.querySelectorAll(".card"))];
    const boxes = cards.map((card) => card.getBoundingClientRect());
    cards.forEach((card, index) => {
      const delay = (DEAL_MS * (place.matches(".heap") ? cards.length : index)) / cards.length;
      if (boxes[index].width) land(card, from, boxes[index], delay);
    });
  }
}

/** @param {Element} meld */
function glow(meld) {
  meld.animate({ boxShadow: ["0 0 22px 8px #f2cd74", "0 0 0 0 #f2cd7400"], transform: ["scale(1.1)", "none"] }, GLOW);
}

/** @param {HTMLElement} root @returns {CardBoxes} */
function cardBoxes(root) {
  const cards = /** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll("[data-place] [data-card], .meld .card"));
  return new Map([...cards].map((card) => [card, card.getBoundingClientRect()]));
}

/** @param {HTMLElement} root @param {string} place */
function placeOf(root, place) {
  const holder = root.querySelector(`[data-place="${place}"]`);
  return (place.startsWith("seat") ? holder : holder?.querySelector(".card:last-of-type"))?.getBoundingClientRect();
}

/** Where a card that was not on show has come from. @param {HTMLElement} root @param {HTMLElement} card @param {Entry[]} entries */
function origin(root, card, entries) {
  for (const { type, data } of entries) {
    if (type === "drew" && card.closest(`[data-place="seat-${data.seat}"]`)) return placeOf(root, "stock");
    const played = [data.card, data.cards, data.melds, data.groups].flat(2);
    if (played.includes(card.dataset.card)) return placeOf(root, `seat-${data.seat}`);
  }
}

/** @param {DOMRect} from @param {DOMRect} to */
function offset(from, to) {
  return [from.x + from.width / 2 - to.x - to.width / 2, from.y + from.height / 2 - to.y - to.height / 2];
}

/** @param {HTMLElement} card @param {DOMRect} from @param {DOMRect} to */
function slide(card, from, to) {
  const [x, y] = offset(from, to);
  if (Math.hypot(x, y) < 3) return;
  card.animate({ translate: [`${x}px ${y}px`, "0 0"] }, { ...FLIGHT, duration: 160, composite: "add" });
}

/** A copy flies above everything, where no scrolling box clips it. @param {HTMLElement} card @param {DOMRect | undefined} from @param {DOMRect} to */
function land(card, from, to, delay = 0) {
  if (!from) return;
  const [x, y] = offset(from, to);
  const copy = h("span", { class: card.className }, [...card.cloneNode(true).childNodes]);
  // While it waits its turn it is unseen, or a deal would start with its faces heaped on the stock.
  const waiting = delay ? { visibility: ["hidden", "visible"] } : {};
  fly(copy, to, { transform: [`translate(${x}px, ${y}px)`, "none"], ...waiting }, delay);
  card.animate({ opacity: [0, 0] }, FLIGHT.duration + delay);
}

/** @param {HTMLElement} card @param {DOMRect | undefined} from @param {DOMRect | undefined} to */
function vanish(card, from, to) {
  if (!from || !to) return;
  const [x, y] = offset(to, from);
  fly(card, from, { transform: ["none", `translate(${x}px, ${y}px) scale(0.4)`], opacity: [1, 1, 1, 0] });
}

/** @param {HTMLElement} card @param {DOMRect} box @param {PropertyIndexedKeyframes} keyframes */
function fly(card, box, keyframes, delay = 0) {
  const flight = flyingCards([card], box);
  flight.animate(keyframes, { ...FLIGHT, delay, fill: "both" }).onfinish = () => flight.remove();
}

/** Cards that float over the page, starting at `box`. @param {HTMLElement[]} cards @param {DOMRect} box */
export function flyingCards(cards, box) {
  const style = { "--card": `${box.width}px`, left: `${box.x}px`, top: `${box.y}px` };
  return document.body.appendChild(h("div", { class: "flying run", "aria-hidden": true, style }, cards));
}
