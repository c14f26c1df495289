import {
  bySeat,
  createDuel,
  expectLegInPlay,
  giveUp,
  legs,
  openDuel,
  playBest,
  playLeg,
  resignLeg,
} from './support/duel.js';
import { expectFit } from './support/fit.js';
import { expect, expectAccessible, placeOf, SMALL_PHONE } from './support/fixtures.js';
import { test } from './support/network.js';
import {
  ask,
  board,
  button,
  choose,
  create,
  goTo,
  matchId,
  move,
  moves,
  open,
  region,
  register,
  result,
  status,
  stored,
} from './support/play.js';
import { ask as get, link, take } from './support/study.js';

const HELP = '.hints, .verdict, .mark, .win-strip, .review, main a[href*=analysis]';
const CLOCK = { initial_ms: 600_000, increment_ms: 0 };

const verdictSwitch = (page) => page.getByRole('checkbox', { name: 'Show who wins' });

async function sitDownToDuel(visit, game, options) {
  const host = await visit('', options);
  const guest = await visit(await createDuel(host, game));
  await button(guest, 'Take the seat').click();
  for (const page of [host, guest]) await expectLegInPlay(page, 1);
  return [host, guest];
}

test('two people duel, by touch and by mouse, through a reload, while a third watches', async ({
  visit,
}) => {
  const players = await sitDownToDuel(visit, 'Paint Chain', SMALL_PHONE);
  const [phone, desk] = players;
  const firstLeg = phone.url();
  const spectator = await visit(firstLeg);
  const everyone = [...players, spectator];
  const { duel, opening } = await stored(phone);
  const seated = await bySeat(players);
  const [leader, chaser] = [seated[duel.favourite], seated[1 - duel.favourite]];
  await expect(legs(leader)).toContainText(['Yours to win', 'Theirs to win']);
  await expect(legs(chaser)).toContainText(['Theirs to win', 'Yours to win']);
  await expect(legs(spectator)).toContainText(['’s to win', '’s to win']);
  await expect(region(spectator, 'Moves')).toContainText(`The start has ${opening} moves`);
  await expect(moves(spectator)).toHaveCount(0);
  for (const page of everyone) await expect(page.locator(HELP)).toHaveCount(0);
  await expect(verdictSwitch(spectator)).toBeVisible();
  await expectAccessible(phone);
  await expectFit(phone);
  await phone.setViewportSize(SMALL_PHONE.viewport);
  await playLeg(players, 1);
  const place = await placeOf(board(phone));

  await playLeg(players);
  await expect(phone.getByText(/Leg 2 begins in \d/)).toBeInViewport();
  expect(await placeOf(board(phone))).toEqual(place);
  await expect(status(leader)).toContainText('You won leg 1');
  for (const page of players) await expect(page.locator(`.ending, ${HELP}`)).toHaveCount(0);
  await desk.reload();
  for (const page of everyone) await expectLegInPlay(page, 2);
  await expect(status(chaser)).toContainText(/Time to beat: [\d.]+\ss. You have used/);
  await expect(status(leader)).toContainText('They have used');
  await expectFit(phone);
  await phone.setViewportSize(SMALL_PHONE.viewport);
  await open(spectator, `match/${duel.id}`);
  await expect(spectator).toHaveURL(desk.url());

  const last = await playLeg(players);
  const winner = (await bySeat(players))[last.duel.result.winner];
  const loser = players.find((page) => page !== winner);
  await expect(result(winner)).toContainText('You won the duel');
  await expect(result(loser)).toContainText('You lost the duel');
  await expect(result(spectator)).toContainText(
    /One leg each, and .+ won faster: in [\d.]+.s, against [\d.]+.s for/,
  );
  await expect(result(winner)).toContainText(/your win was faster: [\d.]+.s, against their/);
  await expect(result(loser)).toContainText(/their win was faster: [\d.]+.s, against your/);
  await expect(region(chaser, 'Review')).toContainText('You held the win from the start');
  await expectAccessible(phone);

  for (const page of players) await link(page, 'Review leg 1').click();
  await expect(region(leader, 'Review')).toContainText(/leg 1.*You held the win from the start/);
  await expect(result(winner)).toContainText('You won the duel');
  await expect(result(loser)).toContainText('You lost the duel');
  await expect(legs(chaser).last()).toContainText('You won');
  await expect(phone).toHaveURL(firstLeg);
  await expect(desk.locator('.slip')).toHaveCount(0);
  await button(region(desk, 'Moves'), 'Start').click();
  await expect(region(desk, 'Review').locator('.verdict')).toHaveCount(0);
  await link(result(desk), 'Go to leg 2').click();
  await expect(button(desk, 'Rematch')).toBeVisible();
});

