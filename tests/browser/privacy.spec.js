import { begin, enrol, giveName, setUp } from './support/classes.js';
import { expect, expectAccessible, PHONE, test } from './support/fixtures.js';
import { ask, button, open, region } from './support/play.js';

const stored = (page) => page.evaluate(() => JSON.stringify({ ...localStorage }));

test('a try’s link leads nowhere, and a class’s address asks for the code', async ({ visit }) => {
  const { code, address, assignment } = await setUp(await visit());
  const pupil = await visit(address);
  await enrol(pupil, 'Aisha');
  await begin(pupil, 0);
  const stranger = await visit(pupil.url(), PHONE);
  await expect(stranger.locator('.seats')).toContainText('Guest');
  await expect(stranger.locator('body')).not.toContainText(/Aisha|Year 9|Week 1/);
  await expect(stranger.locator('a[href*=assignment]')).toHaveCount(0);

  await open(stranger, `assignment/${assignment}`);
  await stranger.getByLabel('Class code').fill('BBBBBB');
  await giveName(stranger, 'Ben');
  await expect(stranger.locator('.problem')).toBeVisible();
  await expectAccessible(stranger);
  await stranger.getByLabel('Class code').fill(code.toLowerCase());
  await enrol(stranger, 'Ben');
  await expect(region(stranger, 'Tasks')).toBeVisible();
});

test('a shared tablet forgets a removed pupil, and a deleted class, on any page', async ({
  visit,
}) => {
  const teacher = await visit();
  const { id, address } = await setUp(teacher);
  const tablet = await visit(address);
  await enrol(tablet, 'Aisha');
  for (const name of ['Benedikt', 'Catalina']) {
    await tablet.goto(address);
    await button(tablet, 'No, I’m someone else').click();
    await enrol(tablet, name);
  }
  await open(tablet, 'watch');
  const { pupils } = await ask(teacher, { type: 'class', class: id });
  await ask(teacher, { type: 'remove_pupil', class: id, pupil: pupils[1].id });
  await tablet.reload();
  await expect.poll(() => stored(tablet)).not.toContain('Benedikt');
  expect(await stored(tablet)).toContain('Aisha');

  await ask(teacher, { type: 'delete_class', class: id });
  await open(tablet, 'classes');
  await expect(region(tablet, 'Your classes')).toBeVisible();
  await expect(tablet.locator('body')).not.toContainText(/Aisha|Catalina|Year 9/);
  expect(await stored(tablet)).not.toMatch(/Aisha|Catalina|Year 9/);
});
