// Nobody misses the start of a match, and nobody is taken out of one.

import { bell, expectCount, inbox, letTabsAct, notices, sendAs } from './support/attention.js';
import { createDuel, expectLegInPlay, giveUp } from './support/duel.js';
import { expect, expectAccessible } from './support/fixtures.js';
import { test } from './support/network.js';
import {
  ask,
  button,
  create,
  goTo,
  matchId,
  move,
  moves,
  open,
  region,
  resign,
  result,
  seek,
  setHidden,
  sitDown,
  status,
} from './support/play.js';

import { enterSockets, host } from './support/tournaments.js';

const UNTIMED = { game: 'Paint Chain', sizes: [20, 2] };
const TIMED = { ...UNTIMED, clock: 600 };
const WITH_CLOCK = { prepare: (page) => page.clock.install() };

async function join(visit, address) {
  const page = await visit(new URL(address).hash);
  await button(page, 'Take the seat').click();
  await expect(status(page)).toContainText('to move');
  return page;
}

test('a host who is elsewhere is brought to a timed match, and to its rematch', async ({
  visit,
  network,
}) => {
  network.delay(200);
  const host = await visit(network.to());
  const address = await create(host, TIMED);
  await goTo(host, 'Puzzles');
  const friend = await join(visit, address);
  await expect(host).toHaveURL(address);
  await resign(host);
  await button(host, 'Rematch').click();
  await goTo(host, 'Puzzles');
  await expect(button(friend, 'Accept rematch')).toBeVisible();
  network.refuse();
  await button(friend, 'Accept rematch').click();
  await expect(status(friend)).toContainText('Your turn');
  network.restore();
  await expect(host).toHaveURL(network.to(friend.url()));
});

test('only the tab used last is brought in, once, and not while it is hidden', async ({
  visit,
}) => {
  const host = await visit('', WITH_CLOCK);
  const address = await create(host, TIMED);
  await goTo(host, 'Puzzles');
  const tab = await host.context().newPage();
  await tab.goto(new URL('#/learn', address).href);
  await expectCount(tab, 0);
  for (const page of [host, tab]) await setHidden(page, true);
  await join(visit, address);
  for (const page of [host, tab]) await expectCount(page, 1);
  await letTabsAct(host);
  await expect(tab).toHaveURL(/learn$/);

  for (const page of [host, tab]) await setHidden(page, false);
  await expect(status(tab)).toContainText('Your turn');
  await tab.goBack();
  await letTabsAct(host);
  await expect(host).toHaveURL(/puzzles$/);
  await expect(tab).toHaveURL(/learn$/);
});

test('an untimed match is only offered', async ({ visit }) => {
  const host = await visit('', WITH_CLOCK);
  const address = await create(host, UNTIMED);
  await goTo(host, 'Puzzles');
  await join(visit, address);
  await expect(notices(host).locator('.offer')).toContainText('has begun');
  await host.clock.fastForward(60_000);
  await expect(host).toHaveURL(/puzzles$/);
  await notices(host).getByRole('link', { name: 'Open' }).click();
  await expect(status(host)).toContainText('Your turn');
  await expectCount(host, 0);
});

test('a timed match is never left for another, which is only pointed to', async ({ visit }) => {
  const host = await visit('', WITH_CLOCK);
  const invitation = await create(host, TIMED);
  await goTo(host, 'Play');
  const playing = await create(host, { ...TIMED, opponent: 'The bot' });
  await join(visit, invitation);
  await expectCount(host, 1);
  await letTabsAct(host);
  await expect(host).toHaveURL(playing);
  await expect(notices(host).locator('.offer')).toHaveCount(0);
  await button(host, 'Resign').click();
  await button(host.getByRole('dialog'), 'Resign').click();
  await expect(result(host)).toBeVisible();
  await host.getByRole('link', { name: 'Go to the match' }).click();
  await expect(host).toHaveURL(invitation);
});

