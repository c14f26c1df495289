// Before a match gets going: waiting for a host, cancelling, and challenges.

import { countTones, tones } from './support/attention.js';
import { expect, expectAccessible, SMALL_PHONE, test } from './support/fixtures.js';
import { faultyLink } from './support/link.js';
import {
  ask,
  button,
  create,
  move,
  moves,
  open,
  region,
  resign,
  result,
  seat,
  setHidden,
  sitDown,
  status,
  stored,
} from './support/play.js';

const TIMED = { game: 'Euclid', clock: 600 };

/** A friend sits down while the host's phone is in another app. */
async function sitDownWithoutHost(visit) {
  const host = await visit('', SMALL_PHONE);
  const friend = await visit(await create(host, TIMED));
  await expect(button(friend, 'Take the seat')).toBeVisible();
  await setHidden(host, true);
  await expect(seat(friend, 0)).toContainText('Away');
  await button(friend, 'Take the seat').click();
  await expect(status(friend)).toContainText('Waiting up to 5 min for them to arrive.');
  return [host, friend];
}

test('a match waits for a host whose phone is in another app', async ({ visit }) => {
  const [host, friend] = await sitDownWithoutHost(visit);
  await setHidden(host, false);
  await expect(button(friend, 'Resign')).toBeVisible();
  await move(host);
  await expect(moves(friend)).toHaveCount(1);
});

test('a hidden desktop is waited for and called, unless it is in the lobby', async ({ visit }) => {
  const host = await visit('', { prepare: countTones });
  const friend = await visit(await create(host, TIMED));
  await setHidden(host, true);
  await expect(seat(friend, 0)).toContainText('Away');
  const before = await tones(host);
  await button(friend, 'Take the seat').click();
  await expect(status(friend)).toContainText('Waiting up to 5 min');
  await expect.poll(() => tones(host)).toBeGreaterThan(before);
  await setHidden(host, false);
  await expect(status(host)).toContainText('Your turn');

  const listed = await visit();
  const offer = { type: 'create', game: { kind: 'euclid' }, private: false };
  const { match } = await ask(listed, offer);
  await open(listed, `match/${match}`);
  await expect(region(listed, 'Invitation')).toBeVisible();
  await setHidden(listed, true);
  await ask(listed, { type: 'ping' });
  // The lobby is cached. Only an edition with this later offer in it was made after the hiding.
  const later = await ask(host, offer);
  await expect
    .poll(async () => (await ask(listed, { type: 'lobby' })).open.map((each) => each.match).sort())
    .toEqual([match, later.match].sort());
});

test('whoever waits for a host can abort at no cost', async ({ visit }) => {
  const [, friend] = await sitDownWithoutHost(visit);
  await expect(button(friend, 'Resign')).toHaveCount(0);
  await button(friend, 'Abort at no cost').click();
  await expect(result(friend)).toContainText('Match aborted');
});

test('a rematch waits for the hidden phone that offered it', async ({ visit }) => {
  const [other, phone] = [await visit(), await visit('', SMALL_PHONE)];
  await other.goto(await create(phone, { ...TIMED, order: 'Second' }));
  await button(other, 'Take the seat').click();
  await resign(phone);
  await button(phone, 'Rematch').tap();
  await expect(button(phone, 'Withdraw offer')).toBeVisible();
  await setHidden(phone, true);
  await button(other, 'Accept rematch').click();
  await expect(status(other)).toContainText('Waiting up to 5 min');
  await setHidden(phone, false);
  await move(phone);
  await expect(moves(other)).toHaveCount(1);
});

test('cancelling as the friend sits down loses nothing', async ({ visit }) => {
  const link = faultyLink();
  const host = await visit('', { prepare: link.prepare });
  const friend = await visit(await create(host, { game: 'Euclid' }));
  link.hold();
  await button(friend, 'Take the seat').click();
  await expect(status(friend)).toContainText('to move');
  await button(host, 'Cancel match').click();
  link.release();
  await expect(host.getByText('The match has already begun.')).toBeVisible();
  await expect(status(host)).toContainText('Your turn');
  expect((await stored(host)).status).toBe('playing');
});

test('a challenge is for one player, who declines or accepts', async ({ visit }) => {
  const [host, wanted] = [await visit(), await visit('', SMALL_PHONE)];
  const { player } = await ask(wanted, { type: 'rename', name: 'Emmy' });
  const challenge = async () => {
    const body = { type: 'challenge', player: player.id, game: { kind: 'euclid' }, seat: 0 };
    const { match } = await ask(host, body);
    for (const page of [host, wanted]) await open(page, `match/${match}`);
  };
  await challenge();
  const stranger = await visit(host.url());
  for (const page of [host, stranger]) {
    await expect(region(page, 'Invitation')).toContainText(/Waiting for .Emmy/);
    await expect(region(page, 'Invitation').getByRole('button')).toHaveCount(0);
  }
  await expect(region(wanted, 'Invitation')).toContainText('challenges you');
  await expectAccessible(wanted);
  await button(region(wanted, 'Invitation'), 'Decline').tap();
  await expect(result(wanted)).toContainText('You declined to play.');
  await expect(result(host)).toContainText(/Emmy. declined to play/);

  await challenge();
  await button(region(wanted, 'Invitation'), 'Accept').click();
  await expect(status(host)).toContainText('Your turn');
});

test('a finished match offers to challenge its other players', async ({ visit }) => {
  const [first] = await sitDown(visit, { game: 'Euclid' });
  const links = (page) => page.getByRole('link', { name: /^Challenge / });
  await expect(links(first)).toHaveCount(0);
  await resign(first);
  const { seats } = await stored(first);
  await expect(links(first)).toHaveAttribute(
    'href',
    `#/challenge/${seats[1].id}?game=euclid&private`,
  );
  await expect(links(await visit(first.url()))).toHaveCount(2);
});
