// Knows when the page has come to rest: no short timer, animation or change is under way.
// It runs before the page's own scripts, so it sees every timer, listener and shadow root.
/* global drawnParent */
/* exported EVERYTHING, intercept, quiet, nextFrame, shadowOf, listensForClicks, listensForKeys, noteRead, isAsRead */

/** A timer longer than this is not part of the answer to an action. */
const SHORT_MS = 1100;
/** A timer that has set itself again this often is a loop. */
const LOOP_ROUNDS = 2;
/** A page that keeps changing for this long is never going to stop. */
const RESTLESS_MS = 600;

const now = performance.now.bind(performance);
const realSetTimeout = window.setTimeout.bind(window);
const tasks = /** @type {any} */ (window).scheduler;
const realPostTask = tasks?.postTask?.bind(tasks);
const realRequestFrame = window.requestAnimationFrame.bind(window);

/** @type {Set<number>} */
const pendingTimers = new Set();
/** How many times in a row each kind of timer has fired, and when it last did.
 * @type {Map<string, {rounds: number, at: number}>} */
const firedTimers = new Map();
/** @type {WeakMap<Element, ShadowRoot>} */
const shadowRoots = new WeakMap();
/** @type {WeakSet<EventTarget>} */
const clickListeners = new WeakSet();
/** @type {WeakSet<EventTarget>} */
const keyListeners = new WeakSet();
const KEY_EVENTS = ['keydown', 'keypress', 'keyup', 'beforeinput', 'input', 'textInput', 'selectionchange'];
let changes = 0;
let restlessSince = 0;
let changesWhenRead = -1;

/**
 * Replaces a method by one that looks the same to the page.
 * @param {any} owner
 * @param {string} name
 * @param {(original: Function, self: any, args: any[]) => any} apply
 */
function intercept(owner, name, apply) {
  owner[name] = new Proxy(owner[name], { apply });
}

intercept(window, 'setTimeout', (original, self, [handler, delay, ...rest]) => {
  if (typeof handler !== 'function' || Number(delay) > SHORT_MS) return Reflect.apply(original, self, [handler, delay, ...rest]);
  const kind = `${delay} ${Function.prototype.toString.call(handler).slice(0, 200)}`;
  const answersInput = window.event instanceof UIEvent && window.event.isTrusted;
  const rounds = answersInput ? 0 : firedTimers.get(kind)?.rounds ?? 0;
  const fire = () => {
    pendingTimers.delete(id);
    if (firedTimers.size > 2000) firedTimers.clear();
    firedTimers.set(kind, { rounds: rounds + 1, at: now() });
    handler.apply(window, rest);
  };
  /** @type {number} */
  const id = Reflect.apply(original, self, [fire, delay]);
  if (rounds < LOOP_ROUNDS) pendingTimers.add(id);
  return id;
});

for (const name of ['clearTimeout', 'clearInterval']) {
  intercept(window, name, (original, self, args) => {
    pendingTimers.delete(Number(args[0]));
    return Reflect.apply(original, self, args);
  });
}

const observer = new MutationObserver(() => { changes++; });
const EVERYTHING = { subtree: true, childList: true, characterData: true, attributes: true };
observer.observe(document, EVERYTHING);
window.addEventListener('scroll', () => { changes++; }, { capture: true, passive: true });

for (const type of ['input', 'pointerover', 'focusin']) {
  window.addEventListener(type, () => { changesWhenRead = -1; }, true);
}

// New input starts the count again, so that a timer which answers each input is not taken for a loop.
for (const type of ['pointerdown', 'keydown']) {
  window.addEventListener(type, () => {
    for (const [kind, { rounds, at }] of firedTimers) {
      if (rounds <= LOOP_ROUNDS || now() - at > 2 * SHORT_MS) firedTimers.delete(kind);
    }
  }, true);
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

/** Whether something is moving or fading and will soon be done. A change of colour hides nothing. */
function isAnimating() {
  return document.getAnimations().some(animation => {
    if (animation.playState !== 'running') return false;
    if (animation instanceof CSSTransition && /color|shadow|outline|fill|stroke/.test(animation.transitionProperty)) return false;
    return Number(animation.effect?.getComputedTiming().endTime) <= SHORT_MS;
  });
}

function noteRead() {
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

/**
 * Waits until a frame passes with nothing under way.
 * @param {number} patience in milliseconds
 * @returns {Promise<string>} what is still under way, or nothing
 */
async function quiet(patience) {
  const deadline = now() + patience;
  for (;;) {
    const before = changes;
    await nextFrame();
    await idle();
    restlessSince = changes === before ? 0 : restlessSince || now();
    const changing = restlessSince && now() - restlessSince < RESTLESS_MS;
    const busy = pendingTimers.size ? 'a timer' : changing ? 'changes to the page' : isAnimating() ? 'an animation' : '';
    if (!busy || now() > deadline) return busy;
  }
}
