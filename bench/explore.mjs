// Measures `sayso explore`, with no model and no specs.
//
//   node bench/explore.mjs demo [--bug REGEX] [--visitor]   each defect of the demo, and the clean shop
//   node bench/explore.mjs corpus APP                       the findings on a clean corpus app, for a reader to judge
//   node bench/explore.mjs coverage                         the functions of `crm` that run, beside a random clicker's
//
// All take --budget SECONDS, --seed N, --bin FILE, --corpus DIR and --out DIR, where the explorations are kept.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { clickAtRandom, withCoverage } from './coverage.mjs';
import { RELEASE, serveDemo } from './demo.mjs';

/** @type {Record<string, [string, string]>} */
const USERS = {
  demo: ['vera', 'andromeda-31'],
  crm: ['marta', 'quota-met-23'],
  dokuwiki: ['nina', 'Warm-Crumb-84'],
  gitea: ['alice', 'Maple-Tram-41'],
  shop: ['tomas.reed@example.com', 'dark-roast-88'],
};

const { values: flags, positionals: [what, name = 'crm'] } = parseArgs({
  allowPositionals: true,
  options: {
    bug: { type: 'string', default: '' },
    visitor: { type: 'boolean' },
    budget: { type: 'string' },
    seed: { type: 'string', default: '1' },
    bin: { type: 'string', default: RELEASE },
    corpus: { type: 'string', default: '../shared/corpus' },
    out: { type: 'string', default: fs.mkdtempSync(path.join(os.tmpdir(), 'sayso-explore-')) },
  },
});
const [bin, budget] = [path.resolve(flags.bin), Number(flags.budget ?? (what === 'demo' ? 120 : 300))];

/** @param {string} folder @param {string[]} words */
async function sayso(folder, words) {
  const child = spawn(bin, words, { cwd: folder, stdio: ['ignore', 'pipe', 'inherit'] });
  const [printed] = await Promise.all([text(child.stdout), once(child, 'close')]);
  return printed;
}

/** @param {string} title @param {string} app @param {string} url @param {string[]} [more] */
async function explore(title, app, url, more = []) {
  const [folder, [username, password]] = [path.join(flags.out, title), USERS[app]];
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(path.join(folder, 'sayso.toml'), `[users.tester]\nusername = "${username}"\npassword = "${password}"\n`);
  const words = ['--url', url, '--allow-writes', '--budget', `${budget}s`, '--seed', flags.seed, '--verbose', '--json', ...more];
  const found = JSON.parse(await sayso(folder, ['explore', ...words, ...flags.visitor ? [] : ['--user', 'tester']]));
  const effort = `${found.states} states, ${found.actions} actions, ${Math.round(found.duration_ms / 1000)} s`;
  console.log(`${title}: ${found.findings.length} findings, ${effort}, ${found.problem ?? found.ending}, load ${os.loadavg()[0].toFixed(1)}`);
  return { folder, findings: /** @type {{title: string, spec: string, scenario: any}[]} */ (found.findings) };
}

/** A defect is found if a saved spec fails on a new shop that has it, and passes on a clean one. */
async function demo() {
  const ids = (await sayso('.', ['demo', '--list'])).match(/^[a-z]+(-[a-z]+)+/gm) ?? [];
  const bugs = ids.filter(id => new RegExp(flags.bug).test(id));
  let [found, wrong] = [0, 0];
  for (const bug of [undefined, ...bugs]) {
    const shop = await serveDemo(bin, bug ? [bug] : []);
    const { folder, findings } = await explore(bug ?? 'clean', 'demo', shop.url).finally(shop.stop);
    let isFound = false;
    for (const { title, spec } of findings) {
      const verdicts = [];
      for (const defects of [bug ? [bug] : [], []]) {
        const { url, stop } = await serveDemo(bin, defects);
        verdicts.push(JSON.parse(await sayso(folder, ['run', spec, '--url', url, '--json']).finally(stop)).verdict);
      }
      const isRight = verdicts.join() === 'fail,pass';
      [isFound, wrong] = [isFound || isRight, wrong + Number(!isRight)];
      console.log(`  ${title} (with the defect: ${verdicts[0]}, without: ${verdicts[1]})`);
    }
    found += Number(isFound);
  }
  console.log(`${found} of ${bugs.length} defects found; ${wrong} other findings`);
}

/** @param {(url: string, reset: () => Promise<void>, browser: string) => Promise<void>} work */
async function withApp(work) {
  const { loadApp, BROWSER } = await import(pathToFileURL(path.resolve(flags.corpus, 'lib/app.mjs')).href);
  const app = await loadApp(path.resolve(flags.corpus, 'apps', name));
  process.env.SAYSO_BROWSER = BROWSER;
  await app.running(async (/** @type {(change: unknown) => Promise<void>} */ prepare) => {
    const reset = () => prepare({ id: 'clean', kind: 'clean' });
    await reset();
    await work(app.url, reset, BROWSER);
  });
}

/** @param {string} url */
async function corpus(url) {
  const { folder, findings } = await explore(name, name, url);
  for (const { title, spec, scenario } of findings) console.log(`  ${title}\n    ${scenario.cause.observed}\n    ${path.join(folder, spec)}`);
}

/** @param {string} url @param {() => Promise<void>} reset @param {string} executable */
async function coverage(url, reset, executable) {
  const clicker = (/** @type {number} */ seconds) =>
    withCoverage(executable, url, browser => clickAtRandom(browser, url, USERS[name], seconds, Number(flags.seed)));
  const [start, random] = [await clicker(0), await clicker(budget)];
  console.log(`random clicker: load ${os.loadavg()[0].toFixed(1)}`);
  await reset();
  const explored = await withCoverage(executable, url, (_, address) => explore(name, name, url, ['--cdp', address]));
  const [first, byChance, bySayso] = [start, random, explored].map(({ run }) => run.size);
  const either = new Set([...random.run, ...explored.run]).size;
  console.log(`of ${explored.all} functions, ${first} ran by signing in, ${byChance} by the random clicker, ${bySayso} by sayso, ${either} by either`);
  console.log(`ratio: ${(bySayso / byChance).toFixed(2)}; beyond signing in: ${((bySayso - first) / (byChance - first)).toFixed(2)}`);
}

const jobs = { demo, corpus: () => withApp(corpus), coverage: () => withApp(coverage) };
if (!Object.hasOwn(jobs, what ?? '')) throw new Error('name demo, corpus APP or coverage');
await jobs[/** @type {keyof jobs} */ (what)]();
console.log(`the explorations are in ${flags.out}`);
process.exit();
