// Counts the functions of an app's scripts that run in a browser, and works an app by clicking at random.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import ts from 'typescript';
import { startBrowser } from './cdp.mjs';

/** @typedef {import('./cdp.mjs').Browser} Browser */

/** A page takes its counts with it when it goes, so they are collected this often. */
const POLL_MS = 200;
/** The clicker's pause after a click, in which the page can answer. */
const PAUSE_MS = 100;

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  await new Promise(done => server.close(done));
  return port;
}

/** The browser counts a script's top level as a function too. @param {ts.Node} node @returns {number} */
function functionsIn(node) {
  let count = Number(ts.isFunctionLike(node) || ts.isSourceFile(node));
  ts.forEachChild(node, child => void (count += functionsIn(child)));
  return count;
}

/** The functions from `origin` that run in any page while `work` lasts, and how many its scripts have in all. Each is
 * known by its script and its place there, so that it counts once however often its page is loaded.
 * @param {string} executable @param {string} origin @param {(browser: Browser, address: string) => Promise<unknown>} work */
export async function withCoverage(executable, origin, work) {
  const [port, run, scripts, pages] = [await freePort(), new Set(), new Set(), new Set()];
  const browser = startBrowser(executable, ['--headless', `--remote-debugging-port=${port}`, '--window-size=1280,720', '--disable-gpu']);
  /** @param {string} page */
  const collect = async page => {
    for (const { url, functions } of (await browser.send('Profiler.takePreciseCoverage', {}, page)).result) {
      if (!url.startsWith(origin)) continue;
      scripts.add(url);
      for (const { ranges: [whole] } of functions) if (whole.count) run.add(`${url} ${whole.startOffset}-${whole.endOffset}`);
    }
  };
  browser.on('Target.detachedFromTarget', ({ sessionId }) => pages.delete(sessionId));
  browser.on('Target.attachedToTarget', async ({ sessionId: page }) => {
    const send = (/** @type {string} */ method) => browser.send(method, {}, page);
    pages.add(page);
    try {
      await Promise.all(['Profiler.enable', 'Profiler.startPreciseCoverage', 'Runtime.runIfWaitingForDebugger'].map(send));
      while (pages.has(page)) await Promise.all([collect(page), sleep(POLL_MS)]);
    } catch {
      // The page has been closed.
    }
  });
  await browser.send('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: true, flatten: true });
  await work(browser, `http://127.0.0.1:${port}`);
  await sleep(POLL_MS * 5);
  await browser.close();
  const sources = await Promise.all([...scripts].map(async url => (await fetch(url)).text()));
  return { run, all: sources.reduce((sum, source) => sum + functionsIn(ts.createSourceFile('a.js', source, ts.ScriptTarget.Latest)), 0) };
}

/** The middle of each control that a click would reach, but for those that sign out or lead away. It runs in the page. */
function targets() {
  const controls = 'a[href], button, input, select, textarea, tbody tr, [role=button], [role=tab], [role=menuitem], [role=option], [role=combobox]';
  const page = /** @type {any} */ (globalThis).document;
  const fit = [...page.querySelectorAll(controls)].filter(control => !/(log|sign) ?out/i.test(control.textContent)
    && (!control.href || control.origin === page.location.origin));
  return fit.flatMap(control => {
    const { x, y, width, height } = control.getBoundingClientRect();
    const point = { x: x + width / 2, y: y + height / 2, takesText: control.matches('textarea, input:not([type=checkbox], [type=radio])') };
    return control.contains(page.elementFromPoint(point.x, point.y)) ? [point] : [];
  });
}

/** Signs in, then clicks controls at random. It types into text boxes, and now and then scrolls or presses Escape.
 * @param {Browser} browser @param {string} url @param {string[]} account @param {number} seconds @param {number} seed */
export async function clickAtRandom(browser, url, account, seconds, seed) {
  const { targetId } = await browser.send('Target.createTarget', { url: 'about:blank' });
  const { sessionId: page } = await browser.send('Target.attachToTarget', { targetId, flatten: true });
  const send = (/** @type {string} */ method, /** @type {object} */ params) => browser.send(method, params, page);
  /** @returns {Promise<ReturnType<typeof targets>>} */
  const look = () => browser.evaluate(`(${targets})()`, page).catch(() => []);
  /** @param {{x: number, y: number}} point @param {string} [text] */
  const click = async ({ x, y }, text) => {
    for (const type of ['mousePressed', 'mouseReleased']) await send('Input.dispatchMouseEvent', { type, x, y, button: 'left', clickCount: 1 });
    if (text) await send('Input.insertText', { text });
  };
  /** @param {string} key @param {number} windowsVirtualKeyCode @param {string} [text] */
  const press = async (key, windowsVirtualKeyCode, text) => {
    for (const type of ['keyDown', 'keyUp']) await send('Input.dispatchKeyEvent', { type, key, windowsVirtualKeyCode, text });
  };
  const boxes = async () => (await look()).filter(target => target.takesText);
  await send('Page.navigate', { url });
  while ((await boxes()).length < account.length) await sleep(PAUSE_MS);
  await sleep(1000);
  for (const [at, box] of (await boxes()).entries()) await click(box, account[at]);
  await press('Enter', 13, '\r');
  await sleep(5000);
  let state = seed;
  const below = (/** @type {number} */ bound) => Math.floor((state = (state * 48271 + 11) % 2147483647) / 2147483647 * bound);
  for (const end = Date.now() + seconds * 1000; Date.now() < end; await sleep(PAUSE_MS)) {
    const [all, luck] = [await look(), below(20)];
    const target = all[below(all.length)];
    if (luck === 0) await send('Input.dispatchMouseEvent', { type: 'mouseWheel', x: 640, y: 400, deltaX: 0, deltaY: below(1200) - 600 });
    else if (luck === 1 || !target) await press('Escape', 27);
    else await click(target, target.takesText ? below(36 ** 4).toString(36) : undefined);
  }
}
