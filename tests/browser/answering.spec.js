// Challenges and rematches go only to those who can answer, and each answer is heard.

import { notices } from './support/attention.js';
import { expect, test } from './support/fixtures.js';
import { ask, button, open, resign, result, sitDown, stored } from './support/play.js';

const RING = { game: 'Paint Chain', sizes: [20, 2] };
const challengeLink = (page) => page.getByRole('link', { name: /^Challenge/ });

test('a challenge after a private match is private, and its refusal is told by name', async ({
  visit,
}) => {
  const [ada, emmy] = await sitDown(visit, RING);
  await ask(emmy, { type: 'rename', name: 'Emmy' });
  await resign(ada);
  await challengeLink(ada).click();
  await expect(ada.getByRole('checkbox', { name: 'List it in public' })).not.toBeChecked();
  await button(ada, 'Send the challenge').click();
  await expect(ada).toHaveURL(/#\/match\//);
  const { match, private: isPrivate } = await stored(ada);
  expect(isPrivate).toBe(true);
  await open(ada, 'learn');
  await ask(emmy, { type: 'decline', match });
  await expect(notices(ada).locator('.offer')).toContainText(/Emmy. declined your challenge\./);
});

for (const how of ['blocked', 'banned', 'an engine that has left']) {
  test(`neither a rematch nor a challenge is offered against someone ${how}`, async ({
    server,
    visit,
  }) => {
    const page = await visit();
    const { match } = await ask(page, { type: 'create', game: { kind: 'euclid', piles: [25, 7] } });
    await open(page, `match/${match}`);
    const join = ([match, engine]) =>
      new Promise((resolve) => {
        globalThis.rival = new WebSocket(new URL('ws', location.href.replace('http', 'ws')));
        const send = (body) => globalThis.rival.send(JSON.stringify(body));
        globalThis.rival.onopen = () => send({ type: 'hello', name: 'Rival', engine });
        globalThis.rival.onmessage = ({ data }) => {
          const { type, player } = JSON.parse(data);
          if (type !== 'welcome') return;
          send({ type: 'join', match });
          resolve(player.id);
        };
      });
    const holder = await visit();
    const rival = await holder.evaluate(join, [match, how.includes('engine')]);
    await resign(page);
    await expect(button(page, 'Rematch')).toBeVisible();

    if (how === 'blocked') await ask(page, { type: 'block', player: rival });
    else if (how === 'banned') await server.command('player', 'ban', rival);
    else await holder.evaluate(() => globalThis.rival.close());
    await expect(button(page, 'Rematch')).toHaveCount(0);
    await page.reload();
    await expect(result(page)).toContainText('You resigned.');
    await expect(button(page, 'Rematch').or(challengeLink(page))).toHaveCount(0);
  });
}
