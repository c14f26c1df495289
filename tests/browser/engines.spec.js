// One match in three browser engines: Firefox and WebKit play by mouse, and Chromium watches.

import { test } from './support/engines.js';
import { expect } from './support/fixtures.js';

/** Each move is the piece to click, counted in the order of drawing, and the move that it makes. */
const MATCHES = [
  {
    game: 'Paint Chain',
    start: 'paint_chain/14-3',
    pieces: '.surface .bead:not(.dead) .face',
    moves: [
      [4, '3–5'],
      [4, '9–11'],
      [1, '6–8'],
      [2, '13–1'],
    ],
  },
  {
    game: 'Euclid',
    start: 'euclid/100-23',
    // Of the larger pile, the one whose bar has a remainder or several blocks.
    pieces: '.surface .bar:has(.tile + .tile) .tile:not(.remainder) .face',
    moves: [
      [1, '100 − 3 × 23 = 31'],
      [0, '31 − 1 × 23 = 8'],
      [0, '23 − 2 × 8 = 7'],
      [0, '8 − 1 × 7 = 1'],
      [0, '7 − 7 × 1 = 0'],
    ],
  },
];

const textsOf = (page, selector) =>
  page.evaluate(
    (selector) => [...document.querySelectorAll(selector)].map(({ textContent }) => textContent),
    selector,
  );

const expectTexts = (page, selector) =>
  expect.poll(() => textsOf(page, selector), { message: selector, intervals: [50] });

/** Runs in the page. The middle of an element, if it is in view and has come to rest. */
async function restingPoint([selector, index]) {
  const middle = () => {
    const box = document.querySelectorAll(selector)[index]?.getBoundingClientRect();
    return box && [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
  };
  const before = middle();
  for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
  const isMoving = document
    .getAnimations()
    .some(({ playState, effect }) => playState === 'running' && effect.target.closest('.surface'));
  const isAtRest = before && !isMoving && String(before) === String(middle());
  return isAtRest && document.elementFromPoint(...before) ? before : null;
}

async function click(page, selector, index = 0) {
  let point;
  await expect(async () => {
    point = await page.evaluate(restingPoint, [selector, index]);
    expect(point, `${selector}, number ${index}, at rest`).not.toBeNull();
  }).toPass({ intervals: [50], timeout: 30_000 });
  await page.mouse.click(...point);
}

/** Runs in the page. What is wrong with the look of the board. */
function flawsOfBoard(selector) {
  const pieces = [...document.querySelectorAll(selector)];
  if (pieces.length === 0) return ['There are no pieces.'];
  const board = document.querySelector('.surface svg').getBoundingClientRect();
  const screen = new DOMRect(0, 0, innerWidth, innerHeight);
  const boxes = pieces.map((piece) => piece.getBoundingClientRect());
  const fills = pieces.map((piece) => getComputedStyle(piece).fill);
  const isInside = (inner, { left, top, right, bottom }) =>
    inner.left >= left && inner.top >= top && inner.right <= right && inner.bottom <= bottom;
  // Without its style a shape is black.
  const isLight = (fill) => /^rgb\((\d+)/.exec(fill)?.[1] > 128;
  const places = new Set(boxes.map(({ x, y }) => [x, y].map(Math.round).join()));
  return [
    (board.width < 400 || board.height < 250) && `The board is ${board.width} × ${board.height}.`,
    !isInside(board, screen) && 'The board is off the screen.',
    !boxes.every((box) => isInside(box, board)) && 'A piece is off the board.',
    boxes.some(({ width, height }) => width < 20 || height < 20) && 'A piece is tiny.',
    places.size < pieces.length && 'One piece is on top of another.',
    !fills.every(isLight) && `The pieces are filled with ${[...new Set(fills)]}.`,
  ].filter(Boolean);
}

for (const { game, start, pieces, moves } of MATCHES) {
  test(`Firefox plays WebKit at ${game} while Chromium watches`, async ({
    server,
    firefox,
    webkit,
    visit,
  }) => {
    await firefox.goto(`${server.url}#/play/${start}?friend=1`);
    await click(firefox, '.seat-choice button');
    await expect(firefox).toHaveURL(/#\/match\//);
    await webkit.goto(firefox.url());
    await click(webkit, '.invitation .primary');
    const chromium = await visit(firefox.url());
    const pages = { firefox, webkit, chromium };
    const players = [firefox, webkit];

    for (const [name, page] of Object.entries(pages)) {
      await expect.poll(() => page.evaluate(flawsOfBoard, pieces), name).toEqual([]);
    }

    for (const [ply, [piece]] of moves.entries()) {
      await click(players[ply % 2], `.board.playable ${pieces}`, piece);
      const played = moves.slice(0, ply + 1).map(([, notation]) => notation);
      for (const page of Object.values(pages)) await expectTexts(page, '.notation').toEqual(played);
    }

    const seat = (moves.length - 1) % 2;
    const [winner] = await textsOf(chromium, `.seat-${seat} .who bdi`);
    await expectTexts(players[seat], '.ending h2').toEqual(['You won']);
    await expectTexts(players[1 - seat], '.ending h2').toEqual(['You lost']);
    await expect(chromium.locator('.ending h2')).toHaveText(new RegExp(`^\\W?${winner}\\W? won$`));
  });
}
