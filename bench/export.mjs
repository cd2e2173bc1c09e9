#!/usr/bin/env node
// Exports plans to Playwright, type-checks the tests, and runs them under Playwright Test, clean and with each fault.
//   node bench/export.mjs [APP…] [--spec REGEX] [--change REGEX] [--level prose]   the corpus beside the checkout
//   node bench/export.mjs --demo [--change REGEX]                                  the demo shop and its defects
//   node bench/export.mjs --quick                                                  a part of that
// `--bin` names the build. `--reuse` runs the tests of the last export.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import { join, parse, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { RELEASE, SCENARIOS, serveDemo } from './demo.mjs';
import { exportSpecs, runTests, typeErrors } from './export/tools.mjs';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    bin: { type: 'string', default: RELEASE },
    demo: { type: 'boolean', default: false },
    quick: { type: 'boolean', default: false },
    reuse: { type: 'boolean', default: false },
    level: { type: 'string', default: 'steps' },
    spec: { type: 'string', default: '' },
    change: { type: 'string', default: '' },
  },
});
const bin = resolve(flags.bin);
/** @param {string} path */
const beside = path => join(import.meta.dirname, path);
// The tests must lie where they can import Playwright.
const WORK = beside('../target/export');
const QUICK = { specs: ['basket.md', 'changes.feature', 'sign-in.txt'], scenarios: 4, bug: 'wrong-total' };

/** @param {string} name @param {number} count @param {number} total @param {number} least the share that it must reach */
function figure(name, count, total, least) {
  const holds = count >= least * total;
  console.log(`${holds ? 'ok  ' : 'MISS'} ${name}: ${count} of ${total}`);
  if (!holds) process.exitCode = 1;
}

/** @param {string[]} folders */
function checkTypes(folders) {
  const errors = typeErrors(folders);
  console.log(errors.length ? `MISS type check:\n${errors.join('\n')}` : 'ok   type check');
  if (errors.length) process.exitCode = 1;
}

async function demo() {
  const [specs, folder] = [join(WORK, 'demo-specs'), join(WORK, 'demo')];
  for (const old of [specs, folder]) rmSync(old, { recursive: true, force: true });
  execFileSync(bin, ['demo', '--export', specs]);
  process.env.SAYSO_BROWSER = execFileSync(bin, ['install-browser'], { encoding: 'utf8' }).trim();
  const sound = await serveDemo(bin);
  const chosen = flags.quick ? QUICK.specs.map(name => join(specs, name)) : [specs];
  const { scenarios, secrets } = exportSpecs(bin, chosen, sound.url, folder);
  const total = flags.quick ? QUICK.scenarios : SCENARIOS;
  figure('exported whole', scenarios.filter(scenario => scenario.exported).length, total, 1);
  checkTypes([folder]);
  const tests = runTests(folder, sound.url, secrets);
  sound.stop();
  for (const { title, line, message } of tests.filter(test => !test.passed)) console.error(title, line, message);
  figure('passed on the sound shop', tests.filter(test => test.passed).length, total, 1);

  const listed = execFileSync(bin, ['demo', '--list'], { encoding: 'utf8' }).matchAll(/^(\S+) .*\((\S+):(\d+)\)$/gm);
  const all = [...listed].map(([, id, spec, line]) => ({ id, spec, line: Number(line) }));
  const bugs = all.filter(({ id }) => (flags.quick ? id === QUICK.bug : id.match(flags.change)));
  let caught = 0;
  for (const { id, spec, line } of bugs) {
    const shop = await serveDemo(bin, [id]);
    const lines = runTests(folder, shop.url, { ...secrets, EXPECT_MS: '1000' }, [`${parse(spec).name}.spec.ts`]).map(test => test.line);
    shop.stop();
    if (lines.includes(line)) caught++;
    else console.error(`${id} should fail ${spec}:${line}, and the tests failed at`, lines);
  }
  figure('defects caught at their line', caught, Math.max(bugs.length, 1), 1);
}

/** @param {string} app */
const folderOf = app => join(WORK, flags.level, app);

/** @typedef {{ app: string, spec: string, kind: string, expected: string, verdict: string, line?: number, expectedLine?: number }} Row */

/** @param {string} app @param {string} change @param {string[]} mode @returns {Row[]} */
function score(app, change, mode) {
  const out = join(WORK, `${flags.level}-${app}.json`);
  const narrowed = ['--level', flags.level, '--spec', flags.spec, '--change', change, '--plans', beside('plans'), '--out', out];
  const command = [beside('../../shared/corpus/corpus.mjs'), 'score', app, '--bin', beside('export/stand-in.mjs'), ...narrowed];
  execFileSync(process.execPath, [...command, '--', ...mode, folderOf(app)], { stdio: ['ignore', 'ignore', 'inherit'] });
  return JSON.parse(readFileSync(out, 'utf8'));
}

function corpus() {
  const apps = positionals.length ? positionals : readdirSync(beside('plans'));
  const rows = apps.flatMap(app => {
    if (!flags.reuse) {
      if (!flags.spec) rmSync(folderOf(app), { recursive: true, force: true });
      mkdirSync(folderOf(app), { recursive: true });
      score(app, '^clean$', ['export', bin]);
    }
    return score(app, flags.change, ['test']);
  });
  checkTypes(apps.map(app => folderOf(app)));
  const clean = rows.filter(row => row.kind === 'clean');
  const passing = new Set(clean.filter(row => row.verdict === 'pass').map(row => `${row.app}/${row.spec}`));
  const [harmless, faults] = [rows.filter(row => row.kind === 'harmless'), rows.filter(row => row.expected === 'fail')];
  // A test that fails anyway catches nothing.
  const caught = faults.filter(row => row.verdict === 'fail' && passing.has(`${row.app}/${row.spec}`));
  figure('exported and passed on the clean app', passing.size, clean.length, 0.8);
  figure('faults caught', caught.length, faults.length, 0.95);
  figure('of those, at the labelled line', caught.filter(row => row.line === row.expectedLine).length, caught.length, 0);
  figure('harmless changes passed', harmless.filter(row => row.verdict === 'pass').length, harmless.length, 0);
}

await (flags.demo || flags.quick ? demo() : corpus());
