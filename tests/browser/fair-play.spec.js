// The site does not help a player cheat.

import { sendAs } from './support/attention.js';
import { POSITION } from './support/classes.js';
import { expectLegInPlay, giveUp, resignLeg } from './support/duel.js';
import { expect, expectAccessible, test } from './support/fixtures.js';
import { ask, button, open, region, register, resign, seek, status } from './support/play.js';
import { link, ticks } from './support/study.js';
import { enterSockets, host } from './support/tournaments.js';

const ANALYSIS = '#/analysis/euclid/25-7?moves=3&at=0';
const VERDICTS = '.mark, .verdict, .win-strip, .gist, .told p';

async function newTab(page, address) {
  const tab = await page.context().newPage();
  await tab.goto(new URL(address, page.url()).href);
  return tab;
}

async function expectWithheld(tab) {
  await expect(link(tab, 'Go to that match')).toBeVisible();
  await expect(tab.locator(VERDICTS)).toHaveCount(0);
}

test('no tab gives a verdict during a rated duel, nor between its legs', async ({ visit }) => {
  const [ada, emmy] = [await register(visit, 'Ada'), await register(visit, 'Emmy')];
  const early = await newTab(ada, ANALYSIS);
  await expect(ticks(early)).toHaveCount(1);
  await ada.bringToFront();
  for (const page of [ada, emmy]) await seek(page, 'Euclid', '10+5');
  for (const page of [ada, emmy]) await expectLegInPlay(page, 1);
  await expectWithheld(early);
  await expect(status(early)).toContainText('No verdicts just now');
  await expectAccessible(early);

  const asked = [];
  ada.context().on('request', (request) => asked.push(request.url()));
  const tab = await newTab(ada, ANALYSIS);
  await expectWithheld(tab);
  for (const path of ['learn/euclid/8', 'puzzles/euclid/1/3', 'rush/euclid/7', 'judge']) {
    await open(tab, path);
    await expectWithheld(tab);
  }
  await open(tab, 'play/euclid/25-7');
  await button(tab, 'Move second').click();
  await expect(tab.getByText('A bot plays no chosen position')).toBeVisible();
  await open(tab, '');
  await button(region(tab, 'Euclid'), 'Play').click();
  await expectWithheld(tab);
  await resign(tab);
  await expectWithheld(tab);

  await ada.bringToFront();
  await resignLeg(ada, emmy);
  await expect(status(ada)).toContainText('won leg 1');
  await expectWithheld(early);
  await expectLegInPlay(ada, 2);
  await expectWithheld(early);
  expect(asked.filter((url) => url.endsWith('analyse'))).toEqual([]);
  await giveUp(ada);
  await expect(ticks(early)).toHaveCount(1);
});

test('closing a tournament’s leg brings no verdicts back, but its end does', async ({ visit }) => {
  const [teacher, pupil] = [await visit(), await visit()];
  const { tournament } = await host(teacher, { format: 'round_robin' });
  await ask(pupil, { type: 'enter', tournament });
  await open(pupil, `tournament/${tournament}`);
  await enterSockets(teacher, tournament, ['Ben']);
  await ask(teacher, { type: 'begin', tournament });
  await expectLegInPlay(pupil, 1);
  const leg = pupil.url().split('/').at(-1);
  // As a second guest, so that nothing but the browser connects this tab with the leg.
  const tab = await pupil.context().newPage();
  await tab.addInitScript(() => sessionStorage.setItem('lastmove:/:second-guest', 'yes'));
  await tab.goto(new URL(ANALYSIS, pupil.url()).href);
  await pupil.close();
  await expectWithheld(tab);
  await sendAs(tab, [{ type: 'forfeit', match: leg }]);
  await expect(ticks(tab)).toHaveCount(1);
});

test('homework without hints holds verdicts back on any device, until hints are on', async ({
  visit,
}) => {
  const [teacher, pupil] = [await visit(), await register(visit, 'Fay')];
  const opened = await ask(teacher, { type: 'open_class', title: 'Year 9' });
  const terms = { class: opened.class, title: 'Week 1', tasks: [POSITION], hints: false };
  const { assignment } = await ask(teacher, { type: 'assign', ...terms });
  await ask(pupil, { type: 'enrol', code: opened.code, name: 'Fay' });
  const { match } = await ask(pupil, { type: 'attempt', assignment, task: 0 });
  await open(pupil, `match/${match}`);
  await expect(pupil.getByRole('main')).toContainText('Your teacher has turned hints off.');
  const tab = await newTab(pupil, ANALYSIS);
  await expectWithheld(tab);

  await pupil.close();
  await tab.evaluate(() => localStorage.removeItem('lastmove:/:unaided'));
  await tab.reload();
  await expectWithheld(tab);

  // Whoever has the shared tablet next is not held up by it.
  const next = await tab.context().newPage();
  await next.addInitScript(() => sessionStorage.setItem('lastmove:/:second-guest', 'yes'));
  await next.goto(tab.url());
  await expect(ticks(next)).toHaveCount(1);

  await ask(teacher, { type: 'change_assignment', assignment, hints: true });
  await link(tab, 'Go to that match').click();
  await expect(region(tab, 'Hints')).toBeVisible();
});
