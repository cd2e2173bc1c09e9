// Runs a program, and measures it and its descendants from Linux's /proc.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, readdirSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const SAMPLE_MS = 50;
const TICKS_PER_SECOND = 100;
const LINGER_MS = 3000;

/**
 * @typedef {object} Usage
 * @property {number} wall seconds from start to exit
 * @property {number} cpu seconds, of the process and all its descendants
 * @property {number} memory the peak resident megabytes of the process alone
 * @property {number} memoryWithWorkers the peak sum over it and those of its children that run the same program
 */

/** Empty once the process has gone. @param {number} pid @param {string} file */
function readProc(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'latin1');
  } catch {
    return '';
  }
}

/** `own` is the process's CPU time in ticks, and `reaped` that of the children it has waited for. @param {number} pid */
function readStat(pid) {
  const stat = readProc(pid, 'stat');
  if (!stat) return undefined;
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const [user, system, childUser, childSystem] = fields.slice(11, 15).map(Number);
  return { parent: Number(fields[1]), own: user + system, reaped: childUser + childSystem, running: fields[0] !== 'Z' };
}

/** @param {number} pid @param {'VmRSS' | 'VmHWM'} key */
const megabytes = (pid, key) => (Number(readProc(pid, 'status').match(new RegExp(`${key}:\\s*(\\d+)`))?.[1] ?? 0) * 1024) / 1e6;
const listPids = () => readdirSync('/proc').map(Number).filter(Boolean);

/** The last sample of every process that has descended from one. */
class Tree {
  /** @type {Map<number, NonNullable<ReturnType<typeof readStat>>>} */
  members = new Map();
  memory = 0;
  memoryWithWorkers = 0;

  /** @param {number} root @param {Set<number>} strangers processes known to be outside it */
  constructor(root, strangers) {
    this.root = root;
    this.strangers = strangers;
  }

  /** Says whether any member still runs. */
  sample() {
    let running = false;
    for (const pid of listPids()) {
      const stat = this.strangers.has(pid) ? undefined : readStat(pid);
      if (!stat) continue;
      // An orphan keeps the parent that it was first seen with.
      const parent = this.members.get(pid)?.parent ?? stat.parent;
      if (pid === this.root || this.members.has(parent)) {
        this.members.set(pid, { ...stat, parent });
        running ||= stat.running;
      } else if (this.strangers.has(parent)) this.strangers.add(pid);
    }
    const command = readProc(this.root, 'cmdline');
    // A child that still has its parent's whole command is a fork on its way to another program.
    const isWorker = (/** @type {string} */ other) => other !== command && other.startsWith(`${command.split('\0')[0]}\0`);
    const workers = this.children(this.root).filter(pid => isWorker(readProc(pid, 'cmdline')));
    const together = [this.root, ...workers].reduce((total, pid) => total + megabytes(pid, 'VmRSS'), 0);
    this.memory = Math.max(this.memory, megabytes(this.root, 'VmHWM'));
    this.memoryWithWorkers = Math.max(this.memoryWithWorkers, together, this.memory);
    return running;
  }

  /** @param {number} pid */
  children(pid) {
    return [...this.members].filter(([, { parent }]) => parent === pid).map(([child]) => child);
  }

  /**
   * The kernel's count for reaped children misses orphans, and samples miss each child's last moments. The greater is taken.
   * @param {number} pid
   * @returns {number}
   */
  ticks(pid) {
    const { own = 0, reaped = 0 } = this.members.get(pid) ?? {};
    return own + Math.max(reaped, this.children(pid).reduce((total, child) => total + this.ticks(child), 0));
  }
}

/**
 * @param {string} program
 * @param {string[]} args
 * @param {{ cwd: string, env: NodeJS.ProcessEnv }} options
 * @returns {Promise<Usage & { status: number | null, stdout: string, stderr: string }>}
 */
export async function meter(program, args, options) {
  const strangers = new Set(listPids());
  const started = performance.now();
  const child = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
  const stop = () => child.kill();
  process.on('exit', stop);
  const printed = Promise.all([text(child.stdout), text(child.stderr)]);
  const tree = new Tree(Number(child.pid), strangers);
  const sampling = setInterval(() => tree.sample(), SAMPLE_MS);
  const [status] = await once(child, 'exit').finally(() => clearInterval(sampling));
  const ended = performance.now();
  process.off('exit', stop);
  // What outlives the program is charged to it, and must not slow the next one.
  while (tree.sample() && performance.now() < ended + LINGER_MS) await sleep(SAMPLE_MS);
  const [stdout, stderr] = await printed;
  const { memory, memoryWithWorkers } = tree;
  return { wall: (ended - started) / 1000, cpu: tree.ticks(tree.root) / TICKS_PER_SECOND, memory, memoryWithWorkers, status, stdout, stderr };
}
