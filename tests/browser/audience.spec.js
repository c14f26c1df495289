// What spectators are shown, here and in other sites' frames.

import { createServer } from 'node:http';
import { enterPuppets, leadingLeg, playPuppets } from './support/audience.js';
import { expectLegInPlay } from './support/duel.js';
import { expect, expectAccessible, test } from './support/fixtures.js';
import { ask, button, move, moves, open, region, say, sitDown, status } from './support/play.js';

import { expectReadable, host } from './support/tournaments.js';

const PROJECTOR = { viewport: { width: 1920, height: 1080 } };
const SLIP = /threw the win away at move \d+\. Took (the most|one fewer), where/;

/** A round robin of Euclid between two puppets, in its first leg. */
async function duelOfPuppets(visit, engine) {
  const holder = await visit();
  const { tournament } = await host(holder, {
    format: 'round_robin',
    engines: true,
    difficulty: 2,
  });
  await enterPuppets(holder, tournament, ['Ann', 'Ben'], { engine });
  await ask(holder, { type: 'begin', tournament });
  const first = await leadingLeg(holder, tournament, 1);
  const [favourite, other] = [0, 1].map(
    (turn) => first.seats[(first.duel.favourite + turn) % 2].name,
  );
  return { holder, tournament, first, favourite, other };
}

test('between programs, every screen says at once who should win and who has slipped', async ({
  visit,
}) => {
  const { holder, tournament, first, favourite, other } = await duelOfPuppets(visit, true);
  const screen = await visit(`#/tournament/${tournament}/projector`, PROJECTOR);
  const [watch, channel] = [await visit('#/watch'), await visit('#/channel')];
  for (const page of [screen, watch]) {
    await expect(page.locator('.stakes')).toHaveText(
      new RegExp(`Leg 1 · .${favourite}. is meant to win`),
    );
    await expect(page.locator('.side .clock')).toHaveCount(2);
    await expect(page.locator('.side.on-turn .clock.running')).toHaveCount(1);
  }
  await expectReadable(screen);
  const { width, height } = await screen.locator('.live-stage').boundingBox();
  expect([width > 1700, height > 700]).toEqual([true, true]);

  await playPuppets(holder, first.match, { slip: true });
  for (const page of [screen, watch]) await expect(page.locator('.blunder')).toHaveText(SLIP);
  await expect(channel.locator('.blunder')).toHaveText(
    new RegExp(`threw the win away.*${other}. now holds it`),
  );
  await expect(screen.locator('.stakes')).toHaveText(new RegExp(`.${other}. now holds the win`));
  await expect(region(channel, 'Verdict')).toContainText(new RegExp(`.${other}. holds the win`));
  for (const page of [screen, watch, channel]) await expectAccessible(page);

  await playPuppets(holder, first.match);
  const second = await leadingLeg(holder, tournament, 2);
  await expect(screen.locator('.aside-line')).toHaveText(/needs leg 2 for a draw/);
  await expect(screen.locator('.live-stage')).toHaveCount(1);
  await playPuppets(holder, second.match, { slip: true });
  // The podium waits for the end of the last duel.
  const announced = expect(screen.locator('.stakes')).toContainText('The duel is drawn');
  await Promise.all([announced, playPuppets(holder, second.match)]);

  const highlights = screen.getByRole('list', { name: 'Highlights' }).getByRole('link');
  await expect(highlights).toContainText([/Fastest win/, /Took (the most|one fewer)/]);
  await expectReadable(screen);
  await open(watch, `tournament/${tournament}`);
  await watch.getByRole('link', { name: /The trap|A costly slip/ }).click();
  await expect(region(watch, 'Review').locator('.verdict')).toHaveText('gave it away');
  await expect(status(watch)).toContainText('Showing move');
});

test('between people, the slip is shown only once the leg has ended', async ({ visit }) => {
  const { holder, tournament, first, favourite } = await duelOfPuppets(visit, false);
  const asked = [];
  const prepare = (page) => page.on('request', (request) => asked.push(request.url()));
  const screen = await visit(`#/tournament/${tournament}/projector`, { ...PROJECTOR, prepare });
  const spectator = await visit(`#/match/${first.match}`, { prepare });
  await expect(status(spectator)).toContainText(
    new RegExp(`.${favourite}. is meant to win this leg`),
  );
  const { ply } = await playPuppets(holder, first.match, { slip: true });
  await expect(moves(spectator)).toHaveCount(ply);
  await expect(screen.locator('.stakes')).toContainText('is meant to win');
  expect(asked.filter((url) => url.endsWith('analyse'))).toEqual([]);

  // Stepping back keeps a spectator at this leg, so that there is no hurry.
  await button(spectator, 'Start').click();
  const seen = expect(screen.locator('.blunder')).toHaveText(SLIP);
  await Promise.all([seen, playPuppets(holder, first.match)]);
  await expect(region(spectator, 'Moves').getByText('gave it away')).toHaveCount(1);
  await expect(button(spectator, 'Go to leg 2')).toBeVisible();
  await expect(status(spectator)).toContainText('Showing the start.');

  const second = await leadingLeg(holder, tournament, 2);
  await expect(screen.locator('.aside-line')).toHaveText(/time to beat\W+[\d.]+.s/i);
  await playPuppets(holder, second.match, { slip: true });
  const announced = expect(screen.locator('.stakes')).toContainText('won the duel');
  await Promise.all([announced, playPuppets(holder, second.match)]);
  await expect(screen.getByRole('list', { name: 'Highlights' })).toContainText('Closest duel');
});

