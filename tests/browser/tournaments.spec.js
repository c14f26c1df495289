import { expectFit } from './support/fit.js';
import { expect, expectAccessible, SMALL_PHONE } from './support/fixtures.js';
import { test } from './support/network.js';
import { ask, button, goTo, open, region, register, setHidden } from './support/play.js';
import {
  countWakeLocks,
  downloadStandings,
  enterSockets,
  expectReadable,
  expectRowsToAddUp,
  giveName,
  host,
  keepPlaying,
  place,
  playUntil,
  podium,
  strip,
  typeCode,
} from './support/tournaments.js';

const PROJECTOR = { viewport: { width: 1920, height: 1080 }, reducedMotion: 'reduce' };
/** For whole duels, played on a busy machine. */
const PATIENT = { timeout: 120_000 };

const rows = (page) => page.locator('.entrants tbody tr:not(.opened)');
const confirm = (page, name) => button(page.getByRole('dialog'), name).click();
const read = async (page, id) =>
  (await page.request.get(new URL(`api/tournaments/${id}`, page.url()).href)).json();

test('five phones, one late and one leaving, play an arena through a restart to a podium', async ({
  visit,
  server,
}) => {
  test.setTimeout(600_000);
  const screen = await visit('', PROJECTOR);
  await goTo(screen, 'Tournaments');
  await button(screen, 'Host a tournament').click();
  for (const name of ['Euclid', '1', '5+5']) {
    await screen.getByRole('radio', { name, exact: true }).check();
  }
  await button(screen, 'Create tournament').click();
  await screen.getByRole('link', { name: 'Projector view' }).click();
  const shownCode = screen.locator('.projector .code');
  const code = await shownCode.textContent();
  const qr = await screen.getByRole('img', { name: 'QR code' }).getAttribute('src');
  const scanned = new URL(qr, server.url).searchParams.get('text');

  const phones = new Map();
  async function join(name, address) {
    const phone = await visit(address, { ...SMALL_PHONE, reducedMotion: 'reduce' });
    if (!address) await typeCode(phone, code);
    await giveName(phone, name);
    await expect(screen.locator('.arrivals, .leaders').getByText(name)).toBeVisible();
    phones.set(name, { phone, stop: keepPlaying(phone) });
  }
  await join('Ann', '');
  await join('Ben', '');
  await join('Cat', scanned);
  await join('Dev', `#/tournament/${code.replace(' ', '')}`);
  // She waits on another page, in a tab that has been reloaded since.
  await open(phones.get('Ann').phone, 'puzzles');
  await phones.get('Ann').phone.reload();

  const standings = async () => (await read(screen, scanned.split('/').at(-1))).standings;
  const of = async (name) => (await standings()).find(({ player }) => player.name === name);
  const duelsOf = (name) => of(name).then(({ won, lost }) => won + lost);
  await button(screen, 'Begin').click();
  await expect(screen.locator('.leading-boards .picture').first()).toBeVisible();
  await expect(screen.locator('.projector-head').getByRole('timer')).toHaveText(/^1\d:\d\d$/);
  await expect(shownCode).toHaveText(code);
  await expectReadable(screen);
  for (const name of phones.keys()) await expect.poll(() => duelsOf(name), PATIENT).toBeTruthy();

  // Ben's leg is under way when the server dies, since he has stopped moving.
  const ben = phones.get('Ben');
  await ben.stop();
  await expect(ben.phone.locator('.board.playable')).toBeVisible(PATIENT);
  const before = await standings();
  await server.stop('SIGKILL');
  await expect(screen.locator('.trouble')).toBeVisible();
  await server.restart();
  ben.stop = keepPlaying(ben.phone);
  await join('Eve', '');
  for (const { player, won, lost } of [...before, { player: { name: 'Eve' }, won: 0, lost: 0 }]) {
    await expect.poll(() => duelsOf(player.name), PATIENT).toBeGreaterThan(won + lost);
  }

  const dev = phones.get('Dev');
  await dev.stop();
  await expect(dev.phone.locator('.board.playable')).toBeVisible(PATIENT);
  await dev.phone.close();
  phones.delete('Dev');
  await button(screen, 'End early').click();
  await confirm(screen, 'End early');
  await expect(podium(screen)).toHaveCount(3, PATIENT);
  await expectReadable(screen);
  const shown = await podium(screen).allTextContents();
  const others = await screen.locator('.leaders li').allTextContents();

  await screen.getByRole('link', { name: 'Leave this view' }).click();
  const csv = await downloadStandings(screen);
  expect(csv.map(({ name }) => name).sort()).toEqual(['Ann', 'Ben', 'Cat', 'Dev', 'Eve']);
  const step = ({ name, points, rank }) =>
    `${name}${points} point${points === 1 ? '' : 's'}${rank}`;
  expect(shown).toEqual(csv.slice(0, 3).map(step));
  expect(others).toEqual(csv.slice(3).map(({ rank, name, points }) => `${rank}${name}${points}`));
  for (const [name, { phone, stop }] of phones) {
    await stop();
    await expect(podium(phone)).toHaveText(shown);
    const { rank, points } = csv.find((row) => row.name === name);
    await expect(place(phone)).toContainText(`You are #${rank} of 5, with ${points} point`);
  }
  await button(screen, 'Dev').click();
  await expect(screen.locator('.duel-list li').first()).toContainText('Forfeited to');
});