test('a duel that is accepted during a timed match waits, and nothing leads into it', async ({
  visit,
}) => {
  const host = await visit('', WITH_CLOCK);
  const invitation = await createDuel(host, 'Euclid');
  await goTo(host, 'Play');
  const playing = await create(host, { ...TIMED, opponent: 'The bot' });
  await move(host);
  await expect(moves(host)).toHaveCount(2);
  const friend = await visit(invitation);
  await button(friend, 'Take the seat').click();
  const way = region(host, 'Your timed match');
  await expect(way).toHaveText('Another match is waiting for you. Finish this one first.');
  await bell(host).click();
  await expect(inbox(host)).toContainText('Your duel with');
  await expect(inbox(host).getByRole('link')).toHaveCount(0);
  await host.keyboard.press('Escape');

  await goTo(host, 'Learn');
  await letTabsAct(host);
  await expect(way).toContainText('The clock is running in your match.');
  await way.getByRole('link').click();
  await expect(host).toHaveURL(playing);
  await expect(friend.getByText('The start is secret')).toBeVisible();
  await resign(host);
  await expect(way).toContainText('Your timed match is waiting.');
  await way.getByRole('link').click();
  for (const page of [host, friend]) await expectLegInPlay(page, 1);
});

test('nothing is accepted during a timed match, and every page leads back', async ({ visit }) => {
  const [first, second] = await sitDown(visit, TIMED);
  for (const page of [first, second]) await move(page);
  const address = second.url();
  const way = region(second, 'Your timed match');
  const { player } = await ask(second, { type: 'rename', name: 'Emmy' });
  await ask(await visit(), { type: 'challenge', player: player.id, game: { kind: 'euclid' } });
  await bell(second).click();
  await expect(button(inbox(second), 'Decline')).toBeVisible();
  await expect(inbox(second)).toContainText('Finish your timed match');
  await expect(button(second, 'Accept')).toHaveCount(0);
  await expect(way).toHaveCount(0);

  // It is not their turn, so the inbox has nothing of the match.
  await inbox(second)
    .getByRole('link', { name: /challenges you/ })
    .click();
  await expect(region(second, 'Invitation')).toContainText('Finish your timed match');
  await expect(button(second, 'Accept')).toHaveCount(0);
  await second.reload();
  await expect(way).toContainText('The clock is running');
  await second.setViewportSize({ width: 360, height: 600 });
  await expectAccessible(second);
  await way.getByRole('link').click();
  await expect(second).toHaveURL(address);
  await expect(way).toHaveCount(0);
  await second.goBack();
  await expect(way).toBeVisible();
  await resign(first);
  await expect(way).toHaveCount(0);
  await expect(button(second, 'Accept')).toBeVisible();
});

