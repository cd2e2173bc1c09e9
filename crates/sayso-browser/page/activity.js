// Follows what a page does. It runs before the page's own scripts, so it sees every change, listener and shadow root.
/* global drawnParent */
/* exported EVERYTHING, SHORT_MS, now, changes, changesWhenSeen, intercept, idle, nextFrame, shadowOf, listensForClicks, listensForKeys, noteRead, isAsRead */

/** A timer longer than this is not part of the answer to an action. */
const SHORT_MS = 1100;

const now = performance.now.bind(performance);
const realSetTimeout = window.setTimeout.bind(window);
const tasks = /** @type {any} */ (window).scheduler;
const realPostTask = tasks?.postTask?.bind(tasks);
const realRequestFrame = window.requestAnimationFrame.bind(window);

/** @type {WeakMap<Element, ShadowRoot>} */
const shadowRoots = new WeakMap();
/** @type {WeakSet<EventTarget>} */
const clickListeners = new WeakSet();
/** @type {WeakSet<EventTarget>} */
const keyListeners = new WeakSet();
const KEY_EVENTS = ['keydown', 'keypress', 'keyup', 'beforeinput', 'input', 'textInput', 'selectionchange'];
let changes = 0;
/** As of the latest snapshot. The second is forgotten when the page may look different without having changed. */
let changesWhenSeen = -1, changesWhenRead = -1;

/**
 * Replaces a method by one that looks the same to the page.
 * @param {any} owner
 * @param {string} name
 * @param {(original: Function, self: any, args: any[]) => any} apply
 */
function intercept(owner, name, apply) {
  owner[name] = new Proxy(owner[name], { apply });
}

const observer = new MutationObserver(() => { changes++; });
const EVERYTHING = { subtree: true, childList: true, characterData: true, attributes: true };
observer.observe(document, EVERYTHING);
window.addEventListener('scroll', () => { changes++; }, { capture: true, passive: true });

for (const type of ['input', 'pointerover', 'focusin']) {
  window.addEventListener(type, () => { changesWhenRead = -1; }, true);
}

intercept(Element.prototype, 'attachShadow', (original, host, args) => {
  const root = Reflect.apply(original, host, args);
  shadowRoots.set(host, root);
  observer.observe(root, EVERYTHING);
  return root;
});

intercept(EventTarget.prototype, 'addEventListener', (original, target, args) => {
  if (target instanceof Element && ['click', 'mousedown', 'pointerdown'].includes(args[0])) clickListeners.add(target);
  if (KEY_EVENTS.includes(args[0])) keyListeners.add(target ?? window);
  return Reflect.apply(original, target, args);
});

/** The element's shadow root, open or closed. @param {Element} element */
function shadowOf(element) {
  return element.shadowRoot ?? shadowRoots.get(element);
}

/** @param {Element} element */
function listensForClicks(element) {
  return clickListeners.has(element) || Boolean(/** @type {HTMLElement} */ (element).onclick);
}

/** Whether a script of the page could tell one key in the element from the next. @param {Element} element */
function listensForKeys(element) {
  /** @type {EventTarget[]} */
  const path = [document, window];
  for (let node = /** @type {Element | null} */ (element); node; node = drawnParent(node)) path.push(node, node.getRootNode());
  return path.some(target => keyListeners.has(target) || KEY_EVENTS.some(type => Reflect.get(target, `on${type}`)));
}

function noteRead() {
  changesWhenSeen = changes;
  changesWhenRead = document.getAnimations().length ? -1 : changes;
}

/** Whether the page is known to look as it did in the latest snapshot. */
function isAsRead() {
  return changes === changesWhenRead && !document.getAnimations().length;
}

/** Resolves after the next frame is drawn. Chromium draws none for a frame that is out of view. */
function nextFrame() {
  return new Promise(resolve => {
    realRequestFrame(() => realSetTimeout(resolve));
    realSetTimeout(resolve, 100);
  });
}

/** Resolves when no task is queued. A framework may render in many small tasks before it touches the page. */
function idle() {
  return new Promise(resolve => {
    realPostTask?.(resolve, { priority: 'background' });
    realSetTimeout(resolve, realPostTask ? SHORT_MS : 0);
  });
}