test('a wrong code and a taken name can be mended, and the host removes and cancels', async ({
  visit,
}) => {
  const teacher = await visit('#/tournaments');
  await button(teacher, 'Host a tournament').click();
  await teacher.getByText('Title, start time and more').click();
  await teacher.getByLabel('Title').fill('Year 9');
  await teacher.getByLabel('Private').check();
  await teacher.getByLabel('Start time').fill('2001-01-01T09:00');
  await button(teacher, 'Create tournament').click();
  await expect(teacher.getByRole('dialog').getByRole('alert')).toContainText('has passed');
  await expectAccessible(teacher);
  const soon = new Date(Date.now() + 3 * 86_400_000).toISOString().slice(0, 16);
  await teacher.getByLabel('Start time').fill(soon);
  await teacher.getByLabel('Start time').press('Enter');
  await expect(teacher.getByRole('timer')).toContainText('days');
  const code = await teacher.locator('.code').textContent();
  await enterSockets(teacher, code, ['Ann'], { idle: true });

  const phone = await visit('', SMALL_PHONE);
  const box = phone.getByLabel('Tournament code');
  await expect(box).toBeInViewport({ ratio: 1 });
  const wrong = code.replace(/\d$/, (digit) => (Number(digit) + 1) % 10);
  await typeCode(phone, wrong);
  await expect(phone.locator('.problem')).toContainText('tournament');
  await expect(box).toHaveValue(wrong);
  await box.fill(code.replace(' ', '-'));
  await box.press('Enter');
  await giveName(phone, '  ');
  await expect(phone.locator('.problem')).toContainText('Type a name');
  await phone.getByLabel('Your name').fill('ann');
  await phone.getByLabel('Your name').press('Enter');
  await expect(phone.locator('.problem')).toContainText(/^(?!Type).*name/);
  await expect(phone.getByLabel('Your name')).toHaveValue('ann');
  await expectAccessible(phone);
  await giveName(phone, 'Ann B');
  await expect(place(phone)).toContainText('You are in');
  await goTo(phone, 'Tournaments');
  await expect(region(phone, 'Your tournaments')).toContainText('Year 9');
  await expect(region(phone, 'Coming up')).toContainText('No public tournament');
  await expectAccessible(phone);
  await goTo(phone, 'Play');
  await phone.getByRole('link', { name: /Back to .Year 9/ }).tap();

  await expectAccessible(teacher);
  await button(rows(teacher).filter({ hasText: 'Ann B' }), 'Remove').click();
  await confirm(teacher, 'Remove');
  await expect(place(phone)).toHaveText('The host has removed you from this tournament.');
  await expect(rows(teacher)).toHaveCount(1);
  await button(teacher, 'Cancel tournament').click();
  await confirm(teacher, 'Cancel tournament');
  await expect(phone.getByText('This tournament was cancelled.')).toBeVisible();
  await open(phone, `tournament/${code.replace(' ', '')}`);
  await expect(phone.getByRole('heading', { level: 1 })).toHaveText('No tournament here');
});

