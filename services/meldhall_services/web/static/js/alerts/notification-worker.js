/** A service worker that does one thing: a tap on a notification leads to its page. */

self.addEventListener("notificationclick", (/** @type {Json} */ event) => {
  const { clients } = /** @type {Json} */ (self);
  const wanted = new URL(event.notification.data);
  const show = async () => {
    /** @type {Json[]} */
    const pages = await clients.matchAll({ type: "window", includeUncontrolled: true });
    const open = pages.find(({ url }) => new URL(url).pathname === wanted.pathname);
    await (open ? open.focus() : clients.openWindow(wanted.href));
  };
  event.notification.close();
  event.waitUntil(show());
});
