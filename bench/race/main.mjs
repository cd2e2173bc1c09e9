#!/usr/bin/env node
// Races sayso against Playwright Test and bare protocol calls, on one browser. docs/speed.md gives the method.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { RELEASE } from '../demo.mjs';
import { chart } from './chart.mjs';
import { defects, failure, scale, suite } from './demo-measures.mjs';
import { format } from './results.mjs';
import { size } from './size.mjs';
import { prepareTrack } from './track.mjs';

const USAGE = `usage: node bench/race/main.mjs [MEASURE]... [OPTIONS]

  MEASURE       suite, failure, size, scale or defects [default: all but defects]
  --bin PATH    the sayso to run [default: target/release/sayso]
  --rounds N    how often each side runs [default: 5]
  --workers N   for suite [default: 1, then 2] and scale [default: 2]
  --quick       one small round, to show that every side works [default measures: suite and size]
  --json FILE   save every sample
  --from FILE   run nothing, and read what --json saved
  --chart FILE  draw the results as SVG`;

/** @type {Record<string, import('./results.mjs').Measure>} */
const MEASURES = { suite, failure, size, scale, defects };

/** @param {string} flag @param {string | undefined} text */
function count(flag, text) {
  if (text !== undefined && !/^[1-9]\d*$/.test(text)) throw new Error(`--${flag} takes a whole number above 0, not "${text}"`);
  return text === undefined ? undefined : Number(text);
}

/** @param {import('./track.mjs').Track} track @param {number} rounds */
function describe({ bin, executable }, rounds) {
  const versions = [bin, executable].map(program => execFileSync(program, ['--version'], { encoding: 'utf8', stdio: 'pipe' }).trim());
  const playwright = createRequire(import.meta.url)('@playwright/test/package.json').version;
  return [...versions, `Playwright ${playwright}`, `Node.js ${process.versions.node}`, `cores: ${availableParallelism()}`, `rounds: ${rounds}`].join(', ');
}

async function main() {
  const [string, boolean] = /** @type {const} */ ([{ type: 'string' }, { type: 'boolean' }]);
  const { values: flags, positionals } = parseArgs({
    allowPositionals: true,
    options: { bin: string, rounds: string, workers: string, json: string, from: string, chart: string, quick: boolean, help: boolean },
  });
  if (flags.help) return console.log(USAGE);
  const quick = flags.quick ?? false;
  const options = { rounds: count('rounds', flags.rounds) ?? (quick ? 1 : 5), workers: count('workers', flags.workers), quick };
  const names = positionals.length ? positionals : quick ? ['suite', 'size'] : ['suite', 'failure', 'size', 'scale'];
  const unknown = names.find(name => !Object.hasOwn(MEASURES, name));
  if (unknown) throw new Error(`there is no measure "${unknown}"\n${USAGE}`);

  /** @type {import('./results.mjs').Results} */
  let results;
  if (flags.from) {
    results = JSON.parse(readFileSync(flags.from, 'utf8'));
    if (!Array.isArray(results?.tables)) throw new Error(`${flags.from} was not saved by --json`);
    console.log([results.about, ...results.tables.map(format)].join('\n'));
  } else {
    if (process.platform !== 'linux') throw new Error('the race needs Linux, for its /proc');
    const track = prepareTrack(resolve(flags.bin ?? RELEASE));
    results = { about: describe(track, options.rounds), tables: [] };
    console.log(results.about);
    for (const name of names) {
      for await (const table of MEASURES[name](track, options)) {
        results.tables.push(table);
        // A quick round is too small to hold against the targets.
        console.log(format(quick ? { ...table, ratios: [] } : table));
        if (flags.json) writeFileSync(flags.json, `${JSON.stringify(results, null, 2)}\n`);
      }
    }
  }
  if (flags.chart) writeFileSync(flags.chart, chart(results));
}

// Exiting runs the handlers that stop the servers and remove the scratch folder.
process.on('SIGINT', () => process.exit(130)).on('SIGTERM', () => process.exit(143));
await main().catch(error => {
  console.error(`error: ${error.message}`);
  process.exit(1);
});