test('a phone keeps its board in view, pauses, sleeps, and reads its last result', async ({
  visit,
}) => {
  const teacher = await visit();
  const { tournament } = await host(teacher);
  const phone = await visit(`#/tournament/${tournament}`, {
    ...SMALL_PHONE,
    prepare: countWakeLocks,
  });
  const wakeLocks = () => phone.evaluate(() => globalThis.heldLocks);
  await giveName(phone, 'Ann');
  await expect(place(phone)).toBeVisible();
  await expect.poll(wakeLocks).toBe(1);
  await enterSockets(teacher, tournament, ['Ben']);
  await setHidden(phone, true);
  await ask(phone, { type: 'ping' });
  await ask(teacher, { type: 'begin', tournament });
  await open(teacher, `tournament/${tournament}`);
  // Long enough to have been paired, had she been awake.
  await expect(teacher.getByRole('timer')).toHaveText(/^14:(5[0-6]|[0-4]\d)$/);
  expect((await read(teacher, tournament)).playing).toBe(0);
  await setHidden(phone, false);

  await expect(phone.locator('.board.playable')).toBeVisible();
  await expectFit(phone);
  await phone.setViewportSize(SMALL_PHONE.viewport);
  const entries = () => phone.evaluate(() => history.length);
  const before = await entries();
  await playUntil(phone, () =>
    strip(phone)
      .getByText(/(Won|Lost) last \+\d/)
      .isVisible(),
  );
  expect(await entries()).toBeLessThanOrEqual(before + 1);

  await button(strip(phone), 'Pause').tap();
  await expect(strip(phone).getByRole('status')).toHaveText('Pausing next');
  await playUntil(phone, () => place(phone).getByText('You are paused').isVisible());
  await expect(place(phone)).toContainText('your last duel');
  expect(await wakeLocks()).toBe(0);
  await expect(rows(teacher).filter({ hasText: 'Ann' })).toContainText('Paused');
  await phone.reload();
  await button(place(phone), 'Resume').tap();
  await expect(phone.locator('.board.playable')).toBeVisible();
  const leg = phone.url();
  await open(phone, 'puzzles');
  await phone.reload();
  await expect(phone).toHaveURL(leg);
  await expect(button(strip(phone), 'Pause')).toBeVisible();
  await expectAccessible(phone);
});

test('a phone that misses a duel, or loses its link for one, gets back into play', async ({
  visit,
  network,
}) => {
  test.setTimeout(300_000);
  const teacher = await visit();
  const { tournament } = await host(teacher, { clock: { initial_ms: 20_000, increment_ms: 0 } });
  await open(teacher, `tournament/${tournament}`);
  const phone = await visit(network.to(`#/tournament/${tournament}`), SMALL_PHONE);
  await giveName(phone, 'Ann');
  await expect(place(phone)).toBeVisible();
  await enterSockets(teacher, tournament, ['Ben']);
  await expect(rows(teacher)).toHaveCount(2);
  await button(teacher, 'Begin').click();
  const ann = rows(teacher).filter({ hasText: 'Ann' });

  await expect(place(phone)).toContainText('You missed a duel', PATIENT);
  await expect(ann).toContainText(/Away.*0–1/);
  await button(place(phone), 'I’m back').tap();
  await expect(phone.locator('.board.playable')).toBeVisible();

  const lost = phone.url();
  network.refuse();
  await expect(ann).toContainText(/Away.*0–2/, PATIENT);
  network.restore();
  await expect(phone).not.toHaveURL(lost, PATIENT);
  await expect(phone.locator('.board.playable')).toBeVisible();
});

test('a live leg gives nothing away, and its player is told if it stops counting', async ({
  visit,
}) => {
  const screen = await visit('', PROJECTOR);
  const { tournament } = await host(screen);
  const phone = await visit(`#/tournament/${tournament}`, SMALL_PHONE);
  await giveName(phone, 'Ann');
  await expect(place(phone)).toBeVisible();
  await enterSockets(screen, tournament, ['Ben']);
  await open(screen, `tournament/${tournament}/projector`);
  await button(screen, 'Begin').click();
  await expect(phone.locator('.board.playable')).toBeVisible();
  await expect(phone.locator('.seats')).toContainText('Ann');
  await expect(phone.getByRole('button', { name: /^Hint/ })).toHaveCount(0);

  // The room is told whose leg it is, as its players are, and nothing of their moves.
  await expect(screen.locator('.side bdi')).toHaveText([/^(Ann|Ben)$/, /^(Ann|Ben)$/]);
  await expect(screen.locator('.side.on-turn')).toContainText('Ann');
  await expect(screen.locator('.stakes')).toHaveText(/^Leg 1 · .(Ann|Ben). is meant to win$/);
  await expect(screen.locator('.blunder, .mark')).toHaveCount(0);

  await screen.getByRole('link', { name: 'Leave this view' }).click();
  await screen.getByRole('link', { name: /Watch .Ann/ }).click();
  await expect(screen.locator('.seats')).toContainText('Ann');
  await expect(screen.getByRole('checkbox', { name: /who wins/ })).toHaveCount(0);
  await expect(screen.getByRole('link', { name: /Analys/ })).toHaveText(['Analysis']);
  await strip(screen).getByRole('link').click();
  await button(screen, 'Cancel tournament').click();
  await confirm(screen, 'Cancel tournament');
  await expect(strip(phone).getByRole('status')).toHaveText('Cancelled: no result counts');
});

