#!/usr/bin/env node
// Validates junit.xml, ctrf.json and cucumber.json against their published schemas.
// Usage: node bench/schemas.mjs [REPORTS] [--schemas DIR]      REPORTS is a run's folder; by default, the golden files.
// CTRF's schema comes with its npm package. The others are checked only if DIR is given, and XML needs xmllint:
//   junit-10.xsd (jenkinsci/xunit-plugin), surefire-test-report.xsd (apache/maven-surefire) and
//   cucumber-jvm.json (cucumber/cucumber-json-schema).
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import Ajv from 'ajv';

/** @type {{ validateStrict: (report: unknown) => void }} */
const { validateStrict } = createRequire(import.meta.url)('ctrf');

const { values, positionals } = parseArgs({ allowPositionals: true, options: { schemas: { type: 'string' } } });
const reports = positionals[0] ?? join(import.meta.dirname, '../crates/sayso-report/tests/golden');

/** Throws unless the program succeeds. @param {string} program @param {string[]} args @param {string} [input] */
const run = (program, args, input) => execFileSync(program, args, { input, encoding: 'utf8', stdio: 'pipe', maxBuffer: Infinity });
const readJson = (/** @type {string} */ file) => JSON.parse(readFileSync(file, 'utf8'));

/** @param {string} name @param {() => unknown} validate */
function check(name, validate) {
  try {
    validate();
    console.log(`valid: ${name}`);
  } catch (error) {
    console.error(`INVALID: ${name}\n${error}`);
    process.exitCode = 1;
  }
}

check('ctrf.json, by CTRF', () => validateStrict(readJson(join(reports, 'ctrf.json'))));

const { schemas } = values;
if (schemas) {
  const junit = join(reports, 'junit.xml');
  check('junit.xml, by Jenkins xUnit', () => run('xmllint', ['--noout', '--schema', join(schemas, 'junit-10.xsd'), junit]));
  // Surefire has one suite to a file.
  check('each suite of junit.xml, by Maven Surefire', () => {
    const suites = Number(run('xmllint', ['--xpath', 'count(/testsuites/testsuite)', junit]));
    if (!suites) throw new Error('there is no suite');
    for (let suite = 1; suite <= suites; suite++) {
      const xml = run('xmllint', ['--xpath', `/testsuites/testsuite[${suite}]`, junit]);
      run('xmllint', ['--noout', '--schema', join(schemas, 'surefire-test-report.xsd'), '-'], xml);
    }
  });
  check('cucumber.json, by Cucumber-JVM', () => {
    const ajv = new Ajv({ allErrors: true });
    if (!ajv.validate(readJson(join(schemas, 'cucumber-jvm.json')), readJson(join(reports, 'cucumber.json')))) throw new Error(ajv.errorsText());
  });
} else {
  console.log('not checked without --schemas: junit.xml, cucumber.json');
}
