// The page's copy of the bare rules must agree with the server's.

import { rules as euclid } from '../../client/games/euclid/rules.js';
import { rules as paintChain } from '../../client/games/paint-chain/rules.js';
import { expect, test } from './support/fixtures.js';

test.use({ serverFlags: ['--no-rate-limits'] });

function generator(seed) {
  let state = seed * 7919 + 1;
  return (below) => {
    state = (state * 48271) % 2147483647;
    return state % below;
  };
}

test('random games have the same moves, positions and ends', async ({ server, request }) => {
  for (let seed = 0; seed < 40; seed++) {
    const random = generator(seed);
    const beads = 1 + random(16);
    const game =
      seed % 2 === 0
        ? { kind: 'paint_chain', beads, paint: 1 + random(Math.min(beads, 4)) }
        : { kind: 'euclid', piles: [1 + random(40), 1 + random(40)] };
    const rules = (game.piles ? euclid : paintChain)(game);
    const moves = [];
    let mine = rules.start;
    for (let isOver = false; !isOver; ) {
      const move = game.piles ? { multiple: random(4) } : { start: random(beads + 1) };
      const isLegal = rules.isLegal(mine, move);
      const data = { game, moves: [...moves, move] };
      const answer = await request.post(`${server.url}api/analyse`, { data });
      expect(answer.ok(), `seed ${seed}`).toBe(isLegal);
      if (!isLegal) continue;
      mine = rules.play(mine, move, moves.length % 2);
      moves.push(move);
      const { position, turn } = await answer.json();
      expect(mine, `seed ${seed}`).toEqual(position);
      isOver = rules.isOver(position);
      expect(isOver, `seed ${seed}`).toBe(turn === null);
    }
  }
});
