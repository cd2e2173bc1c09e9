#!/usr/bin/env node
// Runs one suite on the demo in every way that sayso can spread it, and checks that the verdicts agree, that killing a
// browser or a node loses no result, that the HTML report opens quickly, and that no output holds a secret. Linux only.
// Usage: node bench/suite.mjs [--bin target/release/sayso] [--scenarios 600] [--no-grid] [--keep]
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';

import { RELEASE, SCENARIOS, copySpecs, serveDemo } from './demo.mjs';
import { startGrid } from './grid.mjs';
import { measureReport } from './open-report.mjs';

const { values } = parseArgs({
  options: {
    bin: { type: 'string', default: RELEASE },
    scenarios: { type: 'string', default: '600' },
    'no-grid': { type: 'boolean' },
    keep: { type: 'boolean' },
  },
});
const bin = resolve(values.bin);

/** Beside the demo's own: a secret that the page echoes and puts in its address, a failure that shows it, an open sentence. */
const EXTRA = `Feature: Awkward cases
  Scenario: A secret is searched for
    When I type "\${SEARCH_TOKEN}" into the Search field
    And I click "Find"
    Then I should not see "Red torch"
  Scenario: A secret is on the page at a failure
    When I type "\${SEARCH_TOKEN}" into the Search field
    And I click "Find"
    Then I should see "Red torch"
  Scenario: Nothing can read this
    When I open the home page
    Then the shop feels welcoming
`;
const HEADLESS_SHELL = '/usr/lib/chromium/chromium-headless-shell';
const VARIABLES = { SEARCH_TOKEN: 'n0va &/?=ü+7', GATE_TOKEN: 'g4te/k3y+==', PROXY_PASSWORD: 'pr0xy p@ss' };
const SECRETS = [...Object.values(VARIABLES), 'andromeda-31', 'not-her-secret', btoa(`ida:${VARIABLES.PROXY_PASSWORD}`)];
const SETTINGS = `specs = ["specs"]
[run]
reporters = ["junit", "junit-properties", "ctrf", "cucumber", "github", "html"]
recording = "none"
[browser]
headers.X-Gate-Token = "\${GATE_TOKEN}"
basic_auth = { username = "ida", password = "\${PROXY_PASSWORD}" }
`;

/** @typedef {{ key: string, verdict: string, not_run?: boolean, cause?: { line: number, message: string } }} Outcome */
/** @typedef {{ scenarios: Outcome[], duration_ms: number, about: { problems?: string[] } }} Run */

const copies = Math.ceil(Number(values.scenarios) / (SCENARIOS + 3));
const folder = mkdtempSync(join(tmpdir(), 'sayso-suite-'));
const out = join(folder, 'out');

/**
 * Runs sayso, and keeps what it prints beside its reports.
 * @param {string} name @param {string[]} flags
 * @param {(pid: number) => unknown} [midway] called when half of the scenarios have started
 * @returns {Promise<Run>}
 */
async function sayso(name, flags, midway) {
  const env = { ...process.env, GITHUB_STEP_SUMMARY: join(out, 'job-summary.md') };
  const child = spawn(bin, [...flags, '--verbose', '--output', join(out, name)], { cwd: folder, env, stdio: ['ignore', 'pipe', 'pipe'] });
  /** @type {Buffer[][]} */
  const [printed, said] = [[], []];
  child.stdout.on('data', chunk => printed.push(chunk));
  child.stderr.on('data', chunk => {
    said.push(chunk);
    const [, started, all] = /^running (\d+)\/(\d+)/m.exec(String(chunk)) ?? [];
    if (midway && Number(started) >= Number(all) / 2) {
      midway(Number(child.pid));
      midway = undefined;
    }
  });
  const [code] = await once(child, 'close');
  writeFileSync(join(out, `${name.replace('/', '-')}.log`), Buffer.concat([...printed, ...said]));
  assert.ok([0, 1, 3].includes(code), `${name} ended with ${code}: ${Buffer.concat(said)}`);
  return JSON.parse(readFileSync(join(out, name, 'run.json'), 'utf8'));
}

/** @param {Outcome} one */
const result = one => `${one.key}: ${one.verdict} ${one.cause?.line ?? ''}`;

/** Prints a run, which must have the first run's results, but for at most `lost` inconclusive ones. @param {string} label @param {Run} run @param {Run} first */
function compare(label, run, first, lost = 0) {
  assert.deepEqual(run.scenarios.map(one => one.key), first.scenarios.map(one => one.key), `${label} has other scenarios`);
  const changed = run.scenarios.filter((one, at) => result(one) !== result(first.scenarios[at]));
  const count = (/** @type {string} */ verdict) => run.scenarios.filter(one => one.verdict === verdict).length;
  const counts = ['pass', 'fail', 'inconclusive'].map(verdict => `${count(verdict)} ${verdict}`).join(', ');
  console.log(`${label}: ${counts}; ${changed.length} changed; ${(run.duration_ms / 1000).toFixed(0)} s`);
  const details = changed.map(one => `${result(one)} ${one.cause?.message}`).join('\n');
  assert.ok(changed.length <= lost && changed.every(one => one.verdict === 'inconclusive' && !one.not_run), details);
  assert.ok(!lost || changed.length > 0, `${label}: the kill hit no scenario, so it shows nothing`);
  assert.equal(run.about.problems, undefined);
}

