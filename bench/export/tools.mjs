// Exports specs, type-checks the result, and runs it under Playwright Test.
import { spawnSync } from 'node:child_process';
import { readFileSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';

const { resolve } = createRequire(import.meta.url);

/**
 * @typedef {{ name: string, test: string, line: number, sentence: string | null, password: number | null }} Variable
 * @typedef {{ file: string, test: string | null, exported: boolean, weaknesses: { line: number, message: string }[] }} Scenario
 * @typedef {{ scenarios: Scenario[], variables: Variable[] }} Exported
 */

/** The password that a variable stands for, read off the spec by the words around it. @param {string} spec @param {Variable} variable */
function passwordOf(spec, { name, line, sentence, password }) {
  const [lead, tail = ''] = (sentence ?? '').split(`[password ${password}]`);
  /** @param {string} text */
  const loosely = text => text.replace(/\[password \d+\]|[^\w ]/g, '.*?').replace(/ /g, '\\W+');
  const pattern = new RegExp(`${loosely(lead.replace(/[^\w\]]+$/, ''))}[\\s,"'\`(/:]+([\\w!#$%&+-]+)${loosely(tail)}`);
  const found = pattern.exec(spec.split('\n').slice(line - 1).join('\n'))?.[1];
  if (!found) throw new Error(`cannot find the password for ${name} on line ${line}`);
  return found;
}

/** Gives what was exported, and the environment that the tests need. No secret may be in a test.
 * @param {string} bin @param {string[]} specs @param {string} url @param {string} folder */
export function exportSpecs(bin, specs, url, folder) {
  const { stdout, stderr } = spawnSync(bin, ['export', 'playwright', ...specs, '--url', url, '--output', folder, '--json'], { encoding: 'utf8' });
  if (!stdout) throw new Error(`sayso printed nothing: ${stderr}`);
  /** @type {Exported} */
  const { scenarios, variables = [] } = JSON.parse(stdout);
  const secrets = variables.map(variable => {
    const spec = scenarios.find(scenario => scenario.test === variable.test)?.file ?? '';
    const value = passwordOf(readFileSync(spec, 'utf8'), variable);
    if (readFileSync(variable.test, 'utf8').includes(value)) throw new Error(`${variable.test} has the value of ${variable.name}`);
    return [variable.name, value];
  });
  return { scenarios, secrets: /** @type {Record<string, string>} */ (Object.fromEntries(secrets)) };
}

/** The compiler's complaints about the tests in some folders. @param {string[]} folders */
export function typeErrors(folders) {
  const files = folders.flatMap(folder => readdirSync(folder).filter(name => name.endsWith('.ts')).map(name => join(folder, name)));
  const flags = ['--noEmit', '--strict', '--skipLibCheck', '--target', 'es2022', '--module', 'nodenext', '--types', 'node'];
  const { status, stdout, stderr } = spawnSync(process.execPath, [resolve('typescript/bin/tsc'), ...flags, ...files], { encoding: 'utf8' });
  return status === 0 ? [] : `${stdout}${stderr}`.trim().split('\n');
}

/** Runs the tests in a folder, and says of each at which line of its spec it failed, if it did.
 * @param {string} folder @param {string} url @param {Record<string, string>} env @param {string[]} [only] names of files */
export function runTests(folder, url, env, only = []) {
  const command = [resolve('@playwright/test/cli'), 'test', '--config', import.meta.dirname, ...only.map(name => `/${name}`)];
  const { stdout } = spawnSync(process.execPath, command, { encoding: 'utf8', env: { ...process.env, ...env, EXPORTED: folder, SAYSO_URL: url } });
  /** @type {import('@playwright/test/reporter').JSONReport} */
  const { suites, errors } = JSON.parse(stdout);
  if (errors.length) throw new Error(`Playwright: ${errors[0].message}`);
  return suites.flatMap(suite => suite.specs).map(({ title, tests: [{ results: [{ status, steps = [], error }] }] }) => ({
    title,
    passed: status === 'passed',
    line: Number(/:(\d+) /.exec(steps.find(step => step.error)?.title ?? '')?.[1]) || undefined,
    message: stripVTControlCharacters(error?.message ?? '').split('\n').filter(Boolean).slice(0, 6).join(' | '),
  }));
}