test('an arena begins at its set time, and ends by itself', async ({ visit }) => {
  const teacher = await visit();
  const starts_at = Date.now() + 5000;
  const { tournament } = await host(teacher, { starts_at, duration_ms: 20_000 });
  await open(teacher, `tournament/${tournament}/projector`);
  await expect(teacher.getByText('Time left')).toBeVisible();
  await expect(teacher.getByText('ended before any duel was played')).toBeVisible(PATIENT);
  expect((await read(teacher, tournament)).began_at).toBeGreaterThanOrEqual(starts_at);
});

test('an arena asks before it begins with nobody to pair', async ({ visit }) => {
  const teacher = await visit();
  const { tournament } = await host(teacher);
  await open(teacher, `tournament/${tournament}`);
  await button(teacher, 'Begin').click();
  await expect(teacher.getByRole('dialog')).toContainText('fewer than two players');
  expect((await read(teacher, tournament)).status).toBe('waiting');
  await confirm(teacher, 'Begin');
  await expect(teacher.getByText('Time left')).toBeVisible();
});

test('the projector names the no-show who holds up a round robin', async ({ visit }) => {
  const screen = await visit('', PROJECTOR);
  const title = 'Thursday maths club, winter championship';
  const { tournament } = await host(screen, { format: 'round_robin', title });
  await enterSockets(screen, tournament, ['Ann'], { idle: true });
  await enterSockets(screen, tournament, ['Ben', 'Cat']);
  await open(screen, `tournament/${tournament}/projector`);
  await button(screen, 'Begin').click();
  await expect(screen.locator('.no-boards')).toHaveText(/for .Ann.The absent .* 30 s/, PATIENT);
  const heading = screen.getByRole('heading', { level: 1 });
  expect(await heading.evaluate((h1) => h1.scrollWidth - h1.clientWidth)).toBe(0);
  await expectReadable(screen);
});

test('a rated round robin takes accounts, closes when it begins, and can be left', async ({
  visit,
}) => {
  const ann = await register(visit, 'Ann');
  await goTo(ann, 'Tournaments');
  await button(ann, 'Host a tournament').click();
  for (const name of ['Round robin', '5+5']) await ann.getByRole('radio', { name }).check();
  await ann.getByText('Title, start time and more').click();
  await ann.getByLabel('Rated').check();
  await button(ann, 'Create tournament').click();
  await button(ann, 'Play too').click();
  await expect(place(ann)).toContainText('You are in');
  await button(ann, 'Begin').click();
  await expect(ann.getByText('needs at least two entrants').first()).toBeVisible();

  const address = ann.url();
  const guest = await visit(address, SMALL_PHONE);
  await expect(region(guest, 'Join')).toContainText('takes accounts only');
  await expect(button(guest, 'Join')).toHaveCount(0);
  const others = [await register(visit, 'Ben'), await register(visit, 'Cat')];
  for (const page of others) {
    await page.goto(address);
    await button(region(page, 'Join'), 'Join').click();
    await expect(place(page)).toContainText('You are in');
  }
  await button(ann, 'Begin').click();
  await expect(region(guest, 'Join')).toHaveText('It is too late to join, but you can watch.');

  // The first two to enter are paired, which leaves Cat waiting.
  const cat = others[1];
  await expect(place(cat)).toContainText('Waiting for an opponent');
  await button(cat, 'Leave').click();
  await confirm(cat, 'Leave');
  await expect(place(cat)).toContainText('You have left');
  await expect(rows(guest).filter({ hasText: 'Cat' })).toContainText(/Left.*0–2/);
});

test('one pupil’s wrong codes shut out only that pupil', async ({ visit }) => {
  const teacher = await visit();
  const { code } = await host(teacher);
  const wrong = code === '111111' ? '222222' : '111111';
  const [guesser, pupil] = [await visit('', SMALL_PHONE), await visit('', SMALL_PHONE)];
  await expect(async () => {
    await guesser.getByLabel('Tournament code').fill(wrong);
    await guesser.getByLabel('Tournament code').press('Enter');
    expect(await guesser.locator('.problem').textContent()).toContain('Too many wrong codes');
  }).toPass({ intervals: [0], ...PATIENT });
  await typeCode(pupil, code);
  await expect(pupil.getByLabel('Your name')).toBeVisible();
});

