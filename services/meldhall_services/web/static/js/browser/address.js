/** The token that a personal link carries after its `#`. */

/** Null unless it could be one. Opening another such link in this tab reloads the page, which a browser would not. */
export function tokenInAddress() {
  addEventListener("hashchange", () => location.reload());
  try {
    return /^#([!-~]+)$/.test(location.hash) ? decodeURIComponent(location.hash.slice(1)) : null;
  } catch {
    return null; // cut short in the middle of an escape
  }
}

/** Take the token out of the address, so that sharing the page does not share it. */
export function hideToken() {
  history.replaceState(null, "", location.pathname + location.search);
}

/** The operator's token leaves the address, and lasts only as long as this tab's history. @returns {string} */
export function operatorToken() {
  const token = tokenInAddress() ?? history.state?.token ?? "";
  hideToken();
  history.replaceState({ token }, "");
  return token;
}
