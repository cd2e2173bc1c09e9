// Serves the demo shop, and writes suites of any size for it from copies of its specs.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

export const RELEASE = fileURLToPath(new URL('../target/release/sayso', import.meta.url));
/** How many scenarios the demo's specs hold. */
export const SCENARIOS = 11;

/** @param {string} bin @param {string[]} [bugs] the ids of the defects to switch on */
export async function serveDemo(bin, bugs = []) {
  const shop = spawn(bin, ['demo', '--serve', ...bugs.flatMap(bug => ['--bug', bug])], { stdio: ['ignore', 'pipe', 'inherit'] });
  const stop = () => {
    process.off('exit', stop);
    shop.kill();
  };
  process.on('exit', stop);
  const ended = once(shop, 'exit').then(([code]) => Promise.reject(new Error(`the demo ended with ${code}`)));
  const [url] = await Promise.race([once(createInterface(shop.stdout), 'line'), ended]);
  return { url: String(url), pid: Number(shop.pid), stop };
}

/** Writes the specs and their plans into so many folders. @param {string} bin @param {string} folder @param {number} copies */
export function copySpecs(bin, folder, copies) {
  for (let copy = 1; copy <= copies; copy++) execFileSync(bin, ['demo', '--export', join(folder, String(copy).padStart(3, '0'))]);
}