test('a round robin ends in a cross-table, and duels that lead to their legs', async ({
  visit,
}) => {
  const teacher = await visit('', PROJECTOR);
  const { tournament } = await host(teacher, { format: 'round_robin', title: 'Club night' });
  await enterSockets(teacher, tournament, [
    'Ann',
    'Maximiliana Wolkenstein',
    'Cat',
    'Oluwaseun Adebayo-Smith',
  ]);
  const phone = await visit('#/tournaments', SMALL_PHONE);
  await region(phone, 'Coming up').getByRole('link', { name: 'Club night' }).tap();
  await open(teacher, `tournament/${tournament}/projector`);
  await button(teacher, 'Begin').click();
  await expect(podium(phone)).toHaveCount(3, PATIENT);
  await expect(podium(teacher)).toHaveCount(3);
  await expectReadable(teacher);

  const csv = await downloadStandings(phone);
  const table = region(phone, 'Cross-table').locator('tbody tr');
  await expect(table.getByRole('link')).toHaveCount(12);
  for (const [index, { name, points }] of csv.entries()) {
    await expect(table.nth(index).getByRole('rowheader')).toHaveText(`${index + 1} ${name}`);
    await expect(table.nth(index).getByRole('cell').nth(index)).toHaveText('');
    await expect(table.nth(index).getByRole('cell').last()).toHaveText(`${points}`);
  }
  await expectRowsToAddUp(phone);

  await button(phone, 'Cat').tap();
  const duels = phone.locator('.duel-list li');
  await expect(duels).toHaveCount(3);
  await expectAccessible(phone);
  await duels.last().getByRole('link', { name: 'Leg 2' }).tap();
  await expect(phone.locator('.match.finished .seats')).toContainText('Cat');
  await expect(strip(phone)).toHaveText('Club night');
  await phone.goBack();
  await expect(duels).toHaveCount(3);
  await goTo(phone, 'Tournaments');
  await expect(region(phone, 'Finished')).toContainText('4 players');

  await teacher.getByRole('link', { name: 'Leave this view' }).click();
  await button(teacher, 'Cat').click();
  await button(teacher, 'Remove').click();
  await confirm(teacher, 'Remove');
  await expect(rows(teacher)).toHaveCount(3);
  await button(teacher, 'Ann').click();
  await expect(teacher.locator('.duel-list li')).toHaveCount(3);
  await expect(teacher.locator('.duel-list')).not.toContainText('Cat');
  await expect(teacher.locator('.duel-list')).toContainText('Removed player');
  await expectRowsToAddUp(teacher);
});

test('the projector has room for sixty names, and standings go on past a hundred', async ({
  visit,
}) => {
  const screen = await visit('', PROJECTOR);
  const { tournament } = await host(screen);
  await open(screen, `tournament/${tournament}/projector`);
  const stems = ['Ann', 'Maximiliana Wolkens', 'Benjamin', 'Chloé', 'محمد', 'Alexandra'];
  const names = Array.from({ length: 104 }, (_, index) => `${stems[index % 6]} ${index + 2}`);
  await enterSockets(screen, tournament, names.slice(0, 60), { idle: true });
  await expect(screen.locator('.arrivals li')).toHaveText(names.slice(0, 60));
  await expect(screen.getByText('This link works only on this computer.')).toBeVisible();
  await expectReadable(screen);
  await expectAccessible(screen);
  await enterSockets(screen, tournament, names.slice(60), { idle: true });
  await expect(screen.locator('.arrivals li').last()).toHaveText('and 4 more');

  const phone = await visit(`#/tournament/${tournament}`, SMALL_PHONE);
  await expect(rows(phone)).toHaveCount(10);
  await button(phone, 'Show more').tap();
  await expect(rows(phone)).toHaveCount(100);
  await button(phone, 'Show more').press('Enter');
  await expect(rows(phone).locator('bdi')).toHaveText(names);
  await expect(button(phone, 'Show more')).toBeHidden();

  await button(screen, names[0]).click();
  await confirm(screen, 'Remove');
  await expect(screen.locator('.arrivals h2')).toHaveText('103 players have joined');
  await expect(rows(phone).locator('bdi')).toHaveText(names.slice(1));
});
