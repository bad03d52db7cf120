/** The replay's keys, which work wherever the focus is, except in a dialog. */

/**
 * A list keeps ↑ and ↓. A control that was reached by keyboard keeps Space, which is how it is pressed or opened.
 * @param {{step: (way: -1 | 1) => void, skip: (way: -1 | 1) => void, togglePlay: () => void}} actions
 * @param {AbortSignal} signal
 */
export function listenForKeys({ step, skip, togglePlay }, signal) {
  let tabbed = false;

  /** @param {KeyboardEvent} event */
  function actionFor({ key, target, shiftKey, altKey, metaKey, ctrlKey }) {
    const within = (/** @type {string} */ kinds) => target instanceof Element && target.closest(kinds);
    if (within("dialog") || altKey || metaKey || ctrlKey) return null;
    const way = key === "ArrowLeft" ? -1 : key === "ArrowRight" ? 1 : 0;
    if (way) return () => (shiftKey ? skip : step)(way);
    return key === " " && !(tabbed && within("button, select, summary")) ? togglePlay : null;
  }

  /** @param {KeyboardEvent} event */
  function press(event) {
    tabbed ||= event.key === "Tab";
    const action = actionFor(event);
    if (!action) return;
    event.preventDefault();
    if (event.type === "keydown") action();
  }

  const point = () => {
    tabbed = false;
  };
  addEventListener("pointerdown", point, { signal });
  addEventListener("keydown", press, { signal });
  addEventListener("keyup", press, { signal }); // a button is pressed when Space comes up
}