test('a player who has thrown their leg away is not told that they can force a win', async ({
  visit,
}) => {
  const players = await sitDownToDuel(visit, 'Euclid');
  const seated = await bySeat(players);
  const owner = seated[(await stored(players[0])).duel.favourite];
  for (;;) {
    const { game, moves: line, turn } = await stored(owner);
    const { choices, winning_moves } = await get(owner, 'analyse', { game, moves: line });
    if (seated[turn] === owner && choices > 1) {
      await take(owner, winning_moves[0].multiple === choices ? choices - 1 : choices);
      await expect(moves(owner)).toHaveCount(line.length + 1);
      break;
    }
    await playBest(seated[turn]);
  }
  await expect(status(owner)).toContainText('This is your leg. Be quick');
});

test('a second leg allows for a slow page, and says what an upset in the first has changed', async ({
  network,
  visit,
}) => {
  const host = await visit();
  const address = await openDuel(host);
  const guest = await visit(network.to(address), SMALL_PHONE);
  await button(guest, 'Take the seat').tap();
  for (const page of [host, guest]) await expectLegInPlay(page, 1);
  const seated = await bySeat([host, guest]);
  const { favourite } = (await stored(host)).duel;
  const [behind, ahead] = [seated[favourite], seated[1 - favourite]];
  await resignLeg(behind, ahead);
  await expect(status(guest)).toContainText('won leg 1');
  network.refuse();
  await expectLegInPlay(host, 2);
  expect(await host.locator('.match').textContent()).not.toContain('Away');
  await expect(host.locator('.seats')).toContainText('Away');
  network.restore();
  await expectLegInPlay(guest, 2);
  await expect(legs(behind).last()).toContainText('Upset needed');
  await expect(status(behind)).toContainText(/time to beat/i);
  await expect(legs(ahead).last()).toContainText('Yours to win');
  await expect(status(ahead)).toContainText('Win leg 2 as well, at any speed.');
  await giveUp(behind);
  await expect(result(ahead)).toContainText('resigned leg 2.');
});

test('a link lost between the legs leads to the second, or to the result', async ({
  network,
  visit,
}) => {
  const host = await visit();
  const address = network.to(await openDuel(host));
  const guest = await visit(address, SMALL_PHONE);
  await button(guest, 'Take the seat').tap();
  for (const page of [host, guest]) await expectLegInPlay(page, 1);
  const spectator = await visit(address);
  await expectLegInPlay(spectator, 1);
  await playLeg([host, guest], 1);
  network.refuse();
  await giveUp(host);
  await expect(status(host)).toContainText(/won leg 1Time to beat: .* You resigned/);
  await expectLegInPlay(host, 2);
  network.restore();
  for (const page of [guest, spectator]) await expectLegInPlay(page, 2);

  network.refuse();
  await giveUp(host);
  await expect(result(host)).toContainText('You lost the duel');
  network.restore();
  await expect(result(guest)).toContainText('You won the duel');
  await expect(result(spectator)).toContainText('two legs to none');
  await goTo(host, 'Watch');
  await expect(region(host, 'Just finished').getByRole('listitem')).toHaveText([
    /beat .*Euclid · 10\+5 · Duel · Difficulty 2 · 2–0/,
  ]);
});

test('a duel outlasts a crash between its legs, and another in the second', async ({
  server,
  visit,
}) => {
  const players = await sitDownToDuel(visit, 'Euclid');
  const everyone = [...players, await visit(players[0].url())];
  await expectLegInPlay(everyone[2], 1);
  async function crash() {
    await server.stop('SIGKILL');
    for (const page of everyone) await expect(page.getByText(/Reconnecting/).first()).toBeVisible();
    await server.restart();
  }
  await resignLeg(...players);
  await expect(status(players[0])).toContainText('won leg 1');
  const score = await legs(players[1]).first().textContent();
  await crash();
  for (const page of everyone) await expectLegInPlay(page, 2);
  await playLeg(players, 1);
  await crash();
  await expect(legs(players[1]).first()).toHaveText(score);
  await giveUp(players[1]);
  for (const page of everyone) await expect(result(page)).toContainText('One leg each');
});

