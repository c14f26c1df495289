import { expect, expectAccessible, PHONE, test } from './support/fixtures.js';
import { ask, button, open, PASSWORD, region, register, submit } from './support/play.js';
import {
  enterSockets,
  expectReadable,
  expectRowsToAddUp,
  giveName,
  host,
  place,
  podium,
} from './support/tournaments.js';

const PROJECTOR = { viewport: { width: 1920, height: 1080 } };
const PATIENT = { timeout: 60_000 };

test('whoever never played is not on the podium, and a block is not on the projector', async ({
  visit,
}) => {
  const teacher = await visit('', PROJECTOR);
  const { tournament } = await host(teacher);
  await enterSockets(teacher, tournament, ['Cat'], { idle: true });
  await enterSockets(teacher, tournament, ['Ann', 'Ben']);
  const { standings } = await ask(teacher, { type: 'follow', tournament });
  await ask(teacher, { type: 'block', player: standings[1].player.id });
  await open(teacher, `tournament/${tournament}`);
  await expect(teacher.getByRole('main')).toContainText('Blocked player');
  await open(teacher, `tournament/${tournament}/projector`);
  await expect(teacher.locator('.arrivals li')).toHaveText(['Cat', 'Ann', 'Ben']);
  await ask(teacher, { type: 'begin', tournament });
  await ask(teacher, { type: 'end', tournament });
  await expect(podium(teacher)).toHaveCount(2, PATIENT);
  await expect(teacher.locator('.podium')).toContainText(/Ann.*Ben|Ben.*Ann/);
  await expect(teacher.locator('.leaders li')).toHaveText([/3\s*Cat/]);
  await expectReadable(teacher);
});

test('a walkover looks like one in the cross-table', async ({ visit }) => {
  const teacher = await visit('', PHONE);
  const { tournament } = await host(teacher, { format: 'round_robin' });
  await enterSockets(teacher, tournament, ['Ann', 'Ben']);
  const cat = await visit();
  await ask(cat, { type: 'enter', tournament, name: 'Cat' });
  await ask(teacher, { type: 'begin', tournament });
  await ask(cat, { type: 'withdraw', tournament });
  await open(teacher, `tournament/${tournament}`);
  await expect(podium(teacher)).toHaveCount(2, PATIENT);
  const last = region(teacher, 'Cross-table').locator('tbody tr').last();
  await expect(last.getByRole('cell')).toHaveText(['0f', '0f', '', '0']);
  await expect(region(teacher, 'Cross-table')).toContainText('decided by forfeit');
  await expectRowsToAddUp(teacher);
  await expectAccessible(teacher);
});

test('a guest who signs in keeps the tournament that they host, and their place', async ({
  visit,
}) => {
  await register(visit, 'Heron');
  const page = await visit('', PHONE);
  const { tournament } = await host(page, { title: 'Club night' });
  await ask(page, { type: 'open_class', title: 'Year 9' });
  const { tournament: other } = await host(await visit(), { title: 'Open evening' });
  await open(page, `tournament/${other}`);
  await giveName(page, 'Zed');
  await expect(place(page)).toContainText('Zed');

  await open(page, 'account');
  await submit(page, 'Sign in', 'Heron', PASSWORD);
  const listed = page.getByRole('dialog').getByRole('listitem');
  await expect(listed).toHaveText(['Year 9', 'Open evening', 'Club night']);
  await expectAccessible(page);
  await button(page, 'Bring them along').tap();
  await page.getByRole('link', { name: /Back to.*Open evening/ }).tap();
  await expect(place(page)).toContainText('Zed');
  await open(page, `tournament/${tournament}`);
  await expect(page.getByRole('main')).toContainText(/Hosted by\W+Heron/);
  await expect(button(page, 'Begin')).toBeVisible();
});
