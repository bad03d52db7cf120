/** Building elements, and updating them in place. Text only ever becomes text nodes. */

/** @typedef {Record<string, unknown>} Props */

/** @type {WeakMap<Node, Props>} */
const listeners = new WeakMap();

/**
 * `class` may be a list with gaps, `style` holds custom properties, `key` is an identity for `patch`, and `on…` is a
 * listener. An attribute that is null, undefined or false is left out, though `aria-…` keeps false.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Props} [props] @param {Child[]} children
 */
export function h(tag, props = {}, ...children) {
  return fill(document.createElement(tag), props, children);
}

/** @param {string} tag @param {Props} [props] @param {Child[]} children */
export function svg(tag, props = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), props, children);
}

/** An element that the page's template is known to hold. @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Make `parent` hold these children, keeping the elements that it can, so that a tap, the focus, a scroll position or
 * half-typed text survives the update. A listener should find its element by `event.currentTarget`.
 * @param {Element} parent @param {Child[]} children
 */
export function patch(parent, ...children) {
  const focused = document.activeElement;
  patchChildren(parent, nodes(children));
  if (focused instanceof HTMLElement && focused !== document.activeElement && focused.dataset.key) {
    const heir = parent.querySelector(`[data-key="${CSS.escape(focused.dataset.key)}"]`);
    if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
  }
}

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element @param {Props} props @param {Child[]} children
 */
function fill(element, props, children) {
  /** @type {Props} */
  const own = {};
  for (const [name, value] of Object.entries(props)) {
    if (name.startsWith("on")) own[name] = value || null;
    else if (value === null || value === undefined) continue;
    else if (name === "style") for (const [key, part] of Object.entries(value)) element.style.setProperty(key, part);
    else if (name === "class") element.setAttribute(name, [value].flat().filter(Boolean).join(" "));
    else if (name === "key") element.dataset.key = String(value);
    else if (name.startsWith("aria-")) element.setAttribute(name, String(value));
    else if (value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  listeners.set(element, own);
  element.append(...nodes(children));
  return Object.assign(element, own);
}

/** @param {Child[]} children @returns {Node[]} */
function nodes(children) {
  return children.flatMap((child) => {
    if (Array.isArray(child)) return nodes(child);
    if (child instanceof Node) return [child];
    return child || child === 0 ? [document.createTextNode(String(child))] : [];
  });
}

/** @param {Node} node */
function identity(node) {
  return `${node.nodeName} ${node instanceof Element ? node.getAttribute("data-key") : ""}`;
}

/** @param {Element} parent @param {Node[]} wanted */
function patchChildren(parent, wanted) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const old of parent.childNodes) {
    const alike = spare.get(identity(old));
    if (alike) alike.push(old);
    else spare.set(identity(old), [old]);
  }
  const kept = wanted.map((fresh) => {
    const old = spare.get(identity(fresh))?.shift();
    return old ? update(old, fresh) : fresh;
  });
  for (const old of [...spare.values()].flat()) old.remove();
  let next = parent.firstChild;
  for (const node of kept) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/** @param {Node} old @param {Node} fresh */
function update(old, fresh) {
  if (!(old instanceof Element && fresh instanceof Element)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return old;
  }
  const chosenAnew = !old.hasAttribute("selected");
  for (const name of old.getAttributeNames()) {
    const openedByUser = name === "open" && old instanceof HTMLDetailsElement;
    if (!fresh.hasAttribute(name) && !openedByUser) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) === value) continue;
    if (name === "style")
      /** @type {HTMLElement} */ (old).style.cssText = value; // the policy forbids the attribute
    else old.setAttribute(name, value);
  }
  if (old instanceof HTMLOptionElement && old.defaultSelected && chosenAnew) old.selected = true;
  const own = listeners.get(fresh) ?? {};
  Object.assign(old, Object.fromEntries(Object.keys(listeners.get(old) ?? {}).map((name) => [name, null])), own);
  listeners.set(old, own);
  patchChildren(old, [...fresh.childNodes]);
  return old;
}
