import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { defineConfig } from '@playwright/test';

/** The headless shell takes a third less time than the whole browser. */
const NAMES = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'];
const SERVER = new URL(process.env.LASTMOVE_URL ?? 'http://localhost').hostname;

/** The CHROMIUM setting, else one on PATH, else the browser that Playwright installs. */
function findChromium() {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const candidates = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.CHROMIUM || candidates.find(existsSync);
}

export default defineConfig({
  testDir: 'tests/browser',
  fullyParallel: true,
  // The tests often wait, so more run than there are processors.
  workers: '150%',
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  // Generous, since only a failure ever waits this long.
  timeout: 180_000,
  expect: { timeout: 30_000 },
  use: {
    actionTimeout: 30_000,
    viewport: { width: 1280, height: 800 },
    launchOptions: {
      executablePath: findChromium(),
      // A name for loopback that browsers treat as they do a plain-http LAN address. No other
      // name is looked up.
      args: [
        `--host-resolver-rules=MAP lan.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE ${SERVER}`,
      ],
    },
  },
});
