/**
 * Tells a browser that is too old for the other scripts, which would leave the page blank. This one is no module, and
 * keeps to old syntax. It looks for the newest things that they need.
 */
{
  const fit =
    "TextDecoderStream" in window && // Firefox 105
    "findLast" in Array.prototype && // Safari 15.4
    "throwIfAborted" in AbortSignal.prototype; // Chrome 100
  if (!fit) {
    const notice = document.createElement("p");
    notice.className = "notice bad";
    notice.style.cssText = "position: relative; z-index: 100"; // or the table would cover it
    notice.setAttribute("role", "alert");
    notice.textContent =
      "This browser is too old for Meldhall, which needs Chrome 100, Firefox 105, or Safari or iOS 15.4. " +
      "Update it, or open this link on another device.";
    document.body.insertBefore(notice, document.body.firstChild);
  }
}
