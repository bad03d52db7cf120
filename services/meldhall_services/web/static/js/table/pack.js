/** Which pack this browser shows: two colours, or one for each suit. A page that loads this follows the choice. */

import { load, onSavedElsewhere, save } from "../browser/storage.js";

const NAME = "four-colours";

/** OBS has a browser of its own, so there the address says it. @returns {boolean} */
export function hasFourColours() {
  return load(NAME) ?? new URLSearchParams(location.search).get("pack") === "four";
}

/** @param {boolean} on */
export function setFourColours(on) {
  save(NAME, on);
  showPack();
}

/** An address that shows this browser's pack in another. @param {string} path */
export function withPack(path) {
  return hasFourColours() ? `${path}${path.includes("?") ? "&" : "?"}pack=four` : path;
}

function showPack() {
  document.documentElement.classList.toggle("four-colours", hasFourColours());
}

onSavedElsewhere(NAME, showPack);
showPack();
