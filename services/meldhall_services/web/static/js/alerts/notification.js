/** The system's notifications. Browsers have them only on HTTPS and loopback. */

const ICON = new URL("../../icon.svg", import.meta.url).href;
const WORKER = new URL("notification-worker.js", import.meta.url).href;

/** By tag, those that this tab has shown. @type {Map<string, Notification>} */
const shown = new Map();

/** @returns {NotificationPermission | "absent"} */
export function permission() {
  return isSecureContext && "Notification" in window ? Notification.permission : "absent";
}

/** Call it only from a tap. */
export async function askPermission() {
  return permission() !== "absent" && (await Notification.requestPermission()) === "granted";
}

/** It takes the place of an earlier one with its tag. @param {{title: string, body?: string, href?: string, tag: string}} notice */
export async function notify({ title, body, href = location.pathname, tag }) {
  const options = { body, tag, icon: ICON, data: new URL(href, location.href).href };
  withdraw(tag);
  try {
    const notification = new Notification(title, options);
    notification.onclick = () => {
      focus();
      notification.close();
      if (new URL(options.data).pathname !== location.pathname) location.assign(href);
    };
    shown.set(tag, notification);
  } catch {
    const worker = await activeWorker(); // Android shows only those of a service worker
    await worker.showNotification(title, options);
    for (const notification of await worker.getNotifications({ tag })) shown.set(tag, notification);
  }
}

/** @param {string} tag */
export function withdraw(tag) {
  shown.get(tag)?.close();
  shown.delete(tag);
}

/** Its scope is its own folder, so it sees no page's requests. That folder is another in each release. */
async function activeWorker() {
  const { trustedTypes } = /** @type {Json} */ (window);
  const policy = trustedTypes?.createPolicy("notification-worker", { createScriptURL: () => WORKER });
  const registration = await navigator.serviceWorker.register(policy?.createScriptURL("") ?? WORKER);
  for (const other of await navigator.serviceWorker.getRegistrations()) {
    if (other.scope !== registration.scope && other.scope.endsWith("/js/alerts/")) other.unregister();
  }
  const starting = registration.installing ?? registration.waiting;
  while (starting && !registration.active && starting.state !== "redundant") {
    await new Promise((resolve) => starting.addEventListener("statechange", resolve, { once: true }));
  }
  return registration;
}
