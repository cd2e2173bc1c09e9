#!/usr/bin/env node
// Measures how well `sayso audit --no-browser` tells weakened plans from sound ones, and fails if a figure misses its bar.
// The sound plans are those of the corpus's step specs in `plans/`. `weakenings.txt` has the edits, and their format.
// Usage: node bench/weak.mjs [WEAKENINGS] [--bin target/release/sayso] [--corpus ../shared/corpus]
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const LEAST_FLAGGED = 18 / 20;
const MOST_ALARMS = 2 / 50;

/** @typedef {{ sort: string, spec: string, place: string, entry: string, removed: string[], added: string[] }} Weakening */
/** @typedef {{ sentence: string, line: number, kind: string, message: string }} Finding */

/** @param {string} path */
const beside = path => fileURLToPath(new URL(path, import.meta.url));
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { bin: { type: 'string', default: beside('../target/release/sayso') }, corpus: { type: 'string', default: beside('../../shared/corpus') } },
});

/** @param {string} file */
function readWeakenings(file) {
  /** @type {Weakening[]} */
  const all = [];
  for (const [at, line] of readFileSync(file, 'utf8').split(/\r?\n/).entries()) {
    const [, mark, text] = /^(\S+) +(.*\S)/.exec(line) ?? [];
    const [last, place] = [all.at(-1), `${file}:${at + 1}`];
    if (!line.trim() || line.startsWith('#')) continue;
    if (['scope', 'equality', 'clause'].includes(mark)) all.push({ sort: mark, spec: text, place, entry: '', removed: [], added: [] });
    else if (last && mark === '>') last.entry = text;
    else if (last && (mark === '-' || mark === '+')) (mark === '-' ? last.removed : last.added).push(text);
    else throw new Error(`${place}: this line is not part of a weakening`);
  }
  return all;
}

/** @param {string} spec */
const planOf = spec => readFileSync(beside(`plans/${spec}.plan`), 'utf8');

/** The weakened plan, and the sentence of the entry that was changed. @param {Weakening} weakening */
function weaken({ spec, place, entry, removed, added }) {
  const entries = planOf(spec).split(/^(?=> )/m);
  const fitting = entries.filter(text => text.startsWith(`> ${entry}`));
  if (fitting.length !== 1) throw new Error(`${place}: ${fitting.length} entries start with these words, and one must`);
  const lines = fitting[0].split('\n');
  const places = removed.map(step => lines.findIndex(line => line.trim() === step));
  if (!places.length || places.includes(-1)) throw new Error(`${place}: each \`-\` line must be a line of the entry, and there must be one`);
  const changed = lines.flatMap((line, at) => (at === places[0] ? added.map(step => `  ${step}`) : places.includes(at) ? [] : [line]));
  return { plan: entries.map(text => (text === fitting[0] ? changed.join('\n') : text)).join(''), sentence: lines[0].slice(2) };
}

/** The findings for each spec with its plan, in order. @param {{ spec: string, plan: string }[]} cases @returns {Finding[][]} */
function audit(cases) {
  const folder = mkdtempSync(join(tmpdir(), 'sayso-weak-'));
  try {
    const files = cases.map(({ spec, plan }, at) => {
      const file = `${at}/${spec}`;
      mkdirSync(dirname(join(folder, file)), { recursive: true });
      copyFileSync(join(values.corpus, 'apps', spec), join(folder, file));
      writeFileSync(join(folder, `${file}.plan`), plan);
      return file;
    });
    const { stdout, stderr, status, error } = spawnSync(resolve(values.bin), ['audit', ...files, '--no-browser', '--json'], { cwd: folder, encoding: 'utf8', maxBuffer: Infinity });
    if (error || status === 2) throw error ?? new Error(stderr);
    /** @type {{ scenarios: { file: string, sentences: { text: string, weaknesses: Finding[] }[] }[] }} */
    const { scenarios } = JSON.parse(stdout);
    return files.map(file => {
      const sentences = scenarios.filter(scenario => scenario.file === file).flatMap(scenario => scenario.sentences);
      if (!sentences.length) throw new Error(`the audit left out ${file}`);
      return sentences.flatMap(({ text, weaknesses }) => weaknesses.map(weakness => ({ ...weakness, sentence: text.replace(/\s+/g, ' ') })));
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const specs = readdirSync(beside('plans')).flatMap(app => readdirSync(beside(`plans/${app}/steps`)).map(plan => `${app}/steps/${plan.replace(/\.plan$/, '')}`));
const sound = audit(specs.map(spec => ({ spec, plan: planOf(spec) })));
for (const [at, findings] of sound.entries()) {
  for (const { line, message } of findings) console.log(`alarm   ${specs[at]}:${line}: ${message}`);
}

const weakenings = readWeakenings(positionals[0] ?? beside('weakenings.txt')).map(weakening => ({ ...weakening, ...weaken(weakening) }));
const outcomes = audit(weakenings).map((findings, at) => {
  const { sort, spec, sentence } = weakenings[at];
  // It counts only if it is at the changed sentence, and the sound plan does not have it too.
  const isOld = (/** @type {Finding} */ one) => sound[specs.indexOf(spec)].some(old => old.line === one.line && old.message === one.message);
  const found = findings.find(finding => finding.sentence === sentence && !isOld(finding));
  const outcome = !found ? 'MISSED' : found.message.startsWith('the sentence is open') ? 'refused' : 'flagged';
  console.log(`${outcome.padEnd(7)} ${sort} ${spec}: ${found?.message ?? sentence}`);
  return outcome;
});

const [flagged, refused] = [outcomes.filter(outcome => outcome !== 'MISSED').length, outcomes.filter(outcome => outcome === 'refused').length];
const alarms = sound.filter(findings => findings.length).length;
const holds = [flagged > 0 && flagged >= LEAST_FLAGGED * outcomes.length, alarms <= MOST_ALARMS * specs.length];
console.log(`${holds[0] ? 'ok  ' : 'MISS'} weakened plans flagged: ${flagged} of ${outcomes.length}, ${refused} of them refused by validation`);
console.log(`${holds[1] ? 'ok  ' : 'MISS'} sound plans flagged: ${alarms} of ${specs.length}`);
if (holds.includes(false)) process.exitCode = 1;
