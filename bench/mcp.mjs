#!/usr/bin/env node
// Works `sayso mcp` with the protocol's official TypeScript client, which holds each result to its tool's schema.
// The argument is the binary, as in `node bench/mcp.mjs target/debug/sayso`.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport, getDefaultEnvironment } from '@modelcontextprotocol/sdk/client/stdio.js';

const SPEC = `# Two lamps

1. Squirrel away a brace of "Red torch" lamps
   Expected: Grand reckoning hereabouts, £25.00
`;
const ADD = 'click button "Add to basket" in row "Red torch"';

const sayso = resolve(process.argv[2] ?? 'target/debug/sayso');
const folder = mkdtempSync(join(tmpdir(), 'sayso-mcp-'));
const shop = spawn(sayso, ['demo', '--serve', '--bug', 'wrong-total'], { stdio: ['ignore', 'pipe', 'inherit'] });
const client = new Client({ name: 'sayso-test', version: '1' });
/** Anything on the server's output that is not protocol ends up here. @type {Error[]} */
const errors = [];
client.onerror = (/** @type {Error} */ error) => errors.push(error);

/**
 * @param {string} name
 * @param {Record<string, unknown>} args
 * @returns {Promise<any>} the structured result
 */
async function call(name, args) {
  const result = await client.callTool({ name, arguments: args });
  assert.equal(result.isError, false, JSON.stringify(result));
  return result.structuredContent;
}

try {
  writeFileSync(join(folder, 'lamps.md'), SPEC);
  const [url] = await once(createInterface(shop.stdout), 'line', { signal: AbortSignal.timeout(30_000) });
  const { SAYSO_BROWSER } = process.env;
  const env = { ...getDefaultEnvironment(), ...(SAYSO_BROWSER && { SAYSO_BROWSER }) };
  await client.connect(new StdioClientTransport({ command: sayso, args: ['mcp', '--url', url], cwd: folder, env }));
  assert.equal(client.getInstructions(), readFileSync(new URL('../crates/sayso-mcp/instructions.md', import.meta.url), 'utf8'));
  const { tools } = await client.listTools();
  assert.deepEqual(tools.map(tool => tool.name), ['check', 'reset', 'observe', 'try_step', 'fill_sentence', 'run', 'draft', 'add_rules', 'add_scenarios']);

  assert.equal((await call('check', { paths: ['.'] })).open_sentences, 2);
  assert.equal((await client.callTool({ name: 'check', arguments: { paths: ['gone.md'] } })).isError, true);
  assert.equal((await call('reset', { spec: 'lamps.md' })).open.line, 3);
  assert.match((await call('observe', {})).page, /Red torch/);
  assert.equal((await call('try_step', { step: ADD })).tried[0].outcome, 'done');
  assert.equal((await call('fill_sentence', { steps: [{ step: ADD }, { step: 'click link "Basket"' }] })).open.line, 4);
  assert.equal((await call('fill_sentence', { steps: [{ step: 'expect "Total" of page = "£25.00"' }] })).verdict, 'fail');
  const { findings } = await call('run', { paths: ['lamps.md'] });
  assert.deepEqual([findings[0].line, findings[0].fix, findings[0].observed], [4, 'app', '"£12.50"']);
  assert.deepEqual(errors, []);
  console.log('ok   the TypeScript client fills a spec and gets its finding');
} finally {
  await client.close();
  shop.kill();
  rmSync(folder, { recursive: true });
}
