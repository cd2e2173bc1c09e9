// The measures that are taken on the demo shop.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { serveDemo } from '../demo.mjs';
import { interleave, median, over } from './results.mjs';
import { PER_COPY, runSayso, runSide, specsFolder, verify } from './sides.mjs';

/**
 * @typedef {import('./results.mjs').Series} Series
 * @typedef {import('./results.mjs').Measure} Measure
 * @typedef {import('./meter.mjs').Usage} Usage
 */

const SIDES = /** @type {const} */ (['sayso', 'Playwright', 'floor']);
const COPIES = 5;
/** Between them they click, type, choose, answer a dialog and reload. */
const QUICK = ['Sorting by price', 'Removing a line', 'An order appears in the history'];
const PLAYWRIGHT_WAIT_SECONDS = 5;
const QUANTITIES = { wall: ['wall time', 's'], cpu: ['CPU time', 's'], memory: ['peak memory', 'MB'], memoryWithWorkers: ['peak memory', 'MB'] };

/** @param {string} side @param {Usage[]} usages @param {keyof Usage} key @returns {Series} */
const seriesOf = (side, usages, key) => ({ side, quantity: QUANTITIES[key][0], unit: QUANTITIES[key][1], samples: usages.map(usage => usage[key]) });
const countWorkers = (/** @type {number} */ workers) => `${workers} worker${workers > 1 ? 's' : ''}`;

/** Serves a shop of its own for as long as the work takes. @template R @param {string} bin @param {string[]} bugs @param {(url: string) => Promise<R>} work */
async function withShop(bin, bugs, work) {
  const shop = await serveDemo(bin, bugs);
  return work(shop.url).finally(shop.stop);
}

/** @type {Measure} */
export async function* suite(track, { rounds, workers: chosen, quick }) {
  const [copies, only] = quick ? [1, QUICK] : [COPIES, undefined];
  /** @param {typeof SIDES[number]} side @param {number} copies @param {number} workers */
  const run = (side, copies, workers) => withShop(track.bin, [], url => runSide(track, side, { url, copies, workers, only }));
  // An untimed round fills the disk cache, and Playwright's cache of compiled tests.
  if (!quick) await interleave(1, SIDES, side => run(side, 1, 2));
  for (const workers of chosen ? [chosen] : quick ? [2] : [1, 2]) {
    const usages = await interleave(rounds, SIDES, side => run(side, copies, workers));
    const [wall, cpu, memory] = /** @type {const} */ (['wall', 'cpu', 'memory']).map(key => SIDES.map((side, at) => seriesOf(side, usages[at], key)));
    const withWorkers = seriesOf('Playwright with workers', usages[1], 'memoryWithWorkers');
    yield {
      title: `${only?.length ?? copies * PER_COPY} scenarios, ${countWorkers(workers)}`,
      series: [...wall, ...cpu, ...memory.toSpliced(2, 0, withWorkers)],
      ratios: [
        { label: 'wall time, Playwright / sayso', value: over(wall[1], wall[0]), least: 2 },
        { label: 'wall time, sayso / floor', value: over(wall[0], wall[2]), most: 1.4 },
        { label: 'wall time, Playwright / floor', value: over(wall[1], wall[2]) },
        { label: 'CPU time, Playwright / sayso', value: over(cpu[1], cpu[0]) },
        { label: 'memory, sayso / Playwright', value: over(memory[0], memory[1]), most: 0.2 },
        { label: 'memory, sayso / Playwright with workers', value: over(memory[0], withWorkers), most: 0.2 },
      ],
    };
  }
}

/** The defect makes only the scenario's last check fail, so both runs do the same until then. @type {Measure} */
export async function* failure(track, { rounds }) {
  const sides = /** @type {const} */ (['sayso', 'Playwright']);
  /** @param {typeof sides[number]} side @param {'pass' | 'fail'} verdict */
  const run = (side, verdict) =>
    withShop(track.bin, verdict === 'fail' ? ['wrong-total'] : [], url => runSide(track, side, { url, copies: 1, workers: 1, only: ['The basket adds up'] }, verdict));
  await interleave(1, sides, side => run(side, 'pass'));
  const seconds = await interleave(rounds, sides, async side => (await run(side, 'fail')).wall - (await run(side, 'pass')).wall);
  const series = sides.map((side, at) => ({ side, quantity: 'time to report', unit: 's', samples: seconds[at] }));
  yield {
    title: 'A failure on a settled page',
    series,
    ratios: [
      { label: 'sayso / Playwright', value: over(series[0], series[1]), most: 0.5 },
      { label: `sayso / ${PLAYWRIGHT_WAIT_SECONDS} s`, value: median(seconds[0]) / PLAYWRIGHT_WAIT_SECONDS, most: 0.5 },
    ],
  };
}

/** @type {Measure} */
export async function* scale(track, { rounds, workers = 2, quick }) {
  const sizes = quick ? [1, 2] : [COPIES, 10 * COPIES];
  const usages = await interleave(rounds, sizes, copies => withShop(track.bin, [], url => runSide(track, 'sayso', { url, copies, workers })));
  const counts = sizes.map(copies => copies * PER_COPY);
  const time = counts.map((count, at) => ({
    side: `sayso, ${count} scenarios`,
    quantity: 'time per scenario',
    unit: 'ms',
    samples: usages[at].map(({ wall }) => (1000 * wall) / count),
  }));
  const memory = time.map(({ side }, at) => seriesOf(side, usages[at], 'memory'));
  yield {
    title: `${counts[1]} and ${counts[0]} scenarios, ${countWorkers(workers)}`,
    series: [...time, ...memory],
    ratios: [
      { label: `time per scenario, ${counts[1]} / ${counts[0]}`, value: over(time[1], time[0]), most: 1.1 },
      { label: `memory, ${counts[1]} / ${counts[0]}`, value: over(memory[1], memory[0]), most: 1.5 },
    ],
  };
}

/** Shows that the other sides check what sayso checks: each of the demo's defects must fail the same scenario. @type {Measure} */
export async function* defects(track) {
  const listed = execFileSync(track.bin, ['demo', '--list'], { encoding: 'utf8' }).trim().split('\n');
  for (const line of listed) {
    const [, bug, place] = line.match(/^(\S+).*\((\S+)\)$/) ?? [];
    await withShop(track.bin, [bug], async url => {
      const { outcomes } = await runSayso(track, [join(specsFolder(track, 1), '001', place), '--url', url]);
      verify('sayso', outcomes, 1, 'fail');
      for (const side of SIDES.slice(1)) await runSide(track, side, { url, copies: 1, workers: 1, only: [outcomes[0].name] }, 'fail');
      console.error(`${bug}: every side fails "${outcomes[0].name}"`);
    });
  }
  yield { title: `Every side catches all ${listed.length} of the demo's defects`, series: [], ratios: [] };
}
