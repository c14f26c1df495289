import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { expect, expectAccessible, PHONE, test } from './support/fixtures.js';
import { button, goTo, moves, region, resign, result } from './support/play.js';
import { BINARY } from './support/server.js';
import { link } from './support/study.js';

/** What a program prints for a Euclid input, given when it says that the first player wins. */
function run(input, wins) {
  const pairs = input.trim().split('\n').slice(0, -1);
  const sorted = pairs.map((pair) =>
    pair
      .split(' ')
      .map(BigInt)
      .sort((a, b) => Number(b - a)),
  );
  return sorted.map(([a, b]) => (a === b || wins(a, b) ? 'Stan wins' : 'Ollie wins')).join('\n');
}

test('a student checks an output on a phone, and sees the wrong case on the board', async ({
  visit,
}) => {
  const page = await visit('', { ...PHONE, permissions: ['clipboard-read', 'clipboard-write'] });
  await goTo(page, 'Learn');
  await link(page, 'Check a solution').tap();
  await page.getByRole('link', { name: 'POJ 2348' }).tap();
  await expect(page.getByRole('textbox', { name: 'Input' })).toHaveValue(/^34 12\n/);
  await button(page, 'Copy').tap();
  await expect(button(page, 'Copied')).toBeVisible();
  const input = await page.evaluate(() => navigator.clipboard.readText());
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    link(page, 'Download').click(),
  ]);
  expect(download.suggestedFilename()).toBe('poj2348.txt');
  expect(await readFile(await download.path(), 'utf8')).toBe(input);

  const box = page.getByRole('textbox', { name: 'Output' });
  const verdict = region(page, '2. Paste what it printed');
  async function check(output, shown) {
    await page.evaluate((text) => navigator.clipboard.writeText(text), output);
    await box.press('ControlOrMeta+a');
    await box.press('ControlOrMeta+v');
    await button(page, 'Check').press('Enter');
    await expect(verdict).toContainText(shown);
  }
  const exact = run(input, (a, b) => a * (a - b) > b * b);
  await check(' ', 'Paste your program');
  await check('Stan wins\n'.repeat(9000), 'far longer');
  await check(exact.toLowerCase(), 'only the format is wrong');
  await check(exact, /All [\d,]+ answers are right/);
  await check('<b>1</b>', '<b>1</b>');
  const rounded = run(input, (a, b) => a * 1000n > b * 1618n);
  await check(rounded, /377 233.*Ollie wins.*Stan wins.*golden ratio/);
  await expect(link(page, 'Open it on the board')).toBeInViewport();
  await expectAccessible(page);

  await link(page, 'Open it on the board').click();
  await expect(page).toHaveURL(/#\/analysis\/euclid\/377-233$/);
  await page.goBack();
  await expect(box).toHaveValue(rounded);
  await expect(link(page, 'Open it on the board')).toBeInViewport();
});

test('a verdict is about the answers, and about the text that is in the box', async ({ visit }) => {
  const page = await visit('#/judge/poj2348');
  await expect(page.getByRole('textbox', { name: 'Input' })).toHaveValue(/^34 12\n/);
  const input = await page.getByRole('textbox', { name: 'Input' }).inputValue();
  const exact = run(input, (a, b) => a * (a - b) > b * b);
  const box = page.getByRole('textbox', { name: 'Output' });
  const finding = page.locator('.finding');
  async function check(output) {
    await box.fill(output);
    await expect(finding).toHaveCount(0);
    await button(page, 'Check').click();
  }
  await check(`/usr/bin/python3 main.py\n${exact}\n\nProcess finished with exit code 0`);
  await expect(finding).toContainText(/answers are right.*terminal or editor.*main\.py/);
  await expectAccessible(page);
  await check(exact.replace('Stan wins', 'Stan loses'));
  await expect(finding).toContainText('Case 1 is the first that is wrong');
  await check(' ');
  await expect(page.getByText('Paste your program')).toBeVisible();
  await box.fill('S');
  await expect(page.getByText('Paste your program')).toBeHidden();

  const held = [];
  await page.route('**/check', (route) => held.push(route));
  await check(exact);
  await expect.poll(() => held.length).toBe(1);
  await check('Ollie wins');
  await expect.poll(() => held.length).toBe(2);
  await held[1].continue();
  await expect(finding).toContainText('Case 1');
  await Promise.all([page.waitForEvent('requestfinished'), held[0].continue()]);
  await page.getByRole('link', { name: 'Luogu P1290' }).click();
  await expect(box).toHaveValue('');
  await expect(finding).toHaveCount(0);
  await page.goBack();
  await expect(box).toHaveValue('Ollie wins');
  await expect(finding).toContainText('Case 1');
});

test('a resident engine is listed, and takes a challenge and a rematch', async ({
  visit,
  server,
}) => {
  const page = await visit('', PHONE);
  const script = `while read -r line; do echo '{"multiple":1}'; done`;
  const flags = ['--server', server.url, '--game', 'euclid', '--forever', '--name', 'Robby'];
  const engine = spawn(BINARY, ['bot', ...flags, '--', 'sh', '-c', script], { stdio: 'ignore' });
  try {
    const listed = region(page, 'Engines online');
    await expect(listed).toContainText('Robby');
    await expectAccessible(page);
    await listed.getByRole('link', { name: /^Challenge/ }).tap();
    await expect(page.getByText('An engine that plays Euclid')).toBeVisible();
    await expect(page.getByRole('radio', { name: 'Paint Chain' })).toHaveCount(0);
    await page.getByText('Start and seat').tap();
    await page.getByRole('radio', { name: 'Second' }).check();
    await page.locator('form button[type=submit]').click();
    await expect(moves(page)).not.toHaveCount(0);
    await resign(page);
    const first = page.url();
    await button(result(page), 'Rematch').click();
    await expect(page).not.toHaveURL(first);
    await goTo(page, 'Play');
    await expect(listed).toBeVisible();
  } finally {
    engine.kill();
    await once(engine, 'exit');
  }
  await expect(region(page, 'Engines online')).toBeHidden();
});
