/** The switches for alerts, on the account's page and at a table. */

import { openDialog } from "../ui/dialogs.js";
import { h, patch } from "../ui/dom.js";
import { checkField } from "../ui/forms.js";
import { vibrate } from "./alert.js";
import { askPermission, permission } from "./notification.js";
import { isOn, onAlertSettings, setOn } from "./settings.js";
import { chime } from "./sound.js";

/** @import {Kind} from "./settings.js" */

const NOTIFICATION_HINTS = {
  granted: "While a page of this site is open and you are looking at something else.",
  default: "While a page of this site is open. Your browser will ask first.",
  denied: "Your browser blocks them for this site. Allow them in its settings first.",
  absent: isSecureContext ? "This browser has none." : "Browsers have none on plain HTTP.",
};

/** Turning one on gives a sample of it. @param {Kind} kind @param {boolean} on */
async function choose(kind, on) {
  setOn(kind, on && (kind !== "notification" || (await askPermission())));
  if (on && kind === "sound") chime();
  if (on && kind === "vibration") vibrate();
}

/** @param {Kind} kind @param {string} label @param {string} hint */
function tick(kind, label, hint, possible = true) {
  const onchange = (/** @type {Json} */ event) => choose(kind, event.target.checked);
  return checkField(label, h("input", { type: "checkbox", name: kind, disabled: !possible, onchange }), hint);
}

export function alertsForm() {
  const form = h("div", { class: "stack" });
  const draw = () => {
    const [vibrates, allowed] = ["vibrate" in navigator, permission()];
    patch(
      form,
      h("p", { class: "muted small" }, "How this browser tells you that it is your turn."),
      tick("sound", "Sound", ""),
      tick("vibration", "Vibration", vibrates ? "" : "This browser cannot vibrate.", vibrates),
      tick("title", "The tab’s title", ""),
      tick("notification", "Notification", NOTIFICATION_HINTS[allowed], ["granted", "default"].includes(allowed)),
    );
    for (const box of form.querySelectorAll("input")) {
      const kind = /** @type {Kind} */ (box.name);
      box.checked = isOn(kind) && !box.disabled && (kind !== "notification" || allowed === "granted");
    }
  };
  onAlertSettings(draw);
  draw();
  return form;
}

export function openAlerts() {
  openDialog({ title: "Turn alerts", body: alertsForm() });
}
