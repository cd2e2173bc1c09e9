// Follows the page's timers, and can bring them forward. They then fire in their order, and each reads the time at which
// it would have fired, so a page that only waits ends up as it would have.
/* global intercept, now, realPostTask, realSetTimeout, SHORT_MS */
/* exported nextAwaitedTimer, bringTimersForward */

/** A timer that has set itself again this often is a loop. */
const LOOP_ROUNDS = 2;
/** A longer timer is left alone, since it may be watching a connection. */
const LONGEST_FOLLOWED_MS = 10_000;

/**
 * @typedef {object} Timer
 * @property {number} due when it is to fire
 * @property {number} early how much sooner that is than the page asked for
 * @property {boolean} isAwaited whether it is part of the answer to an action
 * @property {number} handle the browser's timer that stands for it
 * @property {() => void} fire
 */

const realClearTimeout = window.clearTimeout.bind(window);
/** By the id that the page knows. @type {Map<number, Timer>} */
const timers = new Map();
/** How many times in a row each kind of timer has fired, and when it last did.
 * @type {Map<string, {rounds: number, at: number}>} */
const firedTimers = new Map();
/** What is added to the clocks while a timer's callback runs. */
let ahead = 0;

/** @param {Timer} timer @param {Function} handler @param {unknown[]} args */
function callBack(timer, handler, args) {
  ahead = timer.early;
  // The callback's promises run before this task does, and so read the same time.
  if (ahead) realPostTask?.(() => { ahead = 0; }, { priority: 'user-blocking' });
  handler.apply(window, args);
}

intercept(window, 'setTimeout', (original, self, [handler, delay, ...rest]) => {
  const length = Math.max(Number(delay) || 0, 0);
  if (typeof handler !== 'function' || length > LONGEST_FOLLOWED_MS) return Reflect.apply(original, self, [handler, delay, ...rest]);
  const kind = length > SHORT_MS ? '' : `${delay} ${Function.prototype.toString.call(handler).slice(0, 200)}`;
  const answersInput = window.event instanceof UIEvent && window.event.isTrusted;
  const rounds = answersInput ? 0 : firedTimers.get(kind)?.rounds ?? 0;
  const fire = () => {
    timers.delete(id);
    if (firedTimers.size > 2000) firedTimers.clear();
    firedTimers.set(kind, { rounds: rounds + 1, at: now() });
    callBack(timer, handler, rest);
  };
  /** @type {number} */
  const id = Reflect.apply(original, self, [fire, delay]);
  const timer = { due: now() + length, early: ahead, isAwaited: Boolean(kind) && rounds < LOOP_ROUNDS, handle: id, fire };
  timers.set(id, timer);
  return id;
});

intercept(window, 'setInterval', (original, self, [handler, delay, ...rest]) => {
  const period = Math.max(Number(delay) || 0, 4);
  if (typeof handler !== 'function' || period > LONGEST_FOLLOWED_MS) return Reflect.apply(original, self, [handler, delay, ...rest]);
  const fire = () => {
    timer.due = Math.max(timer.due + period, now());
    if (timer.handle !== id) timer.handle = realSetTimeout(fire, timer.due - now());
    callBack(timer, handler, rest);
  };
  /** @type {number} */
  const id = Reflect.apply(original, self, [fire, delay]);
  const timer = { due: now() + period, early: ahead, isAwaited: false, handle: id, fire };
  timers.set(id, timer);
  return id;
});

for (const name of ['clearTimeout', 'clearInterval']) {
  intercept(window, name, (original, self, args) => {
    realClearTimeout(timers.get(Number(args[0]))?.handle);
    timers.delete(Number(args[0]));
    return Reflect.apply(original, self, args);
  });
}

for (const type of ['pointerdown', 'keydown']) {
  window.addEventListener(type, () => {
    // New input starts the count again, so that a timer which answers each input is not taken for a loop.
    for (const [kind, { rounds, at }] of firedTimers) {
      if (rounds <= LOOP_ROUNDS || now() - at > 2 * SHORT_MS) firedTimers.delete(kind);
    }
    // A loop would otherwise get further ahead with every step.
    for (const timer of timers.values()) timer.early = Math.min(timer.early, SHORT_MS);
  }, true);
}

intercept(Performance.prototype, 'now', (original, self) => Reflect.apply(original, self, []) + ahead);
if (Reflect.get(window, Symbol.for('sayso.clock')) !== 'stands') {
  const dateNow = Date.now;
  const present = () => dateNow() + Math.ceil(ahead);
  intercept(Date, 'now', present);
  window.Date = Date.prototype.constructor = new Proxy(Date, {
    construct: (target, args, kind) => Reflect.construct(target, args.length || !ahead ? args : [present()], kind),
  });
}

/** How long it is until the next timer of any kind, if one that is awaited is still to come. */
function nextAwaitedTimer() {
  let [next, isAwaiting] = [Infinity, false];
  for (const timer of timers.values()) [next, isAwaiting] = [Math.min(next, timer.due), isAwaiting || timer.isAwaited];
  return isAwaiting ? Math.max(next - now(), 0) : undefined;
}

/** @param {number} time in milliseconds */
function bringTimersForward(time) {
  for (const timer of [...timers.values()].sort((one, other) => one.due - other.due)) {
    realClearTimeout(timer.handle);
    timer.due -= time;
    timer.early += time;
    timer.handle = realSetTimeout(timer.fire, Math.ceil(timer.due - now()));
  }
}