/** Kills the browsers that this sayso started, each with its whole process group. @param {number} pid */
function killBrowsers(pid) {
  const children = readdirSync(`/proc/${pid}/task`).flatMap(task => readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').split(' '));
  const browsers = children.filter(child => child && readFileSync(`/proc/${child}/cmdline`, 'utf8').includes('--remote-debugging-pipe'));
  for (const browser of browsers) process.kill(-Number(browser), 'SIGKILL');
}

function searchForSecrets() {
  const encodings = (/** @type {string} */ secret) => [secret, encodeURIComponent(secret), encodeURI(secret), new URLSearchParams({ '': secret }).toString().slice(1)];
  const forms = [...new Set(SECRETS.flatMap(encodings))].flatMap(form => [form, JSON.stringify(form).replace(/&/g, '\\u0026').slice(1, -1), form.replace(/&/g, '&amp;')]);
  const files = [out, join(folder, '.sayso')].flatMap(root => readdirSync(root, { recursive: true, withFileTypes: true })).filter(entry => entry.isFile());
  const holds = (/** @type {string} */ path) => {
    const bytes = readFileSync(path);
    return forms.filter(form => bytes.includes(form));
  };
  assert.notDeepEqual(holds(join(folder, '.env')), [], 'the search finds nothing where there are secrets');
  assert.deepEqual(files.map(entry => join(entry.parentPath, entry.name)).filter(path => holds(path).length), []);
  console.log(`no secret in ${files.length} files and streams`);
}

mkdirSync(out);
copySpecs(bin, join(folder, 'specs'), copies);
for (const copy of readdirSync(join(folder, 'specs'))) writeFileSync(join(folder, 'specs', copy, 'awkward.feature'), EXTRA);
writeFileSync(join(folder, '.env'), Object.entries(VARIABLES).map(([name, value]) => `${name}='${value}'\n`).join(''));
const demo = await serveDemo(bin, ['wrong-total']);
writeFileSync(join(folder, 'sayso.toml'), `url = "${demo.url}"\n${SETTINGS}`);
try {
  const first = await sayso('one', ['run', '--workers', '1']);
  const count = (/** @type {string} */ verdict) => first.scenarios.filter(one => one.verdict === verdict).length;
  assert.deepEqual([count('pass'), count('fail'), count('inconclusive')], [SCENARIOS * copies, 2 * copies, copies]);
  compare('one worker', first, first);
  compare('four workers', await sayso('four', ['run', '--workers', '4', '--recording', 'all']), first);

  const shard = (/** @type {number} */ number) => sayso(`shards/${number}`, ['run', '--shard', `${number}/4`, '--times', join(out, 'one')]);
  const shards = await Promise.all([1, 2, 3, 4].map(shard));
  compare('four shards, merged', await sayso('merged', ['report', join(out, 'shards'), '--reporter', 'html,junit']), first);
  console.log(`  the shards took ${shards.map(run => (run.duration_ms / 1000).toFixed(0)).join(', ')} s`);
  const quarter = ['run', '--workers', '4', '--shard', '1/4', '--times', join(out, 'one')];
  compare('a shard on four workers, all browsers killed', await sayso('killed', quarter, killBrowsers), shards[0], 4);

  if (!values['no-grid']) {
    // The whole of Chromium is several times slower. Debian's script in front of the shell would outlive its session.
    const grid = await startGrid({ nodes: 2, slots: 4, browser: [HEADLESS_SHELL].find(existsSync) });
    /** The hub learns of a release some seconds late. @param {number} node */
    const assertReleased = async node => {
      for (let tries = 0; (await grid.sessions())[node] > 0; tries++) await sleep(tries < 60 ? 500 : assert.fail('a session was not released'));
    };
    try {
      compare('the Grid', await sayso('grid', ['run', '--workers', '4', '--grid', grid.url]), first);
      await Promise.all([0, 1].map(assertReleased));
      let killed = 0;
      const killBusiest = async () => {
        const sessions = await grid.sessions();
        killed = sessions.indexOf(Math.max(...sessions));
        await grid.nodes[killed].kill();
      };
      compare('a shard on the Grid, a node killed', await sayso('node', [...quarter, '--grid', grid.url], killBusiest), shards[0], 4);
      await assertReleased(1 - killed);
    } finally {
      await grid.stop();
    }
  }

  const { scenarios, bytes, openMs, slowestOpenMs } = await measureReport(join(out, 'four', 'index.html'));
  const images = readdirSync(join(out, 'four', 'images')).length;
  console.log(`the report of ${scenarios} scenarios (${(bytes / 1e6).toFixed(1)} MB, ${images} images) opens in ${openMs} ms, at worst ${slowestOpenMs}`);
  searchForSecrets();
} finally {
  demo.stop();
  if (values.keep) console.log(`kept ${folder}`);
  else rmSync(folder, { recursive: true });
}
