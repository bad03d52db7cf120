/** The tab's title, which starts with whatever the player is wanted for. */

let title = document.title;
let here = "";
let elsewhere = "";

/** @param {string} words @param {string} call what the player is wanted for on this page, if anything */
export function setTitle(words, call) {
  [title, here] = [words, call];
  show();
}

/** @param {string} call what the player is wanted for on another page, if anything */
export function callInTitle(call) {
  elsewhere = call;
  show();
}

function show() {
  const whole = [here || elsewhere, title].filter(Boolean).join(" · ");
  if (document.title !== whole) document.title = whole;
}
