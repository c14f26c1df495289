import { execFileSync } from 'node:child_process';
import { expect, expectAccessible, test } from './support/fixtures.js';
import { faultyLink } from './support/link.js';
import { button, create, region, register, resign, status } from './support/play.js';

test.use({ serverFlags: ['--no-rate-limits'] });

/** Sends a request on the page's own socket, and gives the reply. */
const send = (page, body) =>
  page.evaluate(async (body) => {
    const { packed } = await import(document.querySelector('[type=module]').src);
    const { request } = packed['net/socket.js'];
    return request(body);
  }, body);

async function start(page, pile, terms) {
  const game = { kind: 'euclid', piles: [pile, 7] };
  return (await send(page, { type: 'create', game, seat: 0, ...terms })).match;
}

async function end(page, match) {
  await send(page, { type: 'resign', match });
  await send(page, { type: 'unwatch', match });
}

/** The rows of Just finished, of Ada's profile, and of her own history. */
async function listsOf(visit, ada) {
  await ada.goto(new URL('#/player/Ada', ada.url()).href);
  const lists = [
    region(await visit('#/watch'), 'Just finished'),
    region(await visit('#/player/Ada'), 'Matches'),
    region(ada, 'Matches'),
  ];
  return lists.map((list) => list.getByRole('listitem'));
}

test('a long match that has just ended comes first', async ({ visit }) => {
  const ada = await register(visit, 'Ada');
  const long = await start(ada, 999, { bot: 'easy' });
  for (let pile = 30; pile <= 50; pile++) await end(ada, await start(ada, pile, { bot: 'easy' }));
  await end(ada, long);
  for (const rows of await listsOf(visit, ada)) {
    await expect(rows.nth(0)).toContainText('999 and 7');
    await expect(rows.nth(1)).toContainText('50 and 7');
  }
});

test('a row has the day on which its match ended', async ({ visit }) => {
  const ada = await register(visit, 'Ada');
  await end(ada, await start(ada, 25, { bot: 'easy' }));
  const prepare = (page) =>
    page.route('**/api/matches?*', async (route) => {
      const json = await (await route.fetch()).json();
      expect(json.matches[0].ended_at).toBeGreaterThanOrEqual(json.matches[0].created_at);
      json.matches[0].ended_at = Date.UTC(2101, 2, 4, 12);
      await route.fulfill({ json });
    });
  const page = await visit('#/watch', { prepare, timezoneId: 'UTC' });
  await expect(region(page, 'Just finished')).toContainText('4 Mar 2101');
});

test('cancelled invitations do not empty a list', async ({ visit }) => {
  const ada = await register(visit, 'Ada');
  await end(ada, await start(ada, 25, { bot: 'easy' }));
  for (let cancelled = 0; cancelled < 20; cancelled++) await end(ada, await start(ada, 40));
  for (const rows of await listsOf(visit, ada)) {
    await expect(rows).toContainText('25 and 7');
    await expect(button(rows.page(), 'Older matches')).toHaveCount(0);
  }
});

const DAMAGE = `
import sqlite3, sys, uuid
with sqlite3.connect(sys.argv[1]) as db:
    db.execute("UPDATE events SET body = x'ffffff' WHERE match_id = ?", [uuid.UUID(sys.argv[2]).bytes])
`;

test('a damaged match says so once, and spoils nothing else', async ({ server, visit }) => {
  const [ada, bob] = [await register(visit, 'Ada'), await register(visit, 'Bob')];
  const terms = { bot: 'easy' };
  const [damaged, sound] = [await start(ada, 25, terms), await start(bob, 30, terms)];
  const finished = await create(ada, { game: 'Euclid', sizes: [40, 7], opponent: 'The bot' });
  await resign(ada);
  await end(ada, await start(ada, 45, { bot: 'easy' }));

  await ada.goto(`${server.url}#/match/${damaged}`);
  await bob.goto(`${server.url}#/match/${sound}`);
  await expect(status(ada)).toContainText('Your turn');

  await server.stop('SIGTERM');
  for (const id of [damaged, finished.split('/').at(-1)]) {
    execFileSync('python3', ['-c', DAMAGE, server.database, id]);
  }
  await server.restart();

  const link = faultyLink();
  const reader = await visit(ada.url(), { prepare: link.prepare });
  for (const page of [ada, reader]) {
    await expect(page.getByRole('main')).toContainText('This match is damaged');
  }
  await expectAccessible(reader);

  await send(bob, { type: 'move', match: sound, ply: 0, move: { multiple: 3 } });

  await expect((await visit('#/channel')).getByRole('main')).toContainText('30 and 7');
  await ada.getByRole('link', { name: 'Find a match' }).click();
  await expect(region(ada, 'Live now').getByRole('listitem')).toContainText('Bob');
  for (const rows of await listsOf(visit, ada)) await expect(rows).toContainText('45 and 7');
  expect(link.sent.filter(({ type }) => type === 'watch')).toHaveLength(1);
});

test('a rating chart starts from 1500 only if it has every match', async ({ visit }) => {
  await register(visit, 'Ada');
  const history = [1662, 1540].map((value) => ({ value, at: 0, match: null }));
  const rating = { value: 1540, provisional: false };
  const ratings = [
    { kind: 'euclid', rating, matches: 2, history },
    { kind: 'paint_chain', rating, matches: 3, history },
  ];
  const prepare = (page) =>
    page.route('**/api/players/*', async (route) => {
      await route.fulfill({ json: { ...(await (await route.fetch()).json()), ratings } });
    });
  const page = await visit('#/player/Ada', { prepare });
  const chart = (game) => region(page, `${game} rating`).getByRole('img');
  await expect(chart('Euclid')).toHaveAccessibleName(/^Rating from 1500 to 1540/);
  await expect(chart('Paint Chain')).toHaveAccessibleName(/^Rating from 1662 to 1540/);
});