for (const clock of ['3+2', 'Untimed']) {
  test(`a link that dies at the moment of pairing still finds its match: ${clock}`, async ({
    visit,
    network,
  }) => {
    const [page, other] = [await visit(network.to()), await visit()];
    await page.evaluate(() => {
      new MutationObserver(() => {
        globalThis.saidNobody ||= document.body.textContent.includes('Nobody yet');
      }).observe(document.body, { subtree: true, childList: true, characterData: true });
    });
    await seek(page, 'Euclid', clock);
    await expect(region(other, 'Open matches')).toContainText('1 player looking');
    network.blackHole('down');
    await seek(other, 'Euclid', clock);
    await expect(other).toHaveURL(/#\/match/);
    await expect(notices(page).locator('.trouble')).toBeVisible();
    network.restore();
    await expect(page).toHaveURL(network.to(other.url()));
    expect(await page.evaluate(() => globalThis.saidNobody)).toBe(false);
    await expect(notices(page).locator('.seeking')).toHaveCount(0);
    expect((await sendAs(other, [{ type: 'lobby' }]))[0].seeks).toEqual([]);
  });
}

test('a search ends on returning to a timed match, or beginning one in another tab', async ({
  visit,
}) => {
  const [first, second] = await sitDown(visit, TIMED);
  const [id, watcher] = [matchId(first), await visit()];
  const open = region(watcher, 'Open matches');
  await move(first);
  await move(second);
  await goTo(first, 'Play');
  await expectCount(first, 1);
  await seek(first, 'Euclid', '3+2');
  await expect(open).toContainText('1 player looking');
  await first.goBack();
  await expect(open).toHaveCount(0);
  expect(matchId(first)).toBe(id);
  await resign(first);

  await goTo(first, 'Play');
  await seek(first, 'Euclid', '3+2');
  await expect(open).toContainText('1 player looking');
  const tab = await first.context().newPage();
  await tab.goto(first.url());
  await create(tab, { ...TIMED, opponent: 'The bot' });
  await expect(open).toHaveCount(0);
  await expect(notices(first).locator('.seeking')).toHaveCount(0);
});

test('a match in view only dismisses its start, and home asks for the list once', async ({
  visit,
}) => {
  const sent = [];
  const prepare = async (page) => {
    await page.clock.install();
    page.on('websocket', (socket) =>
      socket.on('framesent', ({ payload }) => sent.push(JSON.parse(payload).type)),
    );
  };
  const host = await visit('', { prepare });
  const address = await create(host, UNTIMED);
  await host.clock.pauseAt(Date.now() + 2000);
  sent.length = 0;
  const friend = await join(visit, address);
  for (const [ply, page] of [host, friend, host, friend].entries()) {
    await ask(page, { type: 'move', match: matchId(host), ply, move: { start: 4 * ply } });
  }
  await host.clock.resume();
  await host.clock.fastForward(11_000);
  await expect(moves(host)).toHaveCount(4);
  await goTo(host, 'Play');
  await expect(host.locator(`main a[href$="${matchId(friend)}"]`).first()).toBeVisible();
  await letTabsAct(host);
  expect(sent.filter((type) => ['dismiss', 'my_matches', 'inbox'].includes(type))).toEqual([
    'dismiss',
    'my_matches',
  ]);
});

test('home keeps up with a challenge taken elsewhere, a new name and a quiet ending', async ({
  visit,
}) => {
  const [home, rival] = [await visit('', WITH_CLOCK), await visit()];
  const { player } = await ask(home, { type: 'rename', name: 'Ann' });
  const game = { kind: 'paint_chain', beads: 20, paint: 2 };
  const clock = { initial_ms: 600_000, increment_ms: 0 };
  const { match } = await ask(rival, {
    type: 'challenge',
    player: player.id,
    game,
    clock,
    seat: 0,
  });
  await expectCount(home, 1);
  await sendAs(home, [{ type: 'join', match }]);
  const row = region(home, 'Your matches').locator(`a[href$="${match}"]`);
  await expect(row).toBeVisible();

  await ask(rival, { type: 'move', match, ply: 0, move: { start: 0 } });
  await expect(region(home, 'Your timed match')).toBeVisible();
  await ask(rival, { type: 'rename', name: 'Benjamin' });
  await expect(row).toContainText('Benjamin');

  // With the clock stopped, only the inbox can prompt the page to look again.
  await home.clock.pauseAt(Date.now() + 2000);
  await sendAs(home, [{ type: 'resign', match }]);
  const left = row.or(region(home, 'Your timed match'));
  await expect.poll(() => home.clock.runFor(50).then(() => left.count())).toBe(0);
});

test('an entrant who is in another timed match is paired only after it', async ({ visit }) => {
  const [organiser, entrant] = [await visit(), await visit()];
  const { tournament } = await host(organiser);
  await ask(entrant, { type: 'enter', tournament });
  await open(entrant, `tournament/${tournament}`);
  await enterSockets(organiser, tournament, ['Ben']);
  await goTo(entrant, 'Play');
  let latest;
  entrant.on('websocket', (socket) =>
    socket.on('framesent', ({ payload }) => {
      latest = /"type":"((un)?follow)"/.exec(payload)?.[1] ?? latest;
    }),
  );
  await entrant.reload();
  await create(entrant, { ...TIMED, opponent: 'The bot' });
  await move(entrant);
  await expect(moves(entrant)).toHaveCount(2);
  await expect.poll(() => latest).toBe('unfollow');
  await ask(entrant, { type: 'ping' });
  expect(await ask(organiser, { type: 'begin', tournament })).toMatchObject({ playing: 0 });
  await giveUp(entrant);
  await expectLegInPlay(entrant, 1);
});
