// A match over a link that is slow, cut or silent.

import { expect } from './support/fixtures.js';
import { test } from './support/network.js';
import { button, create, move, moves, status } from './support/play.js';

const reconnecting = (page) => page.getByText('Reconnecting…');

/** Seats two people. The first to move is behind the network. */
async function sitDown(visit, network, options) {
  const far = await visit();
  const address = await create(far, { game: 'Paint Chain', sizes: [12, 2], order: 'Second' });
  const near = await visit(network.to(address), options);
  await button(near, 'Take the seat').click();
  await expect(status(near)).toContainText('Your turn');
  return [near, far];
}

test('a move made while the link is refused lands when it returns', async ({ visit, network }) => {
  const [near, far] = await sitDown(visit, network);
  network.refuse();
  await expect(reconnecting(near)).toBeVisible();
  await move(near);
  network.restore();
  await expect(moves(far)).toHaveText(['0–1']);
});
