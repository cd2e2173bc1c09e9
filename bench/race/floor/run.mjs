// The floor's process: runs the scenarios in one browser, and prints their outcomes. Its argument is a job, as JSON.
import { startBrowser } from '../../cdp.mjs';
import { openPage } from './page.mjs';
import { scenarios } from './scenarios.mjs';

/** @type {import('../sides.mjs').Job & { executable: string, flags: string[] }} */
const { executable, flags, url, copies, workers, only } = JSON.parse(process.argv[2]);
const queue = Array.from({ length: copies }, () => only ?? Object.keys(scenarios)).flat();
/** @type {import('../sides.mjs').Outcome[]} */
const outcomes = [];

/** @param {import('../../cdp.mjs').Browser} browser */
async function work(browser) {
  for (let name; (name = queue.shift()); ) {
    const page = await openPage(browser, url);
    const cause = await scenarios[name](page).catch(String);
    outcomes.push(cause ? { name, verdict: 'fail', cause } : { name, verdict: 'pass' });
    await page.close();
  }
}

const browser = startBrowser(executable, flags);
try {
  await Promise.all(Array.from({ length: workers }, () => work(browser)));
} finally {
  await browser.close();
}
console.log(JSON.stringify(outcomes));
