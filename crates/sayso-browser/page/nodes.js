// Numbers nodes, so that the host can refer to them, and walks the tree as it is drawn.
/* global shadowOf */
/* exported labelIndex, numberOf, nodeNumbered, drawnChildren, drawnParent, isWithin, elementAt, focusedElement */

/** @type {WeakMap<Node, number>} */
const numbers = new WeakMap();
/** @type {WeakRef<Node>[]} */
const numbered = [];

/** @param {Node} node */
function numberOf(node) {
  let number = numbers.get(node);
  if (number === undefined) {
    number = numbered.push(new WeakRef(node));
    numbers.set(node, number);
  }
  return number;
}

/** The node, if it is still on the page. @param {number} number */
function nodeNumbered(number) {
  const node = numbered[number - 1]?.deref();
  return node?.isConnected ? node : undefined;
}

/** @param {Element} element @returns {Iterable<Node>} */
function drawnChildren(element) {
  const tag = element.localName;
  if (tag === 'slot' && element instanceof HTMLSlotElement && element.assignedNodes().length) return element.assignedNodes();
  if (tag === 'details' && element instanceof HTMLDetailsElement && !element.open) return element.querySelectorAll(':scope > summary');
  // This is several times as fast as going through `childNodes`.
  const children = [];
  for (let child = (shadowOf(element) ?? element).firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

/** @param {Node} node @returns {Element | null} */
function drawnParent(node) {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  // `assignedSlot` is null in a closed shadow root, so the slots are asked instead.
  const slots = shadowOf(parent)?.querySelectorAll('slot') ?? [];
  return [...slots].find(slot => slot.assignedNodes().includes(node)) ?? parent;
}

/** @param {Node | null} node @param {Node} ancestor */
function isWithin(node, ancestor) {
  while (node && node !== ancestor) node = drawnParent(node);
  return Boolean(node);
}

/** The innermost element that a click at this point would reach. @param {number} x @param {number} y */
function elementAt(x, y) {
  let element = document.elementFromPoint(x, y);
  while (element) {
    // Over slotted text, `elementFromPoint` gives the host; the list also has the elements around the slot.
    const root = shadowOf(element);
    const inner = root?.elementsFromPoint(x, y).find(candidate => candidate.getRootNode() === root);
    if (!inner) break;
    element = inner;
  }
  return element;
}

/**
 * Makes a function that gives an element's labels as they are now. The `labels` property would search the whole
 * document once for each element.
 * @returns {(element: Element) => HTMLLabelElement[]}
 */
function labelIndex() {
  /** @type {Map<Node, Map<Element | null, HTMLLabelElement[]>>} */
  const roots = new Map();
  return element => {
    const root = /** @type {Document} */ (element.getRootNode());
    if (!roots.has(root)) roots.set(root, Map.groupBy(root.querySelectorAll('label'), label => label.control));
    return roots.get(root)?.get(element) ?? [];
  };
}

function focusedElement() {
  let element = document.activeElement;
  while (element && shadowOf(element)?.activeElement) element = shadowOf(element)?.activeElement ?? null;
  return element;
}
