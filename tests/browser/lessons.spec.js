import { outOfView } from './support/fit.js';
import { expect, expectAccessible, PHONE, SCREENS, SMALL_PHONE, test } from './support/fixtures.js';
import { board, button, goTo, move, open, region, result, status } from './support/play.js';
import { ask, link, playBySolver, take, winOut } from './support/study.js';

const question = (page) => region(page, 'Question');
const plot = (page) => page.getByRole('application', { name: /Who wins each start/ });

/** What a learner does at each step. The answers are written out, to hold the words to the solver. */
const COURSES = {
  'Paint Chain': [
    { title: 'Make the last move', slip: 'room for three beads side by side' },
    { title: 'Be a copycat' },
    { title: 'Make your own twins', slip: 'share them out equally' },
    { title: 'Twins in disguise' },
    {
      title: 'Every row has a value',
      leaves: ['Leaves 3worth 1', 'Leaves 1 and 2worth 0'],
      answers: ['1', '2'],
    },
    {
      title: 'Zero is a trap',
      leaves: ['Leaves 5worth 1', 'Leaves 1 and 4worth 1'],
      answers: ['2', '0'],
    },
    { title: 'Match the values', shows: '9 (3)' },
    { title: 'Balance the columns', shows: 'xor 7', audited: true },
    { title: 'Who wins each ring', isChart: true, audited: true },
    { title: 'Beat the perfect bot', answers: ['Move first', 'Move second'] },
  ],
  Euclid: [
    { title: 'Empty a pile', slip: 'You left some 7s' },
    { title: 'Don’t be greedy', slip: 'That left 4 and 1' },
    { title: 'Only two moves matter' },
    { title: 'Count the forced moves', answers: ['1', '2'] },
    { title: 'Keep control' },
    { title: 'The golden short cut', shows: '3.842, above φ' },
    {
      title: 'Why 1.618?',
      shows: '1.409, below φ',
      answers: ['Move first', 'Move second'],
      audited: true,
    },
    { title: 'The losing wedge', isChart: true, audited: true },
    { title: 'Beat the perfect bot', answers: ['Move first', 'Move second'] },
  ],
};

async function takeStep(page, { title, shows, leaves, answers, slip, isChart, audited }) {
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(title);
  if (shows) await expect(page.getByRole('main')).toContainText(shows);
  if (audited) await expectAccessible(page);
  if (leaves) {
    await move(page, 'Home');
    await expect(page.locator('.probes li')).toHaveCount(1);
    await move(page, 'ArrowRight');
    await expect(page.locator('.probes li')).toHaveText(leaves);
  }
  if (answers) {
    await button(question(page), answers[0]).click();
    await expect(question(page).locator('.wrong')).toHaveText(answers[0]);
    await expect(page.getByRole('link', { name: 'Next step' })).toHaveCount(0);
    await button(question(page), answers[1]).click();
  }
  if (leaves) return expectAccessible(page);
  if (isChart) return;
  if (slip) {
    await playBySolver(page, { paint: 3, wins: false });
    await expect(result(page)).toContainText(slip);
    await button(page, 'Try again').click();
  }
  await winOut(page, 3);
  await expect(result(page)).toContainText('Solved');
}

for (const [name, steps] of Object.entries(COURSES)) {
  test(`the ${name} lesson leads from the rules to beating the perfect bot`, async ({ visit }) => {
    test.slow();
    const page = await visit('#/learn', name === 'Euclid' ? {} : PHONE);
    await link(region(page, name), 'Start the lesson').click();
    for (const step of steps) {
      await takeStep(page, step);
      if (step !== steps.at(-1)) await link(page, 'Next step').click();
    }
    await button(page, 'Climb the ladder').click();
    await expect(region(page, 'Ladder')).toContainText('Rung 1 of 8');
    await goTo(page, 'Learn');
    await expect(region(page, name)).toContainText(`${steps.length} of ${steps.length} done`);
    await expectAccessible(page);
  });
}

