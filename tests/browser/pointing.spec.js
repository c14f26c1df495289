// Every board, in every place, by mouse and by touch. Pieces are aimed at where they are drawn.

import { expect, SMALL_PHONE, test } from './support/fixtures.js';
import {
  board,
  button,
  create,
  moves,
  open,
  region,
  resign,
  result,
  spoken,
} from './support/play.js';

const PIECES = '.surface :is(.bead:not(.dead), .pile:has(.bar) .tile:not(.remainder))';
const confirm = (page) => page.locator('.confirm');

const HANDS = {
  mouse: {
    options: {},
    press: (locator) => locator.click(),
    aim: (page, { x, y }) => page.mouse.move(x, y),
    play: (page, { x, y }) => page.mouse.click(x, y),
  },
  touch: {
    options: SMALL_PHONE,
    press: (locator) => locator.tap(),
    aim: (page, { x, y }) => page.touchscreen.tap(x, y),
    play: (page) => confirm(page).tap(),
  },
};

/** The beads that can be painted, or the blocks that can be taken, once they have come to rest. */
async function targets(page) {
  await board(page).scrollIntoViewIfNeeded();
  await expect
    .poll(() =>
      board(page)
        .locator('svg')
        .evaluate((svg) => Math.abs(svg.clientWidth - svg.viewBox.baseVal.width)),
    )
    .toBeLessThanOrEqual(1);
  return page.locator(PIECES).evaluateAll((pieces) => {
    const sizeOf = (piece) =>
      Number(piece.closest('.pile')?.querySelector('.size').textContent.replaceAll(',', '') ?? 0);
    const larger = Math.max(...pieces.map(sizeOf));
    return pieces.flatMap((piece, index) => {
      const { x, y, width, height } = piece.getBoundingClientRect();
      return sizeOf(piece) === larger ? { index, x: x + width / 2, y: y + height / 2 } : [];
    });
  });
}

/** Aims at every piece, which must then be in the move chosen, and plays the last. */
async function playByHand(page, hand) {
  await expect(page.locator('.board.playable')).toBeVisible();
  const all = await targets(page);
  // From half to half, so that a piece is not still chosen for being next to the one before.
  const half = Math.ceil(all.length / 2);
  const inOrder = all
    .slice(0, half)
    .flatMap((target, at) => [target, ...all.slice(half + at, half + at + 1)]);
  for (const target of inOrder) {
    await hand.aim(page, target);
    const piece = page.locator(PIECES).nth(target.index);
    await expect(piece).toHaveClass(/chosen/);
    // A block is taken with those to its right, and no others.
    await expect(
      piece.locator('xpath=preceding-sibling::*[contains(@class, "tile chosen")]'),
    ).toHaveCount(0);
  }
  const [, chosen] = /^\w+ (.+)$/.exec(await confirm(page).textContent());
  await hand.play(page, inOrder.at(-1));
  return chosen;
}

/** Plays a move by hand, and hears that it was the one chosen. */
async function expectPlayable(page, hand) {
  const chosen = await playByHand(page, hand);
  await expect(spoken(page)).toContainText(
    new RegExp(`(painted beads?|took) ${chosen.replace('–', ' to ').replace(/^1 × /, '')}\\b`),
  );
}

/** A board that is only to be looked at takes no choice. */
async function expectStill(page, hand) {
  await expect(board(page)).toHaveRole('img');
  const all = await targets(page);
  const before = await page.locator('.caption').textContent();
  await hand.aim(page, all.at(-1));
  await expect(page.locator('.caption')).toHaveText(before);
}

const GAMES = [
  {
    game: 'Paint Chain',
    kind: 'paint_chain',
    sizes: [17, 3],
    againstBot: [17, 3],
    steps: [1, 2, 3, 4, 5, 6, 7, 8, 10],
    answers: { 10: 'Move second' },
    probed: [5, 6],
    large: {
      sizes: '1000-2',
      target: '.surface .arc',
      share: [0.98, 0.5],
      field: 'First bead',
      range: [245, 255],
    },
  },
  {
    game: 'Euclid',
    kind: 'euclid',
    sizes: [100, 23],
    // The move that is played by hand keeps the next one from being forced.
    againstBot: [60, 25],
    steps: [1, 2, 3, 4, 5, 6, 7, 9],
    answers: { 4: '2', 7: 'Move second', 9: 'Move second' },
    probed: [],
    large: {
      sizes: '7000-7',
      target: '.surface .gap path',
      share: [0.5, 0.5],
      field: 'Times',
      range: [480, 520],
    },
  },
];

for (const [name, hand] of Object.entries(HANDS)) {
  const options = { ...hand.options, reducedMotion: 'reduce' };

  for (const { game, kind, sizes, againstBot, steps, answers, probed, large } of GAMES) {
    test(`every step of the ${game} lesson is played by ${name}`, async ({ visit }) => {
      const page = await visit('#/learn', options);
      await expect(region(page, game)).toBeVisible();
      for (const step of steps) {
        await open(page, `learn/${kind}/${step}`);
        if (answers[step]) {
          await expectStill(page, hand);
          await hand.press(button(region(page, 'Question'), answers[step]));
        }
        if (probed.includes(step)) {
          await playByHand(page, hand);
          await expect(page.locator('.probes li')).toHaveCount(1);
        } else await expectPlayable(page, hand);
      }
    });

    test(`${game} is played by ${name} in a match and after its review`, async ({ visit }) => {
      const page = await visit('', options);
      await create(page, { game, sizes: againstBot, opponent: 'The bot', level: 'Perfect' });
      await expectPlayable(page, hand);
      await expect(moves(page)).toHaveCount(2);
      await resign(page);
      await hand.press(moves(page).first());
      await expectStill(page, hand);
      await hand.press(region(page, 'Review').getByRole('button', { name: /^Try/ }));
      await expect(result(page)).toHaveCount(0);
      await expectPlayable(page, hand);
    });

    test(`${game} is played by ${name} in a puzzle, in analysis and from a chosen start`, async ({
      visit,
    }) => {
      const page = await visit(`#/puzzles/${kind}/2/1`, options);
      await expectPlayable(page, hand);

      await open(page, `analysis/${kind}/${sizes.join('-')}`);
      await expectPlayable(page, hand);
      await expectPlayable(page, hand);

      await open(page, `analysis/${kind}/${large.sizes}?quiet=1`);
      await targets(page);
      const box = await page
        .locator(large.target)
        .evaluate((shape) => shape.getBoundingClientRect().toJSON());
      await hand.aim(page, {
        x: box.x + box.width * large.share[0],
        y: box.y + box.height * large.share[1],
      });
      await expect(page.getByLabel(large.field)).not.toHaveValue('');
      const aimed = Number(await page.getByLabel(large.field).inputValue());
      expect(aimed).toBeGreaterThan(large.range[0]);
      expect(aimed).toBeLessThan(large.range[1]);

      await open(page, `play/${kind}/${againstBot.join('-')}`);
      await expectStill(page, hand);
      await hand.press(button(page, 'Move first'));
      await expectPlayable(page, hand);
    });
  }
}
