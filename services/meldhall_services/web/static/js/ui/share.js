/** Handing a link to someone by QR code or clipboard, and a file to the user. */

import { site } from "../server/site.js";
import { openDialog, toast } from "./dialogs.js";
import { h } from "./dom.js";
import { qrImage } from "./qr.js";

const DENSE = 250; // characters, past which a QR code needs more room to be read

/** @param {string} link */
function isLoopback(link) {
  return /^(localhost|.*\.localhost|127\..*|\[::1\])$/.test(new URL(link).hostname);
}

/** A path as others should open it. A server that knows itself only by loopback may yet be behind a proxy. @param {string} path */
export function publicLink(path) {
  return (isLoopback(site.url) ? location.origin : site.url) + path;
}

/** @param {string} link */
export function loopbackWarning(link) {
  return (
    isLoopback(link) &&
    h(
      "p",
      { class: "notice warn" },
      "This link opens only on this computer. For phones on your network, start the server with ",
      h("code", {}, "make run LAN=1"),
      " or ",
      h("code", {}, "meldhall serve --lan"),
      "; behind a proxy, set ",
      h("code", {}, "MELDHALL_URL"),
      ".",
    )
  );
}

/** @param {{title: string, link: string, note?: string, more?: Child}} shared */
export function shareLink({ title, link, note, more }) {
  const src = qrImage(new URL(link).href);
  const code = src && h("img", { class: ["qr", link.length > DENSE && "dense"], src, alt: "The link as a QR code" });
  const field = h("input", { readonly: true, value: link, "aria-label": "Link", onfocus: () => field.select() });
  const send = () => navigator.share({ title, url: link }).catch(() => "the user thought better of it");
  return openDialog({
    title,
    body: [loopbackWarning(link), code, note && h("p", { class: "muted small" }, note), field, more],
    actions: [
      "share" in navigator && h("button", { class: "button", onclick: send }, "Send…"),
      h("button", { class: "button primary", autofocus: true, onclick: () => copy(field) }, "Copy link"),
    ],
  });
}

/** Plain HTTP has no clipboard API, but the old command still copies a selection. @param {HTMLInputElement} field */
export async function copy(field) {
  try {
    await navigator.clipboard.writeText(field.value);
    toast("Copied");
  } catch {
    field.select();
    toast(document.execCommand("copy") ? "Copied" : "It is selected: copy it from there");
  }
}

/** @param {string} name @param {BlobPart} contents */
export function download(name, contents) {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