test('a lesson resumes at the first step not done', async ({ server, visit }) => {
  const page = await visit();
  await link(region(page, 'Euclid'), 'Learn').click();
  await take(page, 3);
  await expect(result(page)).toContainText('Solved');
  await page.goto(server.url);
  await link(region(page, 'Euclid'), 'Learn').click();
  await expect(page).toHaveURL(/#\/learn\/euclid\/2$/);
  await expect(link(page, 'Step 1: Empty a pile, done')).toBeVisible();
});

test('on a phone, what a step needs is in view when it is needed', async ({ visit }) => {
  const page = await visit('#/learn/euclid/7', SMALL_PHONE);
  const expectInView = async (...parts) => {
    for (const part of parts) await expect(page.locator(part).first()).toBeVisible();
    for (const screen of SCREENS.toReversed()) {
      await page.setViewportSize(screen);
      await expect.poll(() => outOfView(page, parts.join()), `at ${screen.width}`).toEqual([]);
    }
  };
  await expectInView('.prompt h2', '.answers .button', '.gauge .dial', '.surface');
  await button(page, 'Move second').tap();
  await expectInView('.praise', '.gauge .dial', '.surface', '.confirm');

  await open(page, 'learn/euclid/6');
  await playBySolver(page, { wins: false });
  await expect(result(page)).toContainText('the smaller ratio');
  await expectInView('.ending .why', '.ending .button', '.gauge .dial', '.surface');

  await open(page, 'learn/paint_chain/5');
  await move(page, 'Home');
  await expectInView('.probes', '.answers .button', '.surface', '.confirm');
  await button(question(page), '2').tap();
  await expectInView('.praise .button', '.surface');
  await expect(link(page, 'Next step')).toBeFocused();
});

/** Where a chart's axes put a start on the screen. */
async function cellPoint(page, x, y, band = 0) {
  const labels = await plot(page)
    .locator('text')
    .evaluateAll((all) =>
      all.map((label) => {
        const { x, y, width, height } = label.getBoundingClientRect();
        return {
          value: Number(label.textContent),
          isSide: label.getAttribute('x') === '8',
          x: x + width / 2,
          y: y + height / 2,
        };
      }),
    );
  const across = labels.find(({ value, isSide }) => value === x && !isSide);
  const down = labels.filter(({ value, isSide }) => value === y && isSide)[band];
  return [across.x, down.y];
}

test('the pictures draw the solver’s answers, and a cell opens its start', async ({
  server,
  visit,
}) => {
  const page = await visit('#/learn/paint_chain/9');
  await expect(plot(page).locator('.dots')).toHaveCount(2);
  const winners = (await ask(page, 'charts/paint_chain')).winners.flat();
  for (const seat of [0, 1]) {
    const path = await plot(page).locator(`.dots.seat-${seat}`).getAttribute('d');
    expect(path.match(/M/g)).toHaveLength(winners.filter((winner) => winner === seat).length);
  }
  await page.mouse.click(...(await cellPoint(page, 35, 3, 1)));
  await expect(page).toHaveURL(/#\/analysis\/paint_chain\/35-3$/);
  await expect(status(page)).toContainText('First player wins');

  await page.goto(`${server.url}#/learn/euclid/8`);
  for (const key of ['ArrowLeft', 'ArrowDown', 'Enter']) await plot(page).press(key);
  await expect(board(page)).toHaveAccessibleName(/Piles of 24 and 8/);

  const phone = await visit('#/learn/euclid/8', PHONE);
  await expect(plot(phone).locator('.golden')).toBeAttached();
  await phone.locator('.atlas').evaluate((atlas) => atlas.scrollIntoView());
  await phone.touchscreen.tap(...(await cellPoint(phone, 20, 15)));
  await expect(phone.locator('.reading')).toContainText('20 and 15 Second player wins');
  await link(phone, 'Open').tap();
  await expect(status(phone)).toContainText('Second player wins');
});
