// Prepares for input that the host sends as real events, and makes sure that it reaches only its target.
//
// A click goes like this:
// 1. `aim` scrolls the target into view and finds a point at which it, and nothing else, would be hit.
// 2. The host moves the mouse there and presses. If the page has shifted meanwhile, the guard swallows the events.
// 3. `arrival` tells the host whether the press reached the target. Only if it did not may the host try again.
/* global labelIndex, nodeNumbered, drawnParent, isWithin, elementAt, focusedElement, nextFrame, listensForKeys */
/* exported aim, aimThrough, hovered, arrival, reveal, scrollPane, prepareField, selectOption, isFileInput */

/** @typedef {{x: number, y: number} | {covered: string} | {impossible: string} | null} Aim null when the target is gone */

/** @type {{accepts: (hit: Element | null) => boolean, hovered: boolean, arrival: 'none' | 'hit' | 'miss'} | undefined} */
let guard;

for (const type of ['pointermove', 'pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu']) {
  window.addEventListener(type, event => {
    if (!guard || !event.isTrusted || !(event instanceof MouseEvent)) return;
    if (type === 'pointermove') guard.hovered = true;
    else if (guard.arrival === 'none') guard.arrival = guard.accepts(elementAt(event.clientX, event.clientY)) ? 'hit' : 'miss';
    if (guard.arrival !== 'miss') return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }, true);
}

/** @param {Node} node @returns {Element | null} */
function boxOwner(node) {
  let element = node instanceof Element ? node : drawnParent(node);
  while (element && getComputedStyle(element).display === 'contents') element = drawnParent(element);
  return element;
}

/** Points on a node, best first. @param {Node} node */
function pointsOn(node) {
  const contents = document.createRange();
  contents.selectNodeContents(node);
  const boxes = [...node instanceof Element ? node.getClientRects() : [], ...contents.getClientRects()].slice(0, 8);
  return boxes.flatMap(box => {
    const [left, right] = [Math.max(box.left, 0), Math.min(box.right, innerWidth)];
    const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
    if (right - left < 2 || bottom - top < 2) return [];
    const shares = [[0.5, 0.5], [0.2, 0.5], [0.8, 0.5], [0.5, 0.15], [0.5, 0.85], [0.04, 0.5], [0.96, 0.5]];
    return shares.map(([across, down]) => ({ x: left + (right - left) * across, y: top + (bottom - top) * down }));
  });
}

const OPERABLE = 'a[href], button, input, select, textarea, [role=button], [role=checkbox], [role=link]';

/** Whether `hit` is the drawn face of a field: a placeholder or styled box that lies over it in the same wrapper.
 * @param {Element} hit @param {Element} field */
function isFaceOf(hit, field) {
  if (!field.matches('input, select, textarea') || hit.closest(OPERABLE)) return false;
  const limit = field.getBoundingClientRect().height + 40;
  for (let wrapper = drawnParent(field); wrapper && wrapper.getBoundingClientRect().height <= limit; wrapper = drawnParent(wrapper)) {
    if (wrapper.querySelectorAll('input:not([type=hidden]), select, textarea').length > 1) break;
    if (isWithin(hit, wrapper)) return true;
  }
  return false;
}

/** @param {Element} element */
function describe(element) {
  let named = element;
  while (!named.textContent?.trim() && named.parentElement && named.parentElement !== document.body) named = named.parentElement;
  const words = (/** @type {HTMLElement} */ (named).innerText ?? '').replace(/\s+/g, ' ').trim();
  return words && words.length < 200 ? `"${words.toWellFormed()}"` : `a <${element.localName}> element`;
}

/** @param {number} number @param {boolean} guarded whether a press will follow @returns {Promise<Aim>} */
async function aim(number, guarded) {
  guard = undefined;
  const node = nodeNumbered(number);
  const target = node && boxOwner(node);
  if (!node || !target) return null;
  const labels = labelIndex()(target);
  /** @param {Element | null} hit */
  const accepts = hit => Boolean(hit && ([target, ...labels].some(face => isWithin(hit, face)) || isFaceOf(hit, target)));
  /** A click on a row must not land on a button that happens to be in its middle. @param {Element | null} hit */
  const isPlain = hit => {
    const inner = hit?.closest(OPERABLE);
    return !inner || isWithin(target, inner);
  };
  /** @type {Element | null} */
  let obstacle = null;
  for (const block of /** @type {const} */ ([undefined, 'center', 'end', 'start'])) {
    if (block) {
      (target.checkVisibility() ? target : labels[0] ?? target).scrollIntoView({ block, inline: 'nearest', behavior: 'instant' });
      await nextFrame();
      if (!node.isConnected) return null;
    }
    const probes = [node, ...labels].flatMap(pointsOn).map(point => ({ point, hit: elementAt(point.x, point.y) }));
    const reaching = probes.filter(({ hit }) => accepts(hit));
    const best = reaching.find(({ hit }) => isPlain(hit)) ?? reaching[0];
    if (best) {
      guard = guarded ? { accepts, hovered: false, arrival: 'none' } : undefined;
      return best.point;
    }
    obstacle ??= block ? probes[0]?.hit : null;
  }
  if (obstacle && isWithin(target, obstacle)) return { covered: 'nothing, but it takes no clicks' };
  return obstacle ? { covered: describe(obstacle) } : { impossible: 'it cannot be scrolled into view' };
}

/** Carries a point from inside a frame out to this document.
 * @param {number} number @param {number} x @param {number} y @returns {Promise<Aim>} */
