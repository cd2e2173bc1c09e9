#!/usr/bin/env node
// Stands in for `sayso run SPEC --url URL --json` before the corpus's scorer. Given `export BIN FOLDER` it exports the
// spec, and given `test FOLDER` it runs the exported test.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { exportSpecs, runTests } from './tools.mjs';

const [, spec, , url, , mode, ...rest] = process.argv.slice(2);
const { name } = parse(spec);
const folder = rest[rest.length - 1];
/** It exists only for a spec that was exported whole. */
const secretsFile = join(folder, `${name}.json`);

/** @param {number} status @param {{ line?: number, message: string }} [cause] */
function finish(status, cause) {
  console.log(JSON.stringify({ scenarios: [{ verdict: status ? 'fail' : 'pass', cause }] }));
  process.exitCode = status;
}

try {
  if (mode === 'export') {
    const { scenarios, secrets } = exportSpecs(rest[0], [spec], url, folder);
    const findings = scenarios.flatMap(scenario => scenario.weaknesses);
    if (!findings.length) writeFileSync(secretsFile, JSON.stringify(secrets));
    finish(findings.length ? 3 : 0, { message: findings.map(({ line, message }) => `${line}: ${message}`).join('; ') });
  } else if (existsSync(secretsFile)) {
    const failure = runTests(folder, url, JSON.parse(readFileSync(secretsFile, 'utf8')), [`${name}.spec.ts`]).find(test => !test.passed);
    finish(failure ? 1 : 0, failure);
  } else {
    finish(3, { message: 'it was not exported' });
  }
} catch (error) {
  finish(2, { message: String(error) });
}
