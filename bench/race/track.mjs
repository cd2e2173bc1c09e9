// What every side shares: the browser, its flags, a scratch folder and an environment without sayso's settings.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';

/** @typedef {ReturnType<typeof prepareTrack>} Track */

/** @param {string} bin */
export function prepareTrack(bin) {
  const folder = mkdtempSync(join(tmpdir(), 'sayso-race-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  const executable = execFileSync(bin, ['install-browser'], { encoding: 'utf8' }).trim();
  const inherited = Object.entries(process.env).filter(([name]) => !/^(SAYSO_|CI$)/.test(name));
  return { bin, folder, executable, env: { ...Object.fromEntries(inherited), SAYSO_BROWSER: executable } };
}

/**
 * The flags that sayso starts the browser with, but for its pipe and profile. A script in the browser's place writes them down.
 * @param {Track} track
 * @param {string} url an app that answers
 */
export function browserFlags({ bin, folder, executable, env }, url) {
  const cwd = join(folder, 'flags');
  const script = join(cwd, basename(executable));
  if (!existsSync(`${script}.flags`)) {
    mkdirSync(cwd);
    writeFileSync(script, '#!/bin/sh\nprintf "%s\\n" "$@" >"$0.flags"\nexit 1\n', { mode: 0o755 });
    writeFileSync(join(cwd, 'open.md'), '# Open\n\n1. Open /\n2. I should see "Catalogue"\n');
    spawnSync(bin, ['run', 'open.md', '--url', url], { cwd, env: { ...env, SAYSO_BROWSER: script } });
  }
  return readFileSync(`${script}.flags`, 'utf8').trim().split('\n').filter(flag => !/^--(remote-debugging|user-data-dir)/.test(flag));
}
