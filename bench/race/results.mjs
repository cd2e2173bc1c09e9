// What a measure gives, how its rounds are taken, and how it is printed.

/**
 * @typedef {{ side: string, quantity: string, unit: string, samples: number[] }} Series one sample for each round
 * @typedef {{ label: string, value: number, least?: number, most?: number }} Ratio with its target, if it has one
 * @typedef {{ title: string, series: Series[], ratios: Ratio[] }} Table
 * @typedef {{ about: string, tables: Table[] }} Results
 * @typedef {{ rounds: number, workers?: number, quick: boolean }} Options
 * @typedef {(track: import('./track.mjs').Track, options: Options) => AsyncGenerator<Table>} Measure
 */

/**
 * Runs every entrant once in each round, and lets a different one start each time.
 * @template E, R
 * @param {number} rounds
 * @param {readonly E[]} entrants
 * @param {(entrant: E) => Promise<R>} run
 * @returns {Promise<R[][]>} by entrant, then by round
 */
export async function interleave(rounds, entrants, run) {
  const results = entrants.map(() => /** @type {R[]} */ ([]));
  for (let round = 0; round < rounds; round++) {
    for (let turn = 0; turn < entrants.length; turn++) {
      const at = (round + turn) % entrants.length;
      results[at].push(await run(entrants[at]));
    }
  }
  return results;
}

/** @param {number[]} samples */
export function median(samples) {
  const sorted = samples.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** The ratio of two medians. @param {Series} above @param {Series} below */
export const over = (above, below) => median(above.samples) / median(below.samples);

/** Three significant digits, or the whole number. @param {number} value */
export const figure = value => (Math.abs(value) >= 99.95 ? value.toFixed(0) : value.toPrecision(3));

/** The series of each quantity, in order. @param {Series[]} series */
export const byQuantity = series => [...new Set(series.map(it => it.quantity))].map(quantity => series.filter(it => it.quantity === quantity));

/** @param {Ratio} ratio */
function target({ value, least, most }) {
  if (least !== undefined) return `target at least ${least}: ${value >= least ? 'met' : 'MISSED'}`;
  return most === undefined ? '' : `target at most ${most}: ${value > 0 && value <= most ? 'met' : 'MISSED'}`;
}

/** @param {string[][]} rows */
function align(rows) {
  const width = (/** @type {number} */ at) => Math.max(...rows.map(row => row[at].length));
  return rows.map(row => `  ${row.map((cell, at) => cell.padEnd(width(at))).join('  ')}`.trimEnd());
}

/** Each series as its median, least and greatest, and then the ratios. @param {Table} table */
export function format({ title, series, ratios }) {
  const spread = (/** @type {number[]} */ samples) => (samples.length > 1 ? `(${figure(Math.min(...samples))} to ${figure(Math.max(...samples))})` : '');
  const rows = byQuantity(series).flatMap(group =>
    group.map(({ side, quantity, unit, samples }, at) => [at ? '' : quantity, side, `${figure(median(samples))} ${unit}`, spread(samples)]),
  );
  return ['', title, ...align(rows), ...align(ratios.map(ratio => [ratio.label, figure(ratio.value), target(ratio)]))].join('\n');
}
