// A server process, and what Linux says that it has used.

/** @import { System } from './systems.js' */
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import net from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { HOST } from './sockets.js';

const TICK_US = 1e6 / Number(execFileSync('getconf', ['CLK_TCK']));
const DEADLINE_MS = 300_000;

export class Server {
  /** @type {import('node:child_process').ChildProcess | undefined} */
  #child;

  /**
   * @param {System} system
   * @param {string} cores Where it may run, as `taskset` takes them.
   * @param {number} port
   */
  constructor(system, cores, port) {
    this.cores = cores;
    this.system = system;
    this.port = port;
    this.folder = mkdtempSync(join(tmpdir(), 'lastmove-peers-'));
  }

  async start() {
    // taskset becomes the command, so the child's id is the server's.
    const command = ['--cpu-list', this.cores, ...this.system.command(this.port, this.folder)];
    const env = { PATH: process.env.PATH, DO_NOT_TRACK: '1' };
    this.#child = spawn('taskset', command, { env, stdio: ['ignore', 'ignore', 'inherit'] });
    const port = this.port.toString(16).toUpperCase().padStart(4, '0');
    while (!readFileSync('/proc/net/tcp', 'utf8').includes(`0100007F:${port} 00000000:0000 0A`)) {
      if (this.#child.exitCode !== null) throw new Error(`${command[2]} did not start`);
      await sleep(25);
    }
  }

  async kill() {
    if (this.#child?.kill('SIGKILL')) await once(this.#child, 'exit');
  }

  discard = () => {
    this.#child?.kill('SIGKILL');
    rmSync(this.folder, { recursive: true, force: true });
  };

  /** @param {string} file */
  #read(file) {
    return readFileSync(`/proc/${this.#child?.pid}/${file}`, 'utf8');
  }

  /**
   * @param {string} file
   * @param {string} name
   */
  #field(file, name) {
    return Number(this.#read(file).match(new RegExp(`^${name}:\\s*(\\d+)`, 'm'))?.[1]);
  }

  residentKiB() {
    return this.#field('status', 'VmRSS');
  }

  /** Since it started, over all threads. */
  used() {
    const stat = this.#read('stat').split(') ').at(-1)?.split(' ') ?? [];

    return {
      cpuUs: (Number(stat[11]) + Number(stat[12])) * TICK_US,
      diskBytes: this.#field('io', 'write_bytes'),
    };
  }
}

async function freePort() {
  const probe = net.createServer().listen(0, HOST);
  await once(probe, 'listening');
  const { port } = /** @type {net.AddressInfo} */ (probe.address());
  await once(probe.close(), 'close');
  return port;
}

/**
 * Does some work on a new server, which does not outlive it.
 * @template T
 * @param {System} system
 * @param {string} cores
 * @param {(server: Server) => Promise<T>} work
 */
export async function withServer(system, cores, work) {
  const server = new Server(system, cores, await freePort());
  process.on('exit', server.discard);
  const deadline = setTimeout(() => {
    throw new Error(`a run took more than ${DEADLINE_MS} ms`);
  }, DEADLINE_MS);
  await server.start();
  const result = await work(server);
  clearTimeout(deadline);
  await server.kill();
  server.discard();
  process.off('exit', server.discard);
  // The driver's own sockets close meanwhile.
  await sleep(250);
  return result;
}
