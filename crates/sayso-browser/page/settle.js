// Knows when the page has come to rest: no short timer, animation or change is under way.
//
// Time in which the page would only wait for its own timers and animations is skipped:
// 1. `quiet` returns as soon as a frame has passed with no change, and the host makes sure that no request is open.
// 2. The next `quiet` moves timers and animations on together, one timer at a time, until the page asks for something.
// 3. A page may wait so that its server has time to finish a write. So after one, the page's next request is held up
//    for as long as was skipped.
/* global changes, intercept, idle, changesWhenSeen, nextFrame, nextAwaitedTimer, bringTimersForward, now, realSetTimeout, SHORT_MS */
/* exported quiet */

/** A page that keeps changing for this long is never going to stop. */
const RESTLESS_MS = 600;
/** While the page is watched, an animation is moved on by no more than this between two looks. */
const GLIMPSE_MS = 100;

/**
 * @typedef {object} Haste
 * @property {number} most how many milliseconds may be skipped
 * @property {boolean} followsWrite
 * @property {boolean} isWatched whether the host wants to see each state of the page
 */

let restlessSince = 0;
/** Counts requests and frames that the page has asked for. */
let wishes = 0;
/** What `doings` was when the page was last found still. */
let stillAt = -1;
/** The time that the server is owed. */
let debt = 0;
/** The sockets, workers and databases that owe an answer, each with when it was asked. @type {Map<EventTarget, number>} */
const asked = new Map();

const doings = () => changes + wishes;

function beforeRequest() {
  wishes++;
  // Only blocking holds up every way of sending alike.
  for (const end = now() + debt; now() < end;) debt = 0;
}

/** @param {EventTarget} target @param {string[]} answers the events that end the wait */
function ask(target, ...answers) {
  asked.set(target, now());
  for (const type of answers) target.addEventListener(type, () => asked.delete(target), { once: true });
  return target;
}

for (const [owner, name] of /** @type {const} */ ([[window, 'fetch'], [XMLHttpRequest.prototype, 'send'], [WebSocket.prototype, 'send']])) {
  intercept(owner, name, (original, self, args) => {
    beforeRequest();
    if (self instanceof WebSocket) ask(self, 'message');
    return Reflect.apply(original, self, args);
  });
}
Reflect.get(window, 'navigation')?.addEventListener('navigate', (/** @type {any} */ event) => {
  if (!event.destination.sameDocument) beforeRequest();
});
for (const type of ['pointermove', 'pointerdown', 'keydown']) window.addEventListener(type, () => { debt = 0; }, true);

intercept(window, 'requestAnimationFrame', (original, self, args) => (wishes++, Reflect.apply(original, self, args)));
intercept(Worker.prototype, 'postMessage', (original, self, args) => Reflect.apply(original, ask(self, 'message'), args));
intercept(IDBFactory.prototype, 'open', (original, self, args) => ask(Reflect.apply(original, self, args), 'success', 'error'));
intercept(IDBDatabase.prototype, 'transaction', (original, self, args) => ask(Reflect.apply(original, self, args), 'complete', 'abort'));
window.WebSocket = WebSocket.prototype.constructor = new Proxy(WebSocket, {
  construct: (target, args, kind) => ask(Reflect.construct(target, args, kind), 'open', 'close'),
});

/** What is moving or fading and will soon be done. A change of colour hides nothing. */
function awaitedAnimations() {
  return document.getAnimations().filter(animation => {
    if (animation.playState !== 'running') return false;
    if (animation instanceof CSSTransition && /color|shadow|outline|fill|stroke/.test(animation.transitionProperty)) return false;
    return endOf(animation) <= SHORT_MS;
  });
}

/** @param {Animation} animation */
function endOf(animation) {
  return Number(animation.effect?.getComputedTiming().endTime);
}

/** Whether a timer could be racing with something that keeps the real time. */
function waitsForOthers() {
  for (const [target, at] of asked) if (now() - at > SHORT_MS) asked.delete(target);
  return asked.size > 0 || window.length > 0 || [...document.images].some(image => !image.complete && image.loading !== 'lazy');
}

/** @param {Haste} haste @returns {Promise<number>} the milliseconds that were skipped */
async function skip({ most, followsWrite, isWatched }) {
  let skipped = 0;
  if (doings() !== stillAt) return skipped;
  // A change that asks for nothing needs no frame before the next timer, as on a machine that is slow to draw.
  const progress = () => wishes + document.querySelectorAll('script, link').length + (isWatched ? changes : 0);
  for (const start = progress(); progress() === start && !waitsForOthers();) {
    const animations = awaitedAnimations();
    const ends = animations.map(animation => endOf(animation) - Number(animation.currentTime));
    const time = Math.min(nextAwaitedTimer() ?? Infinity, ...ends, isWatched && ends.length ? GLIMPSE_MS : Infinity);
    if (skipped + time > most || animations.some(animation => animation.playbackRate !== 1)) break;
    for (const animation of document.getAnimations()) {
      const isPlain = animation.playState === 'running' && animation.playbackRate === 1 && animation.timeline === document.timeline;
      if (isPlain && Number.isFinite(endOf(animation))) animation.currentTime = Number(animation.currentTime) + time;
    }
    bringTimersForward(time);
    skipped += time;
    debt += followsWrite ? time : 0;
    // An animation's events come with the next frame, and must come before the next timer.
    if (ends.includes(time) || (isWatched && ends.length)) break;
    await new Promise(resolve => realSetTimeout(resolve));
    await idle();
    skipped++;
  }
  return skipped;
}

/**
 * Waits until a frame passes with nothing under way.
 * @param {number} patience in milliseconds
 * @param {Haste} [haste] without it, no time is skipped
 * @returns {Promise<{busy: string, skipped: number, wantsLook: boolean}>} `busy` is what is still under way, or nothing
 */
async function quiet(patience, haste) {
  const skipped = haste && (!haste.isWatched || changesWhenSeen === changes) ? await skip(haste) : 0;
  const deadline = now() + patience;
  for (;;) {
    const [before, done] = [changes, doings()];
    await nextFrame();
    await idle();
    restlessSince = changes === before ? 0 : restlessSince || now();
    stillAt = doings() === done ? done : -1;
    const changing = restlessSince && now() - restlessSince < RESTLESS_MS;
    const busy = nextAwaitedTimer() !== undefined ? 'a timer' : changing ? 'changes to the page' : awaitedAnimations().length ? 'an animation' : '';
    const maySkip = Boolean(haste) && stillAt >= 0 && !waitsForOthers();
    if (!busy || maySkip || now() > deadline) return { busy, skipped, wantsLook: maySkip && Boolean(haste?.isWatched) };
  }
}
