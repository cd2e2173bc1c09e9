// Makes a page wrong on purpose, for an audit, and puts it right again. It is sent only when it is needed, and reaches
// nodes through the agent. It fires no events, so the app does not hear of the change.
/* exported alterPage, restorePage, isPageAltered */

/**
 * @typedef {{node: number}} Place
 * @typedef {{hide: Place} | {reword: [Place, string]} | {copy: [Place, Renaming | null]} | {swap: [Place, Place]}
 *   | {insert: [Place, NewElement]} | {flip: [Place, string]}} Alteration
 * @typedef {{pieces: string[], name: string}} Renaming
 * @typedef {{tag: string, attributes: [string, string][], text: string}} NewElement
 * @typedef {{undo: () => void, stands: () => boolean}} Made
 */

/** @returns {Made[]} the alterations that are in force, oldest first */
function alterationsMade() {
  return /** @type {any} */ (window)[Symbol.for('sayso.alterations')] ??= [];
}

/** @param {Node} node @param {string} property @param {unknown} value @returns {Made} */
function assignTo(node, property, value) {
  const earlier = Reflect.get(node, property);
  Reflect.set(node, property, value);
  return { undo: () => Reflect.set(node, property, earlier), stands: () => node.isConnected && Reflect.get(node, property) === value };
}

/** @param {Element} element @param {string} name @param {string} value @returns {Made} */
function assignAttribute(element, name, value) {
  const earlier = element.getAttribute(name);
  element.setAttribute(name, value);
  return {
    undo: () => earlier === null ? element.removeAttribute(name) : element.setAttribute(name, earlier),
    stands: () => element.isConnected && element.getAttribute(name) === value,
  };
}

/** A snapshot reads neighbouring text nodes as one. @param {Node} node @param {string} text @returns {Made[]} */
function rewordNode(node, text) {
  if (node instanceof HTMLSelectElement) return node.length > 1 ? [assignTo(node, 'selectedIndex', (node.selectedIndex + 1) % node.length)] : [];
  if (node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement) return [assignTo(node, 'value', text)];
  if (!(node instanceof Text)) return [];
  const made = [assignTo(node, 'data', text)];
  for (const way of /** @type {const} */ (['previousSibling', 'nextSibling'])) {
    for (let other = node[way]; other && !(other instanceof Element); other = other[way]) {
      if (other instanceof Text) made.push(assignTo(other, 'data', ''));
    }
  }
  return made;
}

/** @param {Node} node @returns {Made[]} */
function hideNode(node) {
  if (!(node instanceof HTMLElement || node instanceof SVGElement)) return rewordNode(node, '');
  // A content security policy may forbid the attribute, but not this.
  const [earlier, priority] = [node.style.getPropertyValue('display'), node.style.getPropertyPriority('display')];
  node.style.setProperty('display', 'none', 'important');
  return [{ undo: () => node.style.setProperty('display', earlier, priority), stands: () => node.isConnected && node.style.display === 'none' }];
}

/** @param {Element} element @returns {Made[]} */
function asAdded(element) {
  return [{ undo: () => element.remove(), stands: () => element.isConnected }];
}

/** @param {Element} element @param {Renaming | null} renaming @returns {Made[]} */
function copyElement(element, renaming) {
  const copy = /** @type {Element} */ (element.cloneNode(true));
  copy.normalize();
  // A copied radio button would untick its original, and a copied field would be sent with the form.
  for (const field of copy.querySelectorAll('[name]')) field.removeAttribute('name');
  if (renaming) {
    const texts = [];
    for (const walker = document.createTreeWalker(copy, NodeFilter.SHOW_TEXT); walker.nextNode();) texts.push(walker.currentNode);
    const named = texts.filter(text => renaming.pieces.includes(String(text.nodeValue).replace(/\s+/g, ' ').trim()));
    if (!named.length) return [];
    named.forEach((text, at) => { text.nodeValue = at ? '' : renaming.name; });
  }
  element.after(copy);
  return asAdded(copy);
}

/** Only siblings are swapped: a framework would trip over a child that has changed parents. @param {Element} one @param {Element} other @returns {Made[]} */
function swapElements(one, other) {
  if (one.parentNode !== other.parentNode) return [];
  const swap = () => {
    const marker = new Comment();
    one.replaceWith(marker);
    other.replaceWith(one);
    marker.replaceWith(other);
  };
  swap();
  const order = one.compareDocumentPosition(other);
  return [{ undo: swap, stands: () => one.isConnected && one.compareDocumentPosition(other) === order }];
}

/** @param {Element} parent @param {NewElement} wanted @returns {Made[]} */
function insertElement(parent, { tag, attributes, text }) {
  const element = document.createElement(tag);
  for (const [name, value] of attributes) element.setAttribute(name, value);
  element.textContent = text;
  (parent === document.documentElement ? document.body : parent).append(element);
  return asAdded(element);
}

/** @param {Element} element @param {string} property @returns {Made[]} */
function flipState(element, property) {
  const aria = `aria-${property.toLowerCase()}`;
  if (element.hasAttribute(aria)) return [assignAttribute(element, aria, String(element.getAttribute(aria) !== 'true'))];
  const state = Reflect.get(element, property);
  // Ticking a radio button unticks another, which could not be undone.
  if (typeof state !== 'boolean' || property === 'checked' && !state && element.matches('[type=radio]')) return [];
  return [assignTo(element, property, !state)];
}

/** @param {Alteration} alteration @returns {Made[]} nothing if it cannot be made */
function makeAlteration(alteration) {
  const find = (/** @type {Place} */ place) => /** @type {any} */ (window)[Symbol.for('sayso')]?.nodeNumbered(place.node);
  const [place, detail] = Object.values(alteration).flat();
  const node = find(place);
  if (!node) return [];
  if ('hide' in alteration) return hideNode(node);
  if ('reword' in alteration) return rewordNode(node, detail);
  if (!(node instanceof Element)) return [];
  if ('copy' in alteration) return copyElement(node, detail);
  if ('swap' in alteration) return find(detail) instanceof Element ? swapElements(node, find(detail)) : [];
  return 'insert' in alteration ? insertElement(node, detail) : flipState(node, detail);
}

/** @param {Alteration[]} alterations @returns {boolean} whether all were made */
function alterPage(alterations) {
  return alterations.every(alteration => {
    const made = makeAlteration(alteration);
    alterationsMade().push(...made);
    return made.length > 0;
  });
}

function restorePage() {
  for (const made of alterationsMade().splice(0).reverse()) made.undo();
  return true;
}

/** An app that draws the page anew wipes the alterations out. */
function isPageAltered() {
  return alterationsMade().length > 0 && alterationsMade().every(made => made.stands());
}
