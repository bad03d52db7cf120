/** Making the cards on a table as large as its room allows, by trying sizes on the page itself. */

/** A `tight` table gives the middle the room of the others' card backs and of the hand's spare rows. @type {[scale: number, tight: boolean][]} */
const MIDDLES = [
  [1.6, false],
  [1.3, false],
  [1, false],
  [0.88, false],
  [0.88, true],
  [0.76, true],
  [0.64, true],
];
const WIDTHS = { least: 24, most: 190 }; // of a face-up card, in pixels
// A size is chosen with room to `spare` for another card and another group, and with the middle at full `scale`.
// It is then kept while it will do, so that it does not change with every move.
const CHOSEN = { spare: 1.1, scale: 1 };
const KEPT = { spare: 0, scale: 0.76 };
const STEP = 0.46; // of a card's width, to show its rank and suit
const GROUP_GAP = 0.08; // of a card's width, as in felt.css

/** How the seats with face-up cards are laid out. With `beside`, a name stands beside its cards. @typedef {{across: number, beside: boolean, width: number}} Layout */

/** @type {WeakMap<HTMLElement, {setting: string, layout?: Layout, scale: number}>} */
const chosen = new WeakMap();

/** Call it after each drawing. Past the smallest size, the middle scrolls. @param {HTMLElement} root */
export function fitCards(root) {
  const middle = root.querySelector(".felt > .middle");
  if (!(middle instanceof HTMLElement)) return;
  const edges = [...root.querySelectorAll(".seats")].map((edge) => edge.querySelectorAll(".seat.open").length);
  const setting = `${root.clientWidth} ${root.clientHeight} ${edges} ${middle.dataset.hand}`;
  const before = chosen.get(root)?.setting === setting ? chosen.get(root) : undefined;
  let layout = before?.layout;
  root.classList.remove("tight", "crammed");
  if (!edges.some(Boolean)) root.style.removeProperty("--shown");
  else if (!layout || !fits(root, middle, layout, KEPT)) layout = bestLayout(root, middle, Math.max(...edges));
  if (layout) apply(root, layout);

  // Within a hand the middle does not grow large again, or it would swell and shrink from turn to turn.
  const sizes = MIDDLES.filter(([scale]) => !before || scale <= Math.max(before.scale, 1));
  let scale = largestMiddle(root, middle, sizes);
  if (!(scale && feltFits(middle)) && root.querySelector(".tip") && root.querySelector(".seats.far")) {
    root.classList.add("crammed");
    scale = largestMiddle(root, middle, sizes);
  }
  chosen.set(root, { setting, layout, scale: scale ?? 1 });
}

/** Leaves the middle at the first of these that fits, or at the last. @param {HTMLElement} root @param {HTMLElement} middle @param {typeof MIDDLES} sizes */
function largestMiddle(root, middle, sizes) {
  return sizes.find(([scale, tight]) => {
    root.classList.toggle("tight", tight);
    return middleFits(middle, scale);
  })?.[0];
}

/** @param {HTMLElement} root @param {HTMLElement} middle @param {number} most the face-up hands along one edge */
function bestLayout(root, middle, most) {
  const counts = new Set([1, 2, 3, 4].map((rows) => Math.ceil(most / rows)));
  // The lowest first.
  const smallest = [...counts].flatMap((across) =>
    [true, false].map((beside) => ({ across, beside, width: WIDTHS.least })),
  );
  const holds = (/** @type {Layout} */ layout) => fits(root, middle, layout, CHOSEN);
  const layouts = smallest.filter(holds).map((layout) => widened(layout, holds));
  return (
    layouts.sort((a, b) => b.width - a.width)[0] ??
    smallest.find((each) => isReadable(root, each, KEPT.spare)) ??
    smallest[smallest.length - 1]
  );
}

/** @param {Layout} layout @param {(layout: Layout) => boolean} holds @returns {Layout} */
function widened(layout, holds) {
  let [low, high] = [layout.width, WIDTHS.most];
  while (high - low > 2) {
    const width = Math.round((low + high) / 2);
    if (holds({ ...layout, width })) low = width;
    else high = width;
  }
  return { ...layout, width: low };
}

/** @param {HTMLElement} root @param {Layout} layout */
function apply(root, { across, beside, width }) {
  root.classList.toggle("beside", beside);
  root.style.setProperty("--open-across", `${across}`);
  root.style.setProperty("--shown", `${width}px`);
}

/** @param {HTMLElement} root @param {HTMLElement} middle @param {Layout} layout @param {typeof CHOSEN} wanted */
function fits(root, middle, layout, { spare, scale }) {
  return isReadable(root, layout, spare) && middleFits(middle, scale) && feltFits(middle);
}

/** @param {HTMLElement} middle */
function feltFits(middle) {
  const felt = /** @type {HTMLElement} */ (middle.parentElement);
  return felt.scrollHeight <= felt.clientHeight;
}

/** @param {HTMLElement} root @param {Layout} layout @param {number} spare */
function isReadable(root, layout, spare) {
  apply(root, layout);
  return [...root.querySelectorAll(".seat.open > .run:not(:empty)")].every((run) => {
    const groups = run.querySelectorAll(".uncovered").length;
    return (
      layout.width * (groups + GROUP_GAP * (groups - 1) + STEP * (run.childElementCount - groups) + spare) <=
      run.clientWidth
    );
  });
}

/** @param {HTMLElement} middle @param {number} scale */
function middleFits(middle, scale) {
  middle.style.setProperty("--squeeze", `${scale}`);
  return middle.scrollHeight <= middle.clientHeight && middle.scrollWidth <= middle.clientWidth;
}