test('rated play is a duel on the clock, and a program’s single match is not offered', async ({
  visit,
}) => {
  const [ada, emmy] = [await register(visit, 'Ada'), await register(visit, 'Emmy')];
  await ask(emmy, { type: 'seek', game: { kind: 'euclid' }, clock: CLOCK, rated: true });
  await ask(emmy, { type: 'create', game: { kind: 'euclid' }, rated: true });
  await ask(emmy, { type: 'create', game: { kind: 'paint_chain' } });
  await expect(region(ada, 'Open matches').getByRole('listitem')).toHaveText([/Paint Chain/]);

  await choose(ada, 'Euclid', 'A friend');
  const radio = (name) => ada.getByRole('dialog').getByRole('radio', { name });
  const rated = ada.getByRole('dialog').getByRole('checkbox', { name: 'Rated' });
  await rated.check();
  await radio('Single match').check();
  await expect(rated).not.toBeChecked();
  await rated.check();
  await expect(radio('Duel')).toBeChecked();
  await expect(radio('Untimed')).toHaveCount(0);
  await button(ada, 'Create match').click();
  await expect(ada.locator('.match-title')).toContainText('3+2 · Rated duel');
});

test('a duel with the bot goes on from another page, and has a rematch', async ({ visit }) => {
  const page = await visit();
  await createDuel(page, 'Paint Chain', 'The bot', 'Perfect', '4');
  async function resignOnSecondTurn() {
    await playBest(page);
    await expect(page.locator('.board.playable')).toBeVisible();
    await giveUp(page);
  }
  await expectLegInPlay(page, 1);
  await expect(region(page, 'Hints')).toBeVisible();
  await resignOnSecondTurn();
  await expect(status(page)).toContainText(/Perfect bot. won leg 1/);
  await goTo(page, 'Learn');
  await expectLegInPlay(page, 2);
  await giveUp(page);
  await expect(result(page)).toContainText(
    'You lost the duelYou resigned leg 2. It ended two legs to none.',
  );

  await button(page, 'Rematch').click();
  await expectLegInPlay(page, 1);
  await expect(page.locator('.seat', { hasText: 'Perfect bot' })).toContainText('1 win');
  await expect(page.locator('.way-back')).toHaveCount(0);
});

test('a start stays secret until both players are there', async ({ visit }) => {
  const [host, guest] = [await visit(), await visit('', SMALL_PHONE)];
  async function expectSecret(page) {
    await expect(page.getByText('The start is secret')).toBeVisible();
    await expect(page.locator('.surface, .moves, .mini .picture')).toHaveCount(0);
    await expect(page.getByRole('main')).not.toContainText(/\d+ and \d+ ·/);
  }
  await openDuel(host);
  const id = matchId(host);
  await expectSecret(host);
  await expect(region(guest, 'Open matches')).toContainText('Euclid · 10+5 · Duel · Difficulty 2');
  await host.goBack();
  await expectSecret(host);
  await host.goto('about:blank');

  await open(guest, `match/${id}`);
  await expect(region(guest, 'Invitation')).toContainText('the faster win takes it');
  await expectSecret(guest);
  await expectAccessible(guest);
  await button(guest, 'Take the seat').tap();
  await expect(button(guest, 'Abort at no cost')).toBeVisible();
  await expectSecret(guest);

  await host.goBack();
  for (const page of [host, guest]) await expectLegInPlay(page, 1);
  const [a, b] = (await stored(guest)).game.piles;
  await expect(board(guest)).toHaveAccessibleName(new RegExp(`Piles of ${a} and ${b}\\.`));
  await button(guest, 'Resign').tap();
  await expect(guest.getByRole('dialog')).toContainText('the whole duel is void');
  await button(guest, 'Call it off').tap();
  await expect(result(host)).toContainText('The duel is void');
});

