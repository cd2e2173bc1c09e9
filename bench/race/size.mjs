// The time of one step, a click and a check of the cell that it changes, on pages of growing size.
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { chromium, expect } from '@playwright/test';
import { interleave, median, over } from './results.mjs';
import { runSayso, verify } from './sides.mjs';

/** @typedef {import('./track.mjs').Track} Track */

const SIZES = [500, 5000, 50_000];
const ELEMENTS_PER_ROW = 10;
const SNAPSHOTS = 3;
/** Only so that a slow step is timed rather than cut short. */
const PATIENCE_MS = 300_000;
const NAMES = ['Ada Moreno', 'Bo Lindqvist', 'Chidi Okafor', 'Dana Weiss', 'Emre Aydin', 'Fay Zhang', 'Gus Patel'];

const order = (/** @type {number} */ row) => `Order ${10_000 + row}`;

/** @param {number} elements */
function ordersPage(elements) {
  const rows = Array.from({ length: elements / ELEMENTS_PER_ROW }, (_, row) => {
    const cells = [`<a href="/orders/${row}">${order(row)}</a>`, `<span>${NAMES[row % NAMES.length]}</span>`, `<time>${1 + (row % 28)} March 2026</time>`];
    return `<tr>${[...cells, 'Open', '<button>Ship</button>'].map(cell => `<td>${cell}</td>`).join('')}</tr>`;
  });
  return readFileSync(join(import.meta.dirname, 'orders.html'), 'utf8').replace('<!-- rows -->', rows.join('\n'));
}

/**
 * Serves a page while orders from all over it are shipped, and gives the mean milliseconds from one click to the next.
 * @param {number} elements
 * @param {number} steps
 * @param {(url: string, orders: string[]) => Promise<void>} ship
 */
async function timeSteps(elements, steps, ship) {
  const page = ordersPage(elements);
  let clicks = /** @type {number[]} */ ([]);
  const server = createServer(async (request, response) => {
    if (request.method === 'POST') clicks = /** @type {number[]} */ (await json(request));
    response.setHeader('content-type', 'text/html').end(request.method === 'POST' ? '' : page);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  const orders = Array.from({ length: steps + 1 }, (_, at) => order(Math.floor((at * elements) / ELEMENTS_PER_ROW / (steps + 1))));
  await ship(`http://127.0.0.1:${port}`, orders).finally(() => server.close());
  if (clicks.length !== orders.length) throw new Error(`the page had ${clicks.length} clicks, not ${orders.length}`);
  return (clicks[steps] - clicks[0]) / steps;
}

/** @param {Track} track @param {string} url @param {string[]} orders */
async function shipBySayso(track, url, orders) {
  const entries = [
    ['Open the home page.', 'go to "/"'],
    ...orders.flatMap(name => [
      [`Click "Ship" for "${name}".`, `click button "Ship" in row "${name}"`],
      [`The status of "${name}" is "Shipped".`, `expect "Status" of row "${name}" = "Shipped"`],
    ]),
    ['Click "Finish".', 'click button "Finish"'],
    ['The message "All done" is shown.', 'expect message "All done" is visible'],
  ];
  const spec = join(track.folder, 'orders.md');
  writeFileSync(spec, `# Shipping\n\n${entries.map(([sentence], at) => `${at + 1}. ${sentence}\n`).join('')}`);
  writeFileSync(`${spec}.plan`, `sayso plan 1\n\nscenario: Shipping\n${entries.map(([sentence, step]) => `\n> ${sentence}\n  ${step}\n`).join('')}`);
  verify('sayso', (await runSayso(track, [spec, '--url', url])).outcomes, 1, 'pass');
}

/** Gives the median milliseconds of an aria snapshot, taken after the steps. @param {Track} track @param {string} url @param {string[]} orders */
async function shipByPlaywright(track, url, orders) {
  const browser = await chromium.launch({ executablePath: track.executable });
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(PATIENCE_MS);
    await page.goto(url);
    for (const name of orders) {
      const row = page.getByRole('row').filter({ hasText: name });
      await row.getByRole('button', { name: 'Ship' }).click();
      await expect(row.getByRole('cell').nth(3)).toHaveText('Shipped', { timeout: PATIENCE_MS });
    }
    await page.getByRole('button', { name: 'Finish' }).click();
    await expect(page.getByRole('status')).toHaveText('All done', { timeout: PATIENCE_MS });
    const times = [];
    while (times.length < SNAPSHOTS) {
      const started = performance.now();
      const snapshot = await page.locator('body').ariaSnapshot();
      times.push(performance.now() - started);
      if (!orders.every(name => snapshot.includes(name))) throw new Error("Playwright's aria snapshot lacks an order");
    }
    return median(times);
  } finally {
    await browser.close();
  }
}

/** @type {import('./results.mjs').Measure} */
export async function* size(track, { rounds, quick }) {
  const [sizes, steps] = quick ? [SIZES.slice(0, 1), 1] : [SIZES, 8];
  let smaller;
  for (const elements of sizes) {
    /** @type {number[]} */
    const snapshots = [];
    /** @type {Parameters<typeof timeSteps>[2][]} */
    const sides = [(url, orders) => shipBySayso(track, url, orders), async (url, orders) => void snapshots.push(await shipByPlaywright(track, url, orders))];
    const samples = [...(await interleave(rounds, sides, ship => timeSteps(elements, steps, ship))), snapshots];
    const quantity = `${elements.toLocaleString('en')} elements`;
    const [sayso, step, snapshot] = ['sayso', 'Playwright', "Playwright's aria snapshot"].map((side, at) => ({ side, quantity, unit: 'ms', samples: samples[at] }));
    /** @type {import('./results.mjs').Ratio[]} */
    const ratios = [
      { label: 'aria snapshot / sayso', value: over(snapshot, sayso), least: elements === 5000 ? 5 : undefined },
      { label: 'Playwright / sayso', value: over(step, sayso) },
    ];
    if (smaller) ratios.push({ label: `sayso, ${quantity} / ${smaller.sayso.quantity}`, value: over(sayso, smaller.sayso), most: elements / smaller.elements });
    yield { title: 'A click and its check', series: [sayso, step, snapshot], ratios };
    smaller = { sayso, elements };
  }
}
