// What people type, tap and paste by mistake.

import { expect, PHONE, placeOf } from './support/fixtures.js';
import { test } from './support/network.js';
import {
  board,
  button,
  create,
  fillCustom,
  matchId,
  moves,
  region,
  resign,
  result,
  sitDown,
  status,
  stored,
} from './support/play.js';

test('a typed number is read as it was meant, or refused with a reason', async ({ visit }) => {
  const page = await visit();
  await fillCustom(page, { game: 'Euclid', sizes: ['1,000', '7'], clock: '0' });
  const dialog = page.getByRole('dialog');
  for (const [label, text, words] of [
    ['First pile', '1,5', 'needs a whole number'],
    ['First pile', '9'.repeat(30), 'A pile holds 1 to'],
    ['Minutes', '1,5,0', 'needs a number'],
    ['Minutes', '9'.repeat(30), 'between 5 seconds and 3 hours'],
    ['Seconds', '2,5', 'needs a whole number'],
    ['Increment (s)', '9'.repeat(30), 'at most 10 minutes'],
  ]) {
    await dialog.getByLabel('Minutes').fill('1,5');
    const field = dialog.getByLabel(label);
    const before = await field.inputValue();
    await field.fill(text);
    await button(dialog, 'Create match').click();
    await expect(dialog.getByRole('alert')).toContainText(words);
    await field.fill(before);
  }
  await button(dialog, 'Create match').click();
  await expect(board(page)).toBeVisible();
  const { game, time_control } = await stored(page);
  expect([game.piles, time_control.initial_ms]).toEqual([[1000, 7], 90_000]);
});

/** Two presses 150 ms apart by their own stamps, however busy the machine is. */
async function twice(target, isTouch) {
  await target.scrollIntoViewIfNeeded();
  const box = await placeOf(target);
  const point = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  const input = await target.page().context().newCDPSession(target.page());
  const now = Date.now() / 1000;
  for (const clickCount of [1, 2]) {
    for (const isDown of [true, false]) {
      const timestamp = now + 0.15 * (clickCount - 1) + (isDown ? 0 : 0.03);
      await (isTouch
        ? input.send('Input.dispatchTouchEvent', {
            type: isDown ? 'touchStart' : 'touchEnd',
            touchPoints: isDown ? [point] : [],
            timestamp,
          })
        : input.send('Input.dispatchMouseEvent', {
            type: isDown ? 'mousePressed' : 'mouseReleased',
            ...point,
            button: 'left',
            clickCount,
            timestamp,
          }));
    }
  }
}

for (const isTouch of [false, true]) {
  test(`a double ${isTouch ? 'tap' : 'click'} counts once, except on a stepper`, async ({
    server,
    visit,
  }) => {
    const page = await visit('', isTouch ? PHONE : {});
    // Its second half would land on whatever the dialog has there.
    await twice(button(region(page, 'Paint Chain'), 'Play someone'), isTouch);
    const chosen = page.getByRole('dialog').locator('label.checked:visible');
    await expect(chosen).toHaveText(['A friend', 'Untimed', 'Single match', '2']);

    await page.goto(`${server.url}#/analysis/euclid/25-7?moves=2.1.1&at=0`);
    await page.reload();
    await twice(button(page, 'Forward'), isTouch);
    await expect(page).toHaveURL(/at=2$/);
    await twice(page.getByText('Show who wins, and why'), isTouch);
    await expect(status(page)).toContainText('You play both sides.');

    // Each of these moves is the only one, so the button is ready for the other player at once.
    await page.goto(`${server.url}#/local/euclid/13-8`);
    await expect(status(page)).toContainText('Whoever moves last wins.');
    await twice(page.locator('.confirm'), isTouch);
    await expect(moves(page)).toHaveCount(1);
  });
}

test('impatient clicks on a slow link act once', async ({ visit, network }) => {
  const host = await visit(network.to());
  const address = await create(host, { game: 'Euclid' });
  const tab = await host.context().newPage();
  await tab.goto(address);
  const invitation = region(tab, 'Invitation');
  await expect(invitation.locator('.primary')).toHaveText('Copy');
  network.delay(1000);
  for (const _ of [1, 2]) await button(invitation, 'Join as a second guest').press('Enter');
  await expect(tab.getByRole('application')).toBeVisible();

  await resign(host);
  await button(host, 'Rematch').click();
  for (const _ of [1, 2]) await button(host, 'Withdraw offer').press('Enter');
  await button(host, 'Rematch').click();
  await expect(button(host, 'Withdraw offer')).toBeVisible();
  expect(await host.getByRole('alert').textContent()).toBe('');
});

test('the resign dialog goes when the match ends', async ({ visit }) => {
  const [first, second] = await sitDown(visit, { game: 'Euclid' });
  await button(first, 'Resign').click();
  await expect(first.getByRole('dialog')).toBeVisible();
  await resign(second);
  await expect(first.getByRole('dialog')).toHaveCount(0);
  await expect(result(first)).toContainText('You won');
});

test('a deal that comes after its dialog was closed is dropped', async ({ visit, network }) => {
  const page = await visit(network.to('#/local/euclid/25-7'));
  await button(page, 'New start').click();
  network.delay(1500);
  const dealt = page.waitForEvent('requestfinished', (request) => request.url().includes('deal'));
  await button(page, 'Deal me one').click();
  await page.keyboard.press('Escape');
  await dealt;
  await board(page).press('Home');
  expect(page.url()).toMatch(/25-7$/);
});

test('a mangled link leads to its match, or says in plain words why not', async ({
  server,
  visit,
}) => {
  const host = await visit();
  const address = await create(host, { game: 'Euclid' });
  const id = matchId(host);
  const page = await visit();
  for (const mangled of [
    id.replaceAll('-', ''),
    id.toUpperCase(),
    `{${id}}`,
    `${id}).`,
    `%20${id}`,
  ]) {
    await page.goto(`${server.url}#/nowhere`);
    await expect(page.getByRole('main')).toContainText('Nothing here');
    await page.goto(`${server.url}#/Match/${mangled}`);
    await expect(button(page, 'Take the seat')).toBeVisible();
    await expect(page).toHaveURL(address);
  }
  for (const [path, words] of Object.entries({
    [`match/${id.slice(0, -1)}`]: 'There is no match with that id.',
    'puzzles/euclid/3/abc': 'A puzzle’s number is a whole number',
    'puzzles/euclid/hard/1': 'The difficulty must be from 1 to 5.',
    'puzzles/euclid/3/4294967296': 'A puzzle’s number is a whole number',
    'player/%ff': /No player to show(The server did not understand that|No player has)/,
    'analysis/Paint-Chain/12-2': '12 beads',
  })) {
    await page.goto(`${server.url}#/${path}`);
    await expect(page.getByRole('main')).toContainText(words);
  }
});

test('a dialog that Escape has closed stays closed, whatever news comes', async ({ visit }) => {
  const page = await visit();
  await button(page, 'Language').click();
  const isOpen = await page.getByRole('dialog').evaluate(async (dialog) => {
    const { packed } = await import(document.querySelector('[type=module]').src);
    dialog.close();
    await packed['ui/dom.js'].redraw();
    return dialog.open;
  });
  expect(isOpen).toBe(false);
  await button(page, 'Language').click();
  await expect(page.getByRole('dialog')).toBeVisible();
});
