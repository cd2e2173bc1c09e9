#!/usr/bin/env node
// Audits the plans in this folder on the corpus beside the checkout. Then it takes one check, with its sentence, out of
// each of 20 plans, and audits those again. `docs/figures.md` has the method.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { RELEASE } from './demo.mjs';

const CUTS = 20;
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    bin: { type: 'string', default: RELEASE },
    seed: { type: 'string', default: '1' },
    spec: { type: 'string', default: '' },
    'only-cut': { type: 'boolean' },
    out: { type: 'string' },
  },
});
const beside = (/** @type {string} */ path) => fileURLToPath(new URL(path, import.meta.url));
const corpus = beside('../../shared/corpus');
const { BROWSER, loadApp } = await import(join(corpus, 'lib/app.mjs'));
const { freshProject } = await import(join(corpus, 'lib/score.mjs'));

/**
 * @typedef {{name: string, file: string, id: string}} Spec
 * @typedef {{dir: string, file: string, remove: () => void}} Project
 * @typedef {{text: string, plan_line: number, steps: {step: string}[]}} Sentence
 * @typedef {{injected: number, caught: number, undecided: number, survived: number, score: number | null}} Audit
 */

/** @param {Project} project @param {string[]} args @returns {Promise<any>} */
function sayso(project, args) {
  const options = { cwd: project.dir, env: { ...process.env, SAYSO_BROWSER: BROWSER }, maxBuffer: 1 << 26 };
  return new Promise(done => execFile(resolve(flags.bin), [...args, project.file, '--json'], options, (_, printed) => done(JSON.parse(printed))));
}

/** @template T @param {T[]} items @param {(item: T) => string} name in an order that only the seed decides */
function shuffled(items, name) {
  const hash = (/** @type {T} */ item) => createHash('sha256').update(`${flags.seed} ${name(item)}`).digest('hex');
  return items.toSorted((one, other) => hash(one).localeCompare(hash(other)));
}

/** The spec without a sentence, and without its line if only a number or a keyword is left of that. @param {string} source @param {string} text */
function without(source, text) {
  const lines = source.split('\n');
  const at = lines.findIndex(line => line.includes(text));
  if (at < 0 || lines.findLastIndex(line => line.includes(text)) !== at) return undefined;
  const rest = lines[at].replace(text, '');
  return lines.toSpliced(at, 1, ...(/^[\W\d]*(Then|And|But|Expected)?\W*$/.test(rest) ? [] : [rest])).join('\n');
}

/** A copy of the spec that lacks one sentence which only checks, if the rest still reads as it did. @param {Spec} spec */
async function cut(spec) {
  /** @type {Project} */
  const project = freshProject(spec, beside('plans'));
  const files = [project.file, `${project.file}.plan`].map(file => join(project.dir, file));
  const [source, plan] = files.map(file => readFileSync(file, 'utf8'));
  /** @returns {Promise<Sentence[]>} */
  const read = async () => (await sayso(project, ['check'])).scenarios.flatMap((/** @type {any} */ one) => one.can_run ? one.sentences : []);
  const steps = (/** @type {Sentence[]} */ sentences) => JSON.stringify(sentences.map(one => one.steps.map(({ step }) => step)));
  const all = await read();
  for (const sentence of shuffled(all.filter(one => one.steps.every(({ step }) => step.startsWith('expect '))), one => one.text)) {
    const lines = plan.split('\n');
    const end = lines.findIndex((line, at) => at >= sentence.plan_line && !line.startsWith(' '));
    writeFileSync(files[0], without(source, sentence.text) ?? source);
    writeFileSync(files[1], lines.toSpliced(sentence.plan_line - 1, end - sentence.plan_line + 1).join('\n'));
    if (steps(await read()) === steps(all.filter(one => one !== sentence))) return { project, text: sentence.text };
  }
  project.remove();
  return undefined;
}

const apps = await Promise.all(readdirSync(join(corpus, 'apps')).sort().map(name => loadApp(join(corpus, 'apps', name))));
/** @type {Map<string, {project: Project, text: string}>} */
const cuts = new Map();
for (const spec of shuffled(/** @type {Spec[]} */ (apps.flatMap(app => app.specs('steps'))), spec => spec.id)) {
  const made = cuts.size < CUTS && await cut(spec);
  if (made) cuts.set(spec.id, made);
}

/** @type {{spec: string, whole: Audit, removed?: string, cut?: Audit}[]} */
const rows = [];
/** @param {any} app @param {(change: object) => Promise<void>} prepare */
async function auditApp(app, prepare) {
  const resets = createServer((_, answer) => prepare({}).then(() => answer.end(), () => answer.writeHead(500).end())).listen(0, '127.0.0.1');
  await once(resets, 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (resets.address());
  /** @param {Project} project @returns {Promise<Audit>} */
  const audit = project => {
    writeFileSync(join(project.dir, 'sayso.toml'), `url = "${app.url}"\nhooks.reset.http = "POST http://127.0.0.1:${port}/"\n`);
    return sayso(project, ['audit', '--seed', flags.seed]).finally(project.remove);
  };
  const isWanted = (/** @type {Spec} */ spec) => new RegExp(flags.spec).test(spec.name) && (!flags['only-cut'] || cuts.has(spec.id));
  for (const spec of /** @type {Spec[]} */ (app.specs('steps')).filter(isWanted)) {
    const [whole, made] = [await audit(freshProject(spec, beside('plans'))), cuts.get(spec.id)];
    const row = { spec: spec.id, whole, removed: made?.text, cut: made && await audit(made.project) };
    rows.push(row);
    console.error(spec.id, ...[row.whole, row.cut].flatMap(one => one ? `${one.caught}/${one.injected}` : []));
    if (flags.out) writeFileSync(flags.out, JSON.stringify(rows));
  }
  resets.close();
}

const chosen = apps.filter(app => !positionals.length || positionals.includes(app.name));
await Promise.all(chosen.map(app => app.running((/** @type {any} */ prepare) => auditApp(app, prepare))));
for (const { project } of cuts.values()) project.remove();

const sum = (/** @type {Exclude<keyof Audit, 'score'>} */ key) => rows.reduce((total, row) => total + row.whole[key], 0);
const compared = rows.filter(row => row.cut);
console.log(JSON.stringify({
  scenarios: rows.length,
  injected: sum('injected'),
  per_scenario: sum('injected') / rows.length,
  caught: sum('caught'),
  undecided: sum('undecided'),
  survived: sum('survived'),
  score_falls: [compared.filter(({ whole, cut }) => (cut?.score ?? Infinity) < (whole.score ?? 0)).length, compared.length],
}));
process.exit();
