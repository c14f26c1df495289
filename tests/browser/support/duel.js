// What people do in a duel.

import { expect } from '@playwright/test';
import { beadPoint, button, choose, moves, open, region, ask as send, stored } from './play.js';
import { ask, take } from './study.js';

export const legs = (page) => page.getByRole('list', { name: 'Legs' }).getByRole('listitem');

export async function expectLegInPlay(page, leg) {
  const inPlay = page.locator('.match:has(.on-turn) .legs [aria-current]');
  await expect(inPlay).toContainText(`Leg ${leg}`);
}

/** Creates a duel with ten minutes a leg, from the home page. Gives its link. */
export async function createDuel(page, game, opponent = 'A friend', ...choices) {
  await choose(page, game, opponent, 'Duel', '10+5', ...choices);
  await button(page, 'Create match').click();
  await expect(page).toHaveURL(/#\/match\//);
  return page.url();
}

/** Like `createDuel` for Euclid, but listed in public, as a program would make it. */
export async function openDuel(page) {
  await expect(region(page, 'Euclid')).toBeVisible();
  const clock = { initial_ms: 600_000, increment_ms: 5000 };
  const terms = { game: { kind: 'euclid' }, difficulty: 2, duel: true, clock };
  await open(page, `match/${(await send(page, { type: 'create', ...terms })).match}`);
  return page.url();
}

/** Plays the solver's move as the page's device would: by touch, or else by mouse or keyboard. */
export async function playBest(page) {
  await expect(page.locator('.board.playable')).toBeVisible();
  const { game, moves: line, opening } = await stored(page);
  const { move } = (await ask(page, 'analyse', { game, moves: line })).hints;
  if (game.kind === 'euclid') await take(page, move.multiple);
  else {
    const point = await beadPoint(page, move.start + (game.paint - 1) / 2, game.beads);
    if (await page.evaluate(() => navigator.maxTouchPoints > 0)) {
      await page.touchscreen.tap(...point);
      await page.locator('.confirm').tap();
    } else await page.mouse.click(...point);
  }
  await expect(moves(page).nth(line.length - opening)).toBeAttached();
}

/** The pages of the two players of the leg that they show, by seat. */
export async function bySeat(players) {
  const isFirst = await players[0].locator('.seat-0 .you').isVisible();
  return isFirst ? players : players.toReversed();
}

/** Has both play their best, until the leg ends or each has made `most` moves. Gives the leg. */
export async function playLeg(players, most = Infinity) {
  const seated = await bySeat(players);
  for (;;) {
    const leg = await stored(players[0]);
    if (leg.result || leg.ply - leg.opening >= 2 * most) return leg;
    await playBest(seated[leg.turn]);
  }
}

export async function giveUp(page) {
  await button(page, 'Resign').click();
  await button(page.getByRole('dialog'), 'Resign').click();
}

/** Resigns after a move each, since sooner would make the duel void. */
export async function resignLeg(loser, winner) {
  await playLeg([loser, winner], 1);
  await giveUp(loser);
}
