// Runs the demo's scenarios on each side of the race, and refuses a run whose verdicts are wrong.
import { copyFileSync, existsSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { SCENARIOS, copySpecs } from '../demo.mjs';
import { meter } from './meter.mjs';
import { browserFlags } from './track.mjs';

/**
 * @typedef {import('./track.mjs').Track} Track
 * @typedef {keyof typeof SIDES} Side
 * @typedef {{ url: string, copies: number, workers: number, only?: string[] }} Job `only` names the scenarios to run, if not all
 * @typedef {{ name: string, verdict: string, cause?: string }} Outcome
 */

/** The scenarios in one copy of the suite: the demo's, and `product.md` to make a round number. */
export const PER_COPY = SCENARIOS + 1;
const PLAYWRIGHT = createRequire(import.meta.url).resolve('@playwright/test/cli');

/** Both runners take this flag. @param {string[]} [names] */
const grep = names => (names ? ['--grep', names.join('|')] : []);

/** Runs a program that prints JSON. @param {Track} track @param {string[]} command @param {Record<string, string>} [env] */
async function runJson(track, [program, ...args], env) {
  const { status, stdout, stderr, ...usage } = await meter(program, args, { cwd: track.folder, env: { ...track.env, ...env } });
  try {
    return { usage, printed: JSON.parse(stdout) };
  } catch (cause) {
    throw new Error(`${program} ${args[0]} ended with ${status} and no result:\n${stdout}${stderr}`, { cause });
  }
}

/** @param {Track} track @param {string[]} args */
export async function runSayso(track, args) {
  const { usage, printed } = await runJson(track, [track.bin, 'run', '--json', '--frozen', ...args]);
  if (printed.error) throw new Error(`sayso: ${printed.error.message}`);
  /** @type {{ name: string, verdict: string, cause?: { message: string } }[]} */
  const scenarios = printed.scenarios;
  return { usage, outcomes: scenarios.map(({ name, verdict, cause }) => ({ name, verdict, cause: cause?.message })) };
}

/** The folder that holds so many copies of the suite. @param {Track} track @param {number} copies */
export function specsFolder(track, copies) {
  const folder = join(track.folder, `specs-${copies}`);
  if (existsSync(folder)) return folder;
  copySpecs(track.bin, folder, copies);
  for (const copy of readdirSync(folder)) copyFileSync(join(import.meta.dirname, 'product.md'), join(folder, copy, 'product.md'));
  return folder;
}

/** @param {import('@playwright/test/reporter').JSONReportSuite} suite @returns {Outcome[]} */
function playwrightOutcomes({ specs, suites = [] }) {
  const own = specs.flatMap(({ title, tests }) =>
    tests.flatMap(test => test.results).map(({ status, error }) => {
      const verdict = { passed: 'pass', failed: 'fail', timedOut: 'fail', skipped: 'skipped', interrupted: 'interrupted' }[status ?? 'skipped'];
      return { name: title, verdict, cause: error?.message };
    }),
  );
  return [...own, ...suites.flatMap(playwrightOutcomes)];
}

/** @satisfies {Record<string, (track: Track, job: Job) => Promise<{ usage: import('./meter.mjs').Usage, outcomes: Outcome[] }>>} */
const SIDES = {
  sayso: (track, { url, copies, workers, only }) =>
    runSayso(track, [specsFolder(track, copies), '--url', url, `--workers=${workers}`, ...grep(only)]),

  async Playwright(track, { url, copies, workers, only }) {
    const args = ['test', '--config', join(import.meta.dirname, 'playwright'), '--output', join(track.folder, 'playwright'), `--workers=${workers}`];
    const command = [process.execPath, PLAYWRIGHT, ...args, ...grep(only)];
    const { usage, printed } = await runJson(track, command, { RACE_URL: url, RACE_COPIES: String(copies) });
    if (printed.errors.length) throw new Error(`Playwright: ${printed.errors[0].message}`);
    return { usage, outcomes: printed.suites.flatMap(playwrightOutcomes) };
  },

  async floor(track, job) {
    const argument = JSON.stringify({ ...job, executable: track.executable, flags: browserFlags(track, job.url) });
    const { usage, printed } = await runJson(track, [process.execPath, join(import.meta.dirname, 'floor/run.mjs'), argument]);
    return { usage, outcomes: printed };
  },
};

/** @param {string} side @param {Outcome[]} outcomes @param {number} count @param {string} verdict */
export function verify(side, outcomes, count, verdict) {
  if (outcomes.length !== count) throw new Error(`${side} ran ${outcomes.length} scenarios, not ${count}`);
  const wrong = outcomes.find(outcome => outcome.verdict !== verdict);
  if (wrong) throw new Error(`${side} gave "${wrong.name}" the verdict ${wrong.verdict}, not ${verdict}\n${wrong.cause ?? ''}`);
}

/** @param {Track} track @param {Side} side @param {Job} job @param {'pass' | 'fail'} [verdict] what every scenario must get */
export async function runSide(track, side, job, verdict = 'pass') {
  const { usage, outcomes } = await SIDES[side](track, job);
  verify(side, outcomes, job.copies * (job.only?.length ?? PER_COPY), verdict);
  return usage;
}
