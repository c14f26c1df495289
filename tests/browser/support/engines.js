// Debian's Firefox and WebKit, beside the Chromium of the other tests. Playwright drives a stock
// Firefox by WebDriver BiDi. It cannot drive a stock WebKit, which is given here, by classic
// WebDriver, the few methods of a Playwright page that the tests need.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { pipeline } from 'node:stream';
import { test as base, expect } from './fixtures.js';

const FIREFOX_OFFLINE = {
  'app.update.disabledForTesting': true,
  'datareporting.policy.dataSubmissionEnabled': false,
  'extensions.update.enabled': false,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'toolkit.telemetry.enabled': false,
  // Whatever else would call home cannot find it.
  'network.dns.disabled': true,
  'network.proxy.type': 0,
  'network.trr.mode': 5,
};

function findProgram(name, debianPackage) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const path = folders.map((folder) => join(folder, name)).find(existsSync);
  if (!path) throw new Error(`${name} is not on PATH. On Debian, install ${debianPackage}.`);
  return path;
}

async function freePort() {
  const listener = createServer();
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const { port } = listener.address();
  await once(listener.close(), 'close');
  return port;
}

/** Starts a program in a process group of its own, so that `stop` ends its children too. */
function start(path, args, env) {
  const child = spawn(path, args, { env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const closed = once(child, 'close');
  let log = '';
  child.stderr.on('data', (text) => {
    log += text;
  });
  return {
    stdout: child.stdout.resume(),
    /** Waits for `promise`, and fails with the program's log if it stops first. */
    unlessStopped: (promise) =>
      Promise.race([
        promise,
        closed.then(() => Promise.reject(new Error(`${path} stopped:\n${log}`))),
      ]),
    async stop() {
      try {
        process.kill(-child.pid, 'SIGTERM');
      } catch (error) {
        if (error.code !== 'ESRCH') throw error;
      }
      await closed;
    },
  };
}

/** Runs in the page, before its own scripts. */
function collectFaults() {
  const faults = [];
  globalThis.faults = faults;
  addEventListener('error', ({ message }) => faults.push(message));
  addEventListener('unhandledrejection', ({ reason }) => faults.push(String(reason)));
  addEventListener('securitypolicyviolation', (event) => faults.push(event.violatedDirective));
}

/**
 * Serves `target` on another port, with `collectFaults` in its page. Classic WebDriver neither
 * reports errors nor runs a script before the page's own.
 */
async function startCollector(target) {
  const { hostname: host, port } = new URL(target);
  const proxy = createServer((asked, answer) => {
    const { url: path, method, headers } = asked;
    if (path === '/collect.js') {
      return answer.setHeader('content-type', 'text/javascript').end(`(${collectFaults})();`);
    }
    if (path === '/') delete headers['accept-encoding'];
    const forwarded = request({ host, port, path, method, headers }, async (reply) => {
      if (path !== '/') return reply.pipe(answer.writeHead(reply.statusCode, reply.headers));
      const html = Buffer.concat(await reply.toArray()).toString();
      delete reply.headers['content-length'];
      answer.writeHead(reply.statusCode, reply.headers);
      answer.end(html.replace('<script', '<script src="collect.js"></script><script'));
    });
    asked.pipe(forwarded.on('error', () => answer.destroy()));
  });
  proxy.on('upgrade', ({ url, headers }, socket) => {
    const server = connect(port, host);
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    server.write(`GET ${url} HTTP/1.1\r\n${lines.join('')}\r\n`);
    pipeline(socket, server, socket, () => {});
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${proxy.address().port}/`,
    close: () => proxy.close().closeAllConnections(),
  };
}

/** Opens a window through the WebDriver server at `address`. It visits only `site`. */
async function openWebKit(address, site) {
  async function post(path, body) {
    const answer = await fetch(`${address}/${path}`, {
      method: 'POST',
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(60_000),
    });
    const { value } = await answer.json();
    if (!answer.ok) throw new Error(`WebKit, ${path}: ${value.error}: ${value.message}`);
    return value;
  }

  const { sessionId } = await post('session', { capabilities: {} });
  const command = (path, body) => post(`session/${sessionId}/${path}`, body);
  const evaluate = (work, argument = null) =>
    command('execute/sync', { script: `return (${work})(arguments[0]);`, args: [argument] });

  return {
    goto: (url) => command('url', { url: site + new URL(url).hash }),
    evaluate,
    mouse: {
      click(x, y) {
        const actions = [
          { type: 'pointerMove', x, y, duration: 0 },
          { type: 'pointerDown', button: 0 },
          { type: 'pointerUp', button: 0 },
        ];
        return command('actions', { actions: [{ type: 'pointer', id: 'mouse', actions }] });
      },
    },
    async setViewportSize({ width, height }) {
      const bars = await evaluate(() => [outerWidth - innerWidth, outerHeight - innerHeight]);
      await command('window/rect', { width: width + bars[0], height: height + bars[1] });
      await expect.poll(() => evaluate(() => [innerWidth, innerHeight])).toEqual([width, height]);
    },
  };
}

/** Each of `firefox` and `webkit` is a blank page. The test fails if it throws. */
export const test = base.extend({
  /** Keeps the browsers from the user's files, display, language and proxy. */
  browserEnv: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it
    async ({}, use) => {
      const home = await mkdtemp(join(tmpdir(), 'lastmove-'));
      await use({ HOME: home, LANG: 'C.UTF-8', PATH: process.env.PATH });
      await rm(home, { recursive: true, maxRetries: 3 });
    },
    { scope: 'worker' },
  ],

  /** Shared between tests, since it is slow to start. */
  firefoxBrowser: [
    async ({ playwright, browserEnv }, use) => {
      const browser = await playwright.firefox.launch({
        channel: 'moz-firefox',
        executablePath: findProgram('firefox-esr', 'firefox-esr'),
        // In place of Chromium's, from the configuration.
        args: [],
        env: browserEnv,
        firefoxUserPrefs: FIREFOX_OFFLINE,
      });
      await use(browser);
      await browser.close();
    },
    { scope: 'worker' },
  ],

  firefox: async ({ firefoxBrowser, viewport, faults }, use) => {
    const page = await firefoxBrowser.newPage({ viewport });
    page.on('pageerror', (error) => faults.push(`Firefox: ${error.message}`));
    await use(page);
    await page.close();
  },

  display: async ({ browserEnv }, use) => {
    const args = ['-displayfd', '1', '-nolisten', 'tcp', '-screen', '0', '1600x1200x24'];
    const xvfb = start(findProgram('Xvfb', 'xvfb'), args, browserEnv);
    const [number] = await xvfb.unlessStopped(once(xvfb.stdout, 'data'));
    await use(`:${Number(number)}`);
    await xvfb.stop();
  },

  webkit: async ({ server, browserEnv, display, viewport, faults }, use) => {
    const port = await freePort();
    const address = `http://127.0.0.1:${port}`;
    const driver = start(
      findProgram('WebKitWebDriver', 'webkit2gtk-driver'),
      ['--host=127.0.0.1', `--port=${port}`],
      // There is no graphics card, and no desktop to be asked for its bus.
      {
        ...browserEnv,
        DISPLAY: display,
        DBUS_SESSION_BUS_ADDRESS: 'disabled:',
        WEBKIT_DISABLE_COMPOSITING_MODE: '1',
      },
    );
    const collector = await startCollector(server.url);
    try {
      await driver.unlessStopped(
        expect(() => fetch(`${address}/status`)).toPass({ timeout: 30_000 }),
      );
      const page = await openWebKit(address, collector.url);
      await page.setViewportSize(viewport);
      await use(page);
      const found = await page.evaluate(() => globalThis.faults ?? ['Faults were not collected.']);
      faults.push(...found.map((fault) => `WebKit: ${fault}`));
    } finally {
      collector.close();
      await driver.stop();
    }
  },
});