async function aimThrough(number, x, y) {
  const frame = nodeNumbered(number);
  if (!(frame instanceof HTMLElement)) return null;
  const locate = () => {
    const box = frame.getBoundingClientRect(), style = getComputedStyle(frame), scale = box.width / frame.offsetWidth;
    return {
      x: box.left + (frame.clientLeft + parseFloat(style.paddingLeft) + x) * scale,
      y: box.top + (frame.clientTop + parseFloat(style.paddingTop) + y) * scale,
    };
  };
  const moves = [() => {}, () => frame.scrollIntoView({ block: 'center', behavior: 'instant' }), () => scrollBy({ top: locate().y - innerHeight / 2, behavior: 'instant' })];
  let hit;
  for (const move of moves) {
    move();
    await nextFrame();
    const point = locate();
    hit = elementAt(point.x, point.y);
    if (hit === frame) return point;
  }
  return hit ? { covered: describe(hit) } : { impossible: 'its frame cannot be scrolled into view' };
}

/** Whether the mouse has been seen in this document since `aim`. */
function hovered() {
  return guard?.hovered ?? false;
}

function arrival() {
  const result = guard?.arrival;
  guard = undefined;
  return result;
}

/** @param {number} number */
function reveal(number) {
  const node = nodeNumbered(number);
  if (node) boxOwner(node)?.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
  return Boolean(node);
}

/** @param {number} number @param {number} top */
function scrollPane(number, top) {
  const pane = nodeNumbered(number);
  if (!(pane instanceof Element)) return false;
  (pane === document.documentElement ? window : pane).scrollTo({ top, behavior: 'instant' });
  return true;
}

/** @param {Element} field */
function announceChange(field) {
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  field.dispatchEvent(new Event('change', { bubbles: true }));
}

/** @param {HTMLElement} field @param {string} words @returns {string} why they cannot be selected, or nothing */
function selectWords(field, words) {
  const plain = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  /** @type {Text[]} */
  const texts = [];
  for (const walker = document.createTreeWalker(field, NodeFilter.SHOW_TEXT); walker.nextNode();) texts.push(/** @type {Text} */ (walker.currentNode));
  const content = plain ? field.value : texts.map(text => text.data).join('').replace(/\u00a0/g, ' ');
  const escaped = words.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
  const places = [...content.matchAll(new RegExp(`(?<![\\p{L}\\p{N}])${escaped}(?![\\p{L}\\p{N}])`, 'gu'))];
  if (places.length !== 1) return `the words to replace stand in it ${places.length} times`;
  const start = places[0].index;
  /** @param {number} offset @returns {[Text, number]} */
  const position = offset => {
    let index = 0;
    while (offset > texts[index].length) offset -= texts[index++].length;
    return [texts[index], offset];
  };
  if (plain) field.setSelectionRange(start, start + words.length);
  else getSelection()?.setBaseAndExtent(...position(start), ...position(start + words.length));
  return '';
}

/**
 * Readies a field that has just been clicked for typing. A field whose picker the browser draws itself takes no
 * typing that is the same in every locale, so it is given `text` directly.
 * @param {number} number @param {string | null} words to select @param {string | null} text
 * @returns {{impossible: string} | {done: true} | {empty: boolean, multiline: boolean, unheard: boolean}}
 */
function prepareField(number, words, text) {
  const field = nodeNumbered(number);
  if (text !== null && field instanceof HTMLInputElement) {
    field.focus();
    // The prototype's setter goes round the one that React puts on the element to spot changes.
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value')?.set?.call(field, text);
    if (field.value.toLowerCase() !== text.toLowerCase()) return { impossible: `a ${field.type} field does not take that value` };
    announceChange(field);
    return { done: true };
  }
  /** @param {unknown} element */
  const takesText = element => element instanceof HTMLElement && element.matches(':read-write');
  // A click may hand the focus to a text box that opens for the purpose; one that merely kept it is not the target.
  if (takesText(field) && focusedElement() !== field && focusedElement() === focusBeforePress) /** @type {HTMLElement} */ (field).focus();
  const focused = focusedElement();
  if (!takesText(focused) || (focused !== field && focused === focusBeforePress && !(field && isWithin(focused, field)))) {
    return { impossible: 'it does not take typing' };
  }
  const box = /** @type {HTMLInputElement} */ (focused);
  const impossible = words === null ? '' : selectWords(box, words);
  if (impossible) return { impossible };
  const unheard = ['text', 'search', 'password', 'textarea'].includes(box.type) && !listensForKeys(box);
  return { empty: !(box.value ?? box.textContent), multiline: !(box instanceof HTMLInputElement), unheard };
}

/** @type {Element | null} */
let focusBeforePress = null;
window.addEventListener('pointerdown', () => { focusBeforePress = focusedElement(); }, true);

/** The browser draws a drop-down's list outside the page, where no event can reach.
 * @param {number} fieldNumber @param {number} optionNumber */
function selectOption(fieldNumber, optionNumber) {
  const [field, option] = [nodeNumbered(fieldNumber), nodeNumbered(optionNumber)];
  if (!(field instanceof HTMLSelectElement && option instanceof HTMLOptionElement)) return false;
  field.focus();
  if (option.selected) return true;
  option.selected = true;
  announceChange(field);
  return true;
}

/** @param {number} number */
function isFileInput(number) {
  const node = nodeNumbered(number);
  return node instanceof HTMLInputElement && node.type === 'file';
}
