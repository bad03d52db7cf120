/** Dragging cards with a finger or a mouse, from a `data-drag` to a `data-drop`. Each holds a kind and a number. */

import { abortedIn } from "../server/api.js";
import { h } from "../ui/dom.js";
import { flyingCards } from "./motion.js";

const SLACK = 10; // pixels that a tap may wander

/** @typedef {{kind: string, number: number}} Place */

/**
 * @param {HTMLElement} root
 * @param {(from: Place) => Element[]} company all the cards that go with the one picked up
 * @param {(from: Place, to: Place, rightOfIt: boolean) => void} drop
 */
export function allowDragging(root, company, drop) {
  root.addEventListener("pointerdown", (down) => {
    const source = down.target instanceof Element && down.target.closest("[data-drag]");
    if (!source || !down.isPrimary || down.button) return;
    const from = placeIn(source.getAttribute("data-drag"));
    const drag = new AbortController();
    /** @type {HTMLElement | undefined} */
    let carried;
    /** @type {Element | null | undefined} */
    let over;

    /** @param {PointerEvent} event */
    const move = (event) => {
      const [x, y] = [event.x - down.x, event.y - down.y];
      if (!event.isPrimary || (!carried && Math.hypot(x, y) < SLACK)) return;
      carried ??= lift(source, company(from), drag.signal);
      carried.style.transform = `translate(${x}px, ${y}px) rotate(3deg)`;
      over?.classList.remove("over");
      over = document.elementFromPoint(event.x, event.y)?.closest("[data-drop]");
      over?.classList.add("over");
    };

    /** @param {PointerEvent} event */
    const end = (event) => {
      drag.abort();
      over?.classList.remove("over");
      if (!carried) return;
      swallowClick();
      if (over && event.type === "pointerup") {
        const { x, width } = over.getBoundingClientRect();
        const shown = (over.nextElementSibling?.getBoundingClientRect().x ?? 0) - x; // the rest is overlapped
        drop(from, placeIn(over.getAttribute("data-drop")), event.x > x + (shown > 0 ? shown : width) / 2);
      }
      carried.remove();
    };

    addEventListener("pointermove", move, drag);
    addEventListener("pointerup", end, drag);
    addEventListener("pointercancel", end, drag);
  });
}

/** @param {string | null} text @returns {Place} */
function placeIn(text) {
  const [kind, number] = (text ?? "").split(" ");
  return { kind, number: Number(number) };
}

/** @param {Element} source @param {Element[]} company @param {AbortSignal} dropped */
function lift(source, company, dropped) {
  const cards = company.length ? company : [source];
  const copies = cards.map((card) => h("span", { class: card.className }, [...card.cloneNode(true).childNodes]));
  const dimmed = cards.map((card) => card.animate({ opacity: 0.3 }, { fill: "forwards" }));
  dropped.addEventListener("abort", () => {
    for (const animation of dimmed) animation.cancel();
  });
  return flyingCards(copies, source.getBoundingClientRect());
}

/** A mouse that lets go where it began would also click there. A key's click has no `detail`, and is meant. */
function swallowClick() {
  const briefly = { capture: true, signal: abortedIn(50) };
  addEventListener("click", (click) => click.detail && click.stopPropagation(), briefly);
}
