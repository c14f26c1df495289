import { expect, expectAccessible, PHONE, test } from './support/fixtures.js';
import {
  board,
  button,
  move,
  moves,
  region,
  resign,
  result,
  sitDown,
  status,
  stored,
} from './support/play.js';
import {
  crosses,
  link,
  playBySolver,
  playUntilResult,
  take,
  ticks,
  winOut,
} from './support/study.js';

const review = (page) => region(page, 'Review');
const verdicts = (page) => region(page, 'Moves').locator('.verdict');

test('a player loses to a bot, is shown why, retries from there and wins', async ({ visit }) => {
  const page = await visit('#/play/euclid/45-19?bot=perfect');
  await button(page, 'Move first').click();
  await take(page, 1);
  await expect(moves(page)).toHaveCount(2);
  await take(page, 1);
  await playUntilResult(page, () => move(page));
  await expect(result(page)).toContainText('You lost');

  await expect(review(page).locator('.judged')).toContainText('Move 3gave it away');
  await expect(review(page)).toContainText('Taking 2 × 7 wins: it leaves 7 and 5');
  await expect(review(page).getByRole('img')).toHaveAccessibleName(
    /^Who held the win: You from the start, then .Perfect bot. from move 3\.$/,
  );
  await expect(verdicts(page)).toContainText(['kept the win', 'forced', 'gave it away', 'forced']);
  await expectAccessible(page);

  await button(page, 'Show move 3').click();
  await expect(board(page)).toHaveAccessibleName(/Piles of 7 and 19/);
  await expect(page.locator('.caption')).toHaveText('19 − 1 × 7 = 12');
  await expect(ticks(page)).toHaveCount(1);
  await expect(crosses(page)).toHaveCount(1);
  await expect(review(page).locator('.judged .gist')).toHaveText(/^Taking 2 × 7 wins/);
  await expect(page.locator('.surface .pointed')).toHaveCount(1);
  await page.getByText('Why, in numbers').click();
  await expect(review(page)).toContainText('2.714, above φ');
  await expectAccessible(page);

  await button(page, 'Try again from here').click();
  await expect(status(page)).toContainText('Your turn');
  await expect(region(page, 'Moves')).toContainText('The start has 2 moves already made.');
  await winOut(page);
  await expect(result(page)).toContainText('You won');
  await expect(review(page)).toContainText('You held the win from the start');
  await expect(page.locator('.lanes .slip, .verdict.gave_it_away')).toHaveCount(0);
  const seats = [{}, { bot: 'perfect' }];
  expect(await stored(page)).toMatchObject({ opening: 2, rated: false, seats });
});

test('slips before a retry’s start get no cross in its review', async ({ visit }) => {
  const page = await visit('#/play/euclid/45-19?moves=1.1.1.1&bot=easy');
  await button(page, 'Move second').click();
  await winOut(page);
  await expect(review(page)).toContainText('You held the win from the start');
  await expect(page.locator('.lanes .slip, .verdict.gave_it_away')).toHaveCount(0);
});

test('on a phone, a lost ring is reviewed with its values, and retried', async ({ visit }) => {
  const page = await visit('#/play/paint_chain/23-3?moves=0&bot=perfect', PHONE);
  await button(page, 'Move first').tap();
  await expect(status(page)).toContainText('Your turn');
  await playBySolver(page, { paint: 3, wins: false });
  await playUntilResult(page, () => move(page));
  await expect(link(page, 'Take the lesson.')).toHaveAttribute('href', '#/learn/paint_chain');
  await button(page, 'Show move 2').tap();
  await expect(review(page)).toContainText('splits the row of 20 into 4 and 13');
  await expect(ticks(page)).toHaveCount(4);
  await page.getByText('Why, in numbers').tap();
  await expect(page.locator('.row-label')).toHaveText('20 (2)');
  await expect(review(page).getByRole('table')).toContainText('xor 2');
  await expectAccessible(page);

  await button(page, 'Review the move after').tap();
  await expect(review(page).locator('.judged')).toContainText('Move 3kept the win');
  await button(page, 'Back to the result').tap();
  await expect(board(page)).toHaveAccessibleName(/No row is long enough/);
  await button(page, 'Try again').tap();
  await expect(status(page)).toContainText('Your turn');
  await winOut(page, 3);
  await expect(result(page)).toContainText('You won');
});

test('two people and a later reader each get their review', async ({ visit }) => {
  const [first, second] = await sitDown(visit, { game: 'Euclid', sizes: [25, 7] });
  await take(first, 3);
  await expect(status(second)).toContainText('Your turn');
  await expect(review(second)).toHaveCount(0);
  await resign(second);

  await expect(review(second)).toContainText('You held the win when the match ended.');
  await expect(button(second, 'Try again')).toHaveCount(0);
  await expect(button(first, 'Try again')).toBeVisible();

  const reader = await visit(first.url());
  await moves(reader).first().click();
  await expect(board(reader)).toHaveAccessibleName(/Piles of 25 and 7/);
  await expect(link(reader, 'Play from here')).toHaveAttribute('href', '#/play/euclid/25-7');
  await link(reader, 'Analyse').click();
  await expect(reader).toHaveURL(/#\/analysis\/euclid\/25-7\?moves=3&at=0$/);

  await button(second, 'Play it out').click();
  await expect(status(second)).toContainText('Your turn');
  await winOut(second);
  await expect(result(second)).toContainText('You won');
});