test('a league’s podium and table put the exam first, and level engines share a place', async ({
  visit,
}) => {
  const holder = await visit();
  const { tournament } = await host(holder, { format: 'round_robin', engines: true, seed: 1 });
  await enterPuppets(holder, tournament, ['Ben', 'Ann'], { engine: true });
  const { standings } = await ask(holder, { type: 'follow', tournament });
  const exams = Object.fromEntries(standings.map(({ player }) => [player.id, 75]));
  const phone = await visit(`#/tournament/${tournament}`, {
    viewport: { width: 360, height: 600 },
  });
  await expect(phone.getByRole('main')).toContainText('Ben');
  await expect(phone.getByLabel('Your name')).toHaveCount(0);
  await ask(holder, { type: 'begin', tournament, exams });
  for (const leg of [1, 2]) {
    await playPuppets(holder, (await leadingLeg(holder, tournament, leg)).match);
  }
  await expect(phone.locator('.podium li')).toHaveText(/Ann.*Ben.*Exam 75.*2 points/);
  await expect(phone.locator('.place.first')).toHaveCount(2);
  await expect(phone.locator('.standings th:visible')).toHaveText([
    'Rank',
    'Player',
    'Exam',
    'Points',
  ]);
  await expect(region(phone, 'How it works')).toContainText('ranks before its points');
  await expectAccessible(phone);
});

test('the change of leg keeps the spectators’ chat and a half-typed line, as a reload does', async ({
  visit,
}) => {
  const { holder, first } = await duelOfPuppets(visit, false);
  const [one, another] = [
    await visit(`#/match/${first.match}`),
    await visit(`#/match/${first.match}`),
  ];
  for (const page of [one, another]) await expectLegInPlay(page, 1);
  await say(another, 'Ann has this');
  await expect(one.getByRole('log', { name: 'Messages' })).toContainText('Ann has this');
  const draft = one.getByRole('textbox', { name: 'Message' });
  await draft.fill('Not so fa');
  await playPuppets(holder, first.match);
  for (const page of [one, another]) await expectLegInPlay(page, 2);
  await expect(one.getByRole('log', { name: 'Messages' })).toContainText('Ann has this');
  await expect(draft).toBeFocused();
  await one.keyboard.type('st');
  await one.reload();
  await expect(draft).toHaveValue('Not so fast');
  await draft.press('Enter');
  await expect(another.locator('.said')).toHaveText(['Ann has this', 'Not so fast']);
  await one.reload();
  await expect(draft).toHaveValue('');
});

test('another site frames a match, a tournament and the channel, and reads the API', async ({
  browser,
  server,
  visit,
}) => {
  const players = await sitDown(visit, { game: 'Euclid', sizes: [25, 7], opponent: 'Anyone' });
  const { tournament } = await host(players[0], { title: 'Club night' });
  const sharer = await visit();
  const snippets = [];
  for (const path of [
    new URL(players[0].url()).hash.slice(2),
    `tournament/${tournament}`,
    'channel',
  ]) {
    await open(sharer, path);
    await button(sharer, 'Share').first().click();
    await sharer.getByText('Embed it in another site').click();
    snippets.push(await sharer.getByRole('textbox', { name: 'Code to embed' }).inputValue());
    await sharer.keyboard.press('Escape');
  }
  const html = `${snippets.join('')}<iframe src="${server.url}"></iframe>`;
  const site = createServer((_, response) =>
    response.setHeader('content-type', 'text/html').end(html),
  );
  await new Promise((resolve) => site.listen(0, '127.0.0.1', resolve));
  try {
    // The same host, so that the frames could reach this player's token if they looked.
    const storageState = await players[0].context().storageState();
    const page = await browser.newPage({ storageState });
    const sent = [];
    page.on('websocket', (socket) =>
      socket.on('framesent', ({ payload }) => sent.push(JSON.parse(payload).type)),
    );
    await page.goto(`http://127.0.0.1:${site.address().port}/`);
    const [match, contest, channel, whole] = [0, 1, 2, 3].map((place) =>
      page.locator('iframe').nth(place).contentFrame(),
    );
    await expect(contest.getByRole('heading', { level: 1 })).toHaveText('Club night');
    await move(players[0], 'End');
    for (const frame of [match, channel]) {
      await expect(frame.getByRole('img', { name: 'Piles of 4 and 7.' })).toBeVisible();
    }
    for (const frame of [match, contest, channel])
      await expect(frame.locator('button, input')).toHaveCount(0);
    await expect(whole.locator('.masthead')).toHaveCount(0);

    await server.stop('SIGTERM');
    await server.restart();
    await move(players[1]);
    await expect(match.getByRole('img', { name: 'Piles of 4 and 3.' })).toBeVisible();
    const allowed = ['watch', 'unwatch', 'follow', 'lobby', 'ping'];
    expect(sent.filter((type) => !allowed.includes(type))).toEqual([]);

    const read = await page.evaluate(async (root) => {
      const body = JSON.stringify({ game: { kind: 'euclid', piles: [25, 7] } });
      const headers = { 'content-type': 'application/json' };
      const analysis = await fetch(`${root}api/analyse`, { method: 'POST', headers, body });
      const missing = await fetch(`${root}api/matches/0`);
      return [(await analysis.json()).winner, (await missing.json()).code];
    }, server.url);
    expect(read).toEqual([0, 'no_such_match']);
    const opening = page.waitForEvent('popup');
    await match.getByRole('link', { name: 'Open on Lastmove' }).click();
    await expect(await opening).toHaveURL(players[0].url());
    await page.close();
  } finally {
    site.close();
    site.closeAllConnections();
  }
});
