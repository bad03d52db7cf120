/** The dialog for how tables look and sound in this browser. */

import { isOn, setOn } from "../alerts/settings.js";
import { openDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { checkField } from "../ui/forms.js";
import { run } from "./cards.js";
import { hasFourColours, setFourColours } from "./pack.js";
import { playSound } from "./sounds.js";
import { setTipsOn, tipsAreOn } from "./tips.js";

const SAMPLE = ["Ks", "Qh", "Jc", "Ad"];

export function openPreferences() {
  const sounding = (/** @type {boolean} */ on) => {
    setOn("cards", on);
    playSound("meld");
  };
  const body = [
    h("div", { class: "sample" }, run(SAMPLE)),
    tick("Four colours", "Diamonds are blue and clubs are green.", hasFourColours(), setFourColours),
    tick("Card sounds", "For the deal, each play and a win.", isOn("cards"), sounding),
    tick(
      "Tips",
      "A few, in your first game of each kind. Turn them on anew to see them again.",
      tipsAreOn(),
      setTipsOn,
    ),
  ];
  openDialog({ title: "Cards and sound", body });
}

/** @param {string} label @param {string} hint @param {boolean} checked @param {(on: boolean) => void} choose */
function tick(label, hint, checked, choose) {
  const onchange = (/** @type {Json} */ event) => choose(event.target.checked);
  return checkField(label, h("input", { type: "checkbox", checked, onchange }), hint);
}
