#!/usr/bin/env node
// Compares the figures of `sayso audit score` and `sayso audit judge` with scikit-learn's, on seeded random labels.
// Usage: node bench/statistics.mjs [--bin target/debug/sayso] [--python python3], with scikit-learn in that Python
import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { parseArgs, promisify } from 'node:util';

const [SCORES, JUDGES, TOLERANCE] = [200, 40, 1e-9];
const { values } = parseArgs({ options: { bin: { type: 'string' }, python: { type: 'string' } } });
const bin = resolve(values.bin ?? fileURLToPath(new URL('../target/debug/sayso', import.meta.url)));
const folder = mkdtempSync(join(tmpdir(), 'sayso-statistics-'));

// The classes are 0 (true, or a failure), 1 (false, or a pass) and 2 (undecided).
const REFERENCE = `
import json, sys, numpy as np
from scipy.stats import binomtest
from sklearn import metrics as m
def figures(pairs):
    if not pairs: return {}
    y, p = np.array(pairs).T
    of = lambda score, label: score(y, p, labels=[label], average=None, zero_division=np.nan)[0]
    kappa, chance = m.cohen_kappa_score(y, p), np.mean(y[:, None] == p)
    ends = binomtest(int(sum(y == p)), len(y)).proportion_ci(method='wilson')
    low, high = np.clip((np.array(ends) - chance) / (1 - chance), -1, 1) if chance < 1 else (np.nan, np.nan)
    found = dict(precision=of(m.precision_score, 0), recall=of(m.recall_score, 0), f1=of(m.f1_score, 0), specificity=of(m.recall_score, 1),
                 agreement=m.accuracy_score(y, p), kappa=kappa, kappa_low=low, kappa_high=high)
    return {name: float(value) for name, value in found.items() if not np.isnan(value)}
json.dump([figures(pairs) for pairs in json.load(sys.stdin)], sys.stdout)`;
const FIGURES = ['precision', 'recall', 'f1', 'specificity', 'agreement', 'kappa', 'kappa_low', 'kappa_high'];

let seed = 7;
const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
/** @template T @param {T[]} items */
const pick = items => items[Math.floor(random() * items.length)];

/** Labels, which may be few or all alike. @param {number[]} sizes @param {number} unclear */
function labels(sizes, unclear) {
  const positive = pick([0, 0.05, 0.3, 0.5, 0.5, 0.8, 1]);
  return Array.from({ length: pick(sizes) }, () => (random() < unclear ? 2 : Number(random() >= positive)));
}

/** Answers to them, which may be all right, all wrong, all alike or all undecided. @param {number[]} truth */
function answers(truth) {
  const [right, undecided, always] = [pick([0, 0.5, 0.8, 0.95, 1]), pick([0, 0, 0, 0.1, 0.1, 0.5, 1]), pick([0, 1, -1, -1, -1, -1, -1, -1])];
  return truth.map(label => (random() < undecided ? 2 : always >= 0 ? always : random() < right ? label : Number(label === 0)));
}

/** @type {{ name: string, pairs: number[][], figures: Record<string, number | null> }[]} */
const tables = [];
/** @param {string} name @param {number[]} truth @param {number[]} given @param {Record<string, number | null>} figures */
const add = (name, truth, given, figures, leftOut = -1) =>
  tables.push({ name, pairs: truth.map((label, at) => [label, given[at]]).filter(([, answer]) => answer !== leftOut), figures });

/** @param {string[]} words */
async function sayso(...words) {
  return JSON.parse((await promisify(execFile)(bin, ['audit', ...words, '--json'], { cwd: folder, maxBuffer: 1 << 26 })).stdout);
}

/** @param {number} round */
async function score(round) {
  const truth = labels([1, 2, 5, 20, 60, 300], 0);
  const [given, verdicts] = [answers(truth), ['fail', 'pass', 'inconclusive']];
  const scenarios = given.map((answer, at) => ({ file: 'a.md', name: `Case ${at}`, line: at + 1, verdict: verdicts[answer], sentences: [], duration_ms: 1 }));
  writeFileSync(join(folder, 'run.json'), JSON.stringify({ version: 1, verdict: 'fail', duration_ms: 1, scenarios }));
  writeFileSync(join(folder, 'known.csv'), ['scenario,outcome', ...truth.map((label, at) => `Case ${at},${verdicts[label]}`)].join('\n'));
  const { all, decided } = await sayso('score', 'run.json', '--labels', 'known.csv');
  add(`score ${round}, all`, truth, given, all);
  add(`score ${round}, decided`, truth, given, decided, 2);
}

/** @param {number} round */
async function judge(round) {
  const truth = labels([1, 3, 12, 40], pick([0, 0.15]));
  const [first, other, words] = [answers(truth), answers(truth), ['true', 'false', 'unclear']];
  const second = pick([first, first, answers(truth)]);
  const server = createServer(async (request, response) => {
    const asked = JSON.parse(await text(request)).messages.at(-1).content;
    const at = Number(/loan (\d+)/.exec(asked)?.[1]);
    const answer = ['supported', 'contradicted', 'unclear'][(asked.startsWith('Claim') ? first : second)[at]];
    response.end(JSON.stringify({ choices: [{ message: { content: JSON.stringify({ answer, quotation: 'Dune' }) }, finish_reason: 'stop' }] }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  // Two of the three agree, so that theirs is the label.
  const rows = truth.map((label, at) => `loan ${at},Dune,${words[label]},${words[other[at]]},${words[label]}`);
  writeFileSync(join(folder, 'cases.csv'), ['claim,evidence,label Ida,label Bo,label Cy', ...rows].join('\n'));
  const report = await sayso('judge', 'cases.csv', '--model', 'scripted', '--model-url', `http://127.0.0.1:${port}/v1`).finally(() => server.close());
  const rulings = first.map((answer, at) => (answer === second[at] ? answer : 2));
  add(`judge ${round}, rulings`, truth, rulings, report.rulings.all);
  add(`judge ${round}, decided`, truth, rulings, report.rulings.decided, 2);
  add(`judge ${round}, claim first`, truth, first, report.answers.claim_first);
  add(`judge ${round}, evidence first`, truth, second, report.answers.evidence_first);
  add(`judge ${round}, Ida and Bo`, truth, other, report.people.pairs[0]);
  add(`judge ${round}, Bo and the judge`, other, rulings, report.people.with_judge[1]);
}

try {
  for (let round = 0; round < SCORES; round++) await score(round);
  for (let round = 0; round < JUDGES; round++) await judge(round);
} finally {
  rmSync(folder, { recursive: true });
}

const input = JSON.stringify(tables.map(table => table.pairs));
/** @type {Record<string, number | undefined>[]} */
const expected = JSON.parse(execFileSync(values.python ?? 'python3', ['-W', 'ignore', '-c', REFERENCE], { input, encoding: 'utf8' }));
const compared = tables.flatMap(({ name, figures }, at) =>
  FIGURES.filter(figure => name.startsWith('score') || figure in figures).map(figure => ({ name, figure, ours: figures[figure], theirs: expected[at][figure] ?? null })),
);
const differing = compared.filter(({ ours, theirs }) => (ours === null || theirs === null ? ours !== theirs : !(Math.abs(ours - theirs) < TOLERANCE)));
differing.forEach(({ name, figure, ours, theirs }) => console.log(`${name}: ${figure} is ${ours}, and should be ${theirs}`));
console.log(`${compared.length} figures of ${tables.length} tables, ${compared.filter(one => one.theirs === null).length} of them undefined; ${differing.length} differ`);
process.exitCode = differing.length ? 1 : 0;
