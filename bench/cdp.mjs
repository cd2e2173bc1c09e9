// Starts a browser, and speaks the DevTools protocol over its pipe.
import { spawn } from 'node:child_process';
import { EventEmitter, once, setMaxListeners } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** How long the browser may be silent. */
const DEADLINE_MS = 120_000;

/** @typedef {ReturnType<typeof startBrowser>} Browser */

/** @param {string} executable @param {string[]} args all but the pipe and the profile */
export function startBrowser(executable, args) {
  const profile = mkdtempSync(join(tmpdir(), 'sayso-bench-browser-'));
  const flags = ['--remote-debugging-pipe', `--user-data-dir=${profile}`];
  if (process.getuid?.() === 0) flags.push('--no-sandbox');
  const child = spawn(executable, [...flags, ...args], { stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'] });
  const [input, output] = /** @type {import('node:stream').Duplex[]} */ (child.stdio.slice(3));
  const [messages, gone] = [new EventEmitter(), new AbortController()];
  setMaxListeners(0, messages, gone.signal);
  const ended = new Promise(done => child.on('close', done)).then(() => gone.abort(new Error(`${executable} ended`)));
  for (const source of [child, input, output]) source.on('error', error => gone.abort(error));
  const deadline = setTimeout(() => gone.abort(new Error('the browser did not answer in time')), DEADLINE_MS);
  let [rest, lastId] = ['', 0];
  output.setEncoding('utf8').on('data', chunk => {
    deadline.refresh();
    const parts = (rest + chunk).split('\0');
    rest = parts.pop() ?? '';
    for (const message of parts.map(part => JSON.parse(part))) messages.emit(String(message.id ?? `${message.method} ${message.sessionId}`), message);
  });
  const receive = (/** @type {string} */ key) => once(messages, key, { signal: gone.signal }).catch(error => Promise.reject(error.cause));

  /** Waits for an event of a page. @param {string} event @param {string} sessionId */
  const next = (event, sessionId) => receive(`${event} ${sessionId}`);
  /** Hears every event of that name from the browser itself. @param {string} event @param {(params: any) => unknown} listener */
  const on = (event, listener) => messages.on(`${event} undefined`, ({ params }) => listener(params));
  /** @param {string} method @param {object} [params] @param {string} [sessionId] */
  const send = async (method, params, sessionId) => {
    input.write(`${JSON.stringify({ id: ++lastId, method, params, sessionId })}\0`);
    const [{ result, error }] = await receive(String(lastId));
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  };
  /** The awaited value of an expression in a page. @param {string} expression @param {string} sessionId */
  const evaluate = async (expression, sessionId) => {
    const { result, exceptionDetails } = await send('Runtime.evaluate', { expression, awaitPromise: true, returnByValue: true }, sessionId);
    if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
    return result.value;
  };
  const close = async () => {
    // A browser that has gone already, or goes before it answers, needs no more than the kill.
    await send('Browser.close').catch(() => child.kill('SIGKILL'));
    await ended;
    clearTimeout(deadline);
    rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  };
  return { send, next, on, evaluate, close };
}
