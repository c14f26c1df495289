import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';

export const BINARY = process.env.LASTMOVE_BIN ?? 'target/debug/lastmove';

/** Starts the real binary on a free loopback port, with a database of its own. */
export async function startServer(flags = []) {
  const folder = await mkdtemp(join(tmpdir(), 'lastmove-'));
  const database = join(folder, 'test.db');
  let child;

  async function start(port) {
    const args = ['serve', '--listen', `127.0.0.1:${port}`, '--database', database, ...flags];
    child = spawn(BINARY, args, { stdio: ['ignore', 'pipe', 'pipe'] });
    let log = '';
    child.stderr.on('data', (text) => {
      log += text;
    });
    const line = await new Promise((resolve, reject) => {
      createInterface(child.stdout).once('line', resolve);
      child.once('error', reject);
      child.once('close', () => reject(new Error(`${BINARY} stopped:\n${log}`)));
    });
    return `${/http:\/\/127\.0\.0\.1:\d+/.exec(line)[0]}/`;
  }

  async function stop(signal) {
    if (child.kill(signal)) await once(child, 'exit');
  }

  const url = await start(0);
  return {
    url,
    database,
    stop,
    restart: () => start(new URL(url).port),
    /** Moves the clocks on. */
    passTime(ms) {
      const script =
        'import sqlite3, sys\nwith sqlite3.connect(sys.argv[1]) as db: db.execute(sys.argv[2])';
      const sql = `UPDATE service SET elapsed = elapsed + ${ms}`;
      return promisify(execFile)('python3', ['-c', script, database, sql]);
    },
    /** Runs one of the operator's commands on this server's database. */
    command: (...args) => promisify(execFile)(BINARY, [...args, '--database', database]),
    async remove() {
      await stop('SIGKILL');
      await rm(folder, { recursive: true });
    },
  };
}
