/** The buttons that turn the pages of a long list. */

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { figure } from "./words.js";

/** @param {{offset: number, size: number}} page @param {number} count of all the items @param {(offset: number) => void} turn */
export function pager({ offset: now, size }, count, turn) {
  /** @param {"first" | "back" | "next" | "last"} way @param {string} label @param {number} offset */
  const step = (way, label, offset) => {
    const idle = offset < 0 || offset >= count || offset === now;
    const onclick = () => {
      if (idle) return;
      turn(offset);
      document.querySelector(".sections")?.scrollIntoView({ block: "nearest" });
    };
    return h("button", { class: "button square", "aria-label": label, "aria-disabled": idle, onclick }, icon(way));
  };
  const range = `${figure(now + 1)}–${figure(Math.min(now + size, count))} of ${figure(count)}`;
  return (
    count > size &&
    h(
      "nav",
      { class: "row pager", key: "pager", "aria-label": "Pages" },
      step("first", "First page", 0),
      step("back", "Previous page", now - size),
      h("span", { class: "small", role: "status" }, range),
      step("next", "Next page", now + size),
      step("last", "Last page", Math.floor((count - 1) / size) * size),
    )
  );
}
