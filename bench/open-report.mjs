#!/usr/bin/env node
// Times an HTML report from disk in a real browser: until its list is painted and usable, and then a first search.
// Usage: node bench/open-report.mjs DIR/index.html [--runs 5]      The browser is SAYSO_BROWSER, or one on the PATH.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { startBrowser } from './cdp.mjs';

const BROWSERS = ['chrome-headless-shell', 'chromium-headless-shell', 'google-chrome', 'chromium', 'chromium-browser'];
const FLAGS = ['--headless', '--no-first-run', '--window-size=1440,900', 'about:blank'];

/** Runs in the page after its load event. The page's clock starts at the navigation. */
const MEASURE = `(async () => {
  const painted = () => new Promise(done => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
  const openMs = await painted();
  const [row, search] = [document.querySelector('#list a'), document.querySelector('#search')];
  if (!row?.checkVisibility()) throw new Error('the list is not shown');
  const scenarios = Number(document.querySelector('#found').textContent.replace(/\\D/g, ''));
  search.value = 'words-that-no-scenario-has';
  const typed = performance.now();
  search.dispatchEvent(new Event('input'));
  const searchMs = (await painted()) - typed;
  if (row.isConnected) throw new Error('the search did nothing');
  return { openMs, searchMs, scenarios };
})()`;

function findBrowser() {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const found = process.env.SAYSO_BROWSER ?? BROWSERS.flatMap(name => folders.map(folder => join(folder, name))).find(existsSync);
  if (!found) throw new Error('no browser was found; set SAYSO_BROWSER');
  return found;
}

/** @typedef {{ openMs: number, searchMs: number, scenarios: number }} Timing */

/** Opens the page once, in a browser of its own, so that nothing is cached. @param {string} url @param {string} executable @returns {Promise<Timing>} */
async function openOnce(url, executable) {
  const { send, next, evaluate, close } = startBrowser(executable, FLAGS);
  try {
    const { targetId } = await send('Target.createTarget', { url: 'about:blank' });
    const { sessionId } = await send('Target.attachToTarget', { targetId, flatten: true });
    // The blank page must be done first, or its load event would be taken for the report's.
    await evaluate('new Promise(done => requestAnimationFrame(done))', sessionId);
    await send('Page.enable', {}, sessionId);
    await Promise.all([next('Page.loadEventFired', sessionId), send('Page.navigate', { url }, sessionId)]);
    return await evaluate(MEASURE, sessionId);
  } finally {
    await close();
  }
}

/**
 * The median times of several openings, and the slowest opening. Starting the browser is not counted.
 * @param {string} file the report's `index.html`
 * @param {{ runs?: number, browser?: string }} [options]
 * @returns {Promise<Timing & { slowestOpenMs: number, bytes: number }>}
 */
export async function measureReport(file, { runs = 5, browser = findBrowser() } = {}) {
  if (!(runs >= 1)) throw new Error('the number of runs must be at least 1');
  const bytes = statSync(file).size;
  /** @type {Timing[]} */
  const timings = [];
  while (timings.length < runs) timings.push(await openOnce(pathToFileURL(file).href, browser));
  const sorted = (/** @type {keyof Timing} */ name) => timings.map(timing => Math.round(timing[name])).sort((a, b) => a - b);
  const [opens, middle] = [sorted('openMs'), timings.length >> 1];
  return { openMs: opens[middle], slowestOpenMs: Math.max(...opens), searchMs: sorted('searchMs')[middle], scenarios: timings[0].scenarios, bytes };
}

if (process.argv[1] && realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  const { values, positionals } = parseArgs({ allowPositionals: true, options: { runs: { type: 'string', default: '5' } } });
  if (positionals.length !== 1) throw new Error('usage: node bench/open-report.mjs DIR/index.html [--runs 5]');
  const { scenarios, bytes, openMs, slowestOpenMs, searchMs } = await measureReport(positionals[0], { runs: Number(values.runs) });
  console.log(`${scenarios} scenarios, ${(bytes / 1e6).toFixed(1)} MB: opens in ${openMs} ms (slowest ${slowestOpenMs}), first search in ${searchMs} ms`);
}