test('a challenge to a duel, and its one result, are told in the inbox', async ({ visit }) => {
  const [ada, emmy] = [await visit(), await visit()];
  const { player } = await ask(emmy, { type: 'rename', name: 'Emmy' });
  await open(ada, `challenge/${player.id}?game=euclid`);
  await ada.getByRole('radio', { name: 'Duel' }).check();
  await button(ada, 'Send the challenge').click();
  await expect(emmy.locator('.offer')).toContainText(
    'challenges you to a duel.Euclid · 3+2 · Duel',
  );
  await link(emmy, 'Open').click();
  await button(emmy, 'Accept').click();
  for (const page of [ada, emmy]) await expectLegInPlay(page, 1);
  await resignLeg(ada, emmy);
  for (const page of [ada, emmy]) await expectLegInPlay(page, 2);
  await goTo(emmy, 'Learn');
  await giveUp(ada);
  await emmy.locator('.bell').click();
  await expect(emmy.getByRole('dialog').getByRole('listitem')).toContainText([
    'You won the duel with',
  ]);
  await expect(emmy.getByRole('dialog').getByRole('listitem')).toHaveCount(1);
});

test('a tournament’s duel gives no help and no rematch, and leads back', async ({ visit }) => {
  const players = [await visit(), await visit()];
  const { tournament } = await ask(players[0], {
    type: 'host',
    game: { kind: 'euclid' },
    difficulty: 2,
    format: 'round_robin',
    clock: CLOCK,
  });
  for (const page of players) {
    await ask(page, { type: 'enter', tournament });
    await open(page, `tournament/${tournament}`);
  }
  await ask(players[0], { type: 'begin', tournament });
  for (const page of players) await expectLegInPlay(page, 1);
  const spectator = await visit(players[0].url());
  for (const leg of [1, 2]) {
    for (const page of [...players, spectator]) {
      await expectLegInPlay(page, leg);
      await expect(page.locator(HELP)).toHaveCount(0);
    }
    await expect(verdictSwitch(spectator)).toHaveCount(0);
    await expect(legs(spectator).nth(leg - 1)).toContainText(/to win|Upset needed/);
    await resignLeg(...players);
  }
  await expect(result(players[1])).toContainText('You won the duel');
  await expect(button(players[1], 'Rematch')).toHaveCount(0);
  await link(result(spectator), 'Back to the tournament').click();
  await expect(spectator).toHaveURL(new RegExp(`#/tournament/${tournament}`));
});

test('the difficulty is remembered, and dealt moves are nobody’s', async ({ visit }) => {
  const page = await visit();
  const difficulty = (scope, name) =>
    scope.getByRole('group', { name: 'Difficulty' }).getByRole('radio', { name });
  await expect(difficulty(await choose(page, 'Paint Chain'), '2')).toBeChecked();
  await difficulty(page, '5').check();
  await page.reload();
  await expect(difficulty(await choose(page, 'Euclid'), '5')).toBeChecked();
  await button(page, 'Create match').click();
  await expect(board(page)).toBeVisible();
  expect(Math.max(...(await stored(page)).game.piles)).toBeGreaterThanOrEqual(1000);

  await open(page, 'play/euclid');
  await expect(page.locator('.match-title')).toContainText(/\d,\d{3}/);
  await difficulty(page, '1').check();
  await expect(page.locator('.match-title')).toContainText(/ \d\d? and \d\d?$/);

  // After an odd number of dealt moves, it is the second seat that moves first.
  const json = {
    game: { kind: 'paint_chain', beads: 30, paint: 3 },
    moves: [0, 8, 20].map((start) => ({ start })),
  };
  await page.route('**/api/deal/paint_chain?difficulty=1', (route) => route.fulfill({ json }));
  await goTo(page, 'Play');
  await create(page, { game: 'Paint Chain', opponent: 'The bot', order: 'First' });
  await expect(status(page)).toContainText('Your turn');
  await expect(region(page, 'Moves')).toContainText('The start has 3 moves already made.');
  await expect(moves(page)).toHaveCount(0);

  await open(page, 'local/paint_chain');
  await move(page);
  await page.reload();
  await button(page, 'Take back').click();
  await expect(button(page, 'Take back')).toBeDisabled();
  await expect(region(page, 'Moves')).toContainText('The start has 3 moves already made.');
  await expect(moves(page)).toHaveCount(0);
});
