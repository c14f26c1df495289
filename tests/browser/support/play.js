// What people do on the page.

import { expect, placeOf } from './fixtures.js';

export const PASSWORD = 'a long password';

export const button = (scope, name) => scope.getByRole('button', { name, exact: true });
export const region = (page, name) => page.getByRole('region', { name, exact: true });
export const board = (page) => page.locator('.surface');
export const status = (page) => page.locator('.status');
export const result = (page) => region(page, 'Result');
export const moves = (page) => region(page, 'Moves').locator('.notation');
export const seat = (page, index) => page.locator('.seat').nth(index);
export const spoken = (page) => page.getByRole('log', { name: 'Announcements' });
export const matchId = (page) => page.url().split('/').at(-1);

/** Follows one of the header's links, through the menu where the header is too narrow for it. */
export async function goTo(page, name) {
  const link = page.getByRole('banner').getByRole('link', { name, exact: true });
  await expect(page.getByRole('banner')).toBeVisible();
  if (await link.isVisible()) return link.click();
  await button(page, 'Menu').click();
  return page.getByRole('dialog').getByRole('link', { name, exact: true }).click();
}

/** Goes to another path as a link would, and waits for the page before it to have gone. */
export async function open(page, path) {
  const before = await page.getByRole('main').elementHandle();
  await page.goto(new URL(`#/${path}`, page.url()).href);
  await before.waitForElementState('hidden');
}

/** The match on the page, as the server has it. */
export async function stored(page) {
  const address = new URL(`api/matches/${matchId(page)}`, page.url());
  return (await page.request.get(address.href)).json();
}

/** A board that waits for the player, and so not one whose only move is about to play itself. */
export const awaitingMove = (page) => page.locator('.board.playable:not(.forced)');

/** Opens a game's dialog, and makes some choices in it. Gives the dialog. */
export async function choose(page, game, ...choices) {
  await button(region(page, game), 'Play someone').click();
  const dialog = page.getByRole('dialog');
  for (const name of choices.filter(Boolean)) {
    const radio = dialog.getByRole('radio', { name, exact: true, includeHidden: true });
    await expect(radio).toBeAttached();
    if (await radio.isHidden()) await dialog.getByText('Start and seat').click();
    await radio.check();
  }
  return dialog;
}

/** Looks for a stranger, on the terms that were last chosen but for these. */
export async function seek(page, game, ...choices) {
  await button(await choose(page, game, 'Anyone', ...choices), 'Find an opponent').click();
}

/** Fills in a game's dialog. `sizes` picks the start, and `clock` is in seconds. */
export async function fillCustom(page, { game, sizes, opponent, level, order = 'First', clock }) {
  const [time, start] = [clock ? 'Other' : 'Untimed', sizes ? 'My own sizes' : 'Dealt'];
  const choices = [opponent ?? 'A friend', level, 'Single match', time, start, order];
  const dialog = await choose(page, game, ...choices);
  const numbers = [...(clock ? [0, clock, 0] : []), ...(sizes ?? [])];
  for (const [index, value] of numbers.entries()) {
    await dialog.getByRole('textbox').nth(index).fill(String(value));
  }
}

/** Creates a match in which the creator moves first, unless told otherwise. Gives its link. */
export async function create(page, setup) {
  await fillCustom(page, setup);
  await button(page, 'Create match').click();
  await expect(board(page)).toBeVisible();
  return page.url();
}

/** Seats two new people at a match, and gives their pages in order of play. */
export async function sitDown(visit, setup, firstOptions) {
  const first = await visit('', firstOptions);
  const second = await visit(await create(first, setup));
  await button(second, 'Take the seat').click();
  await expect(status(first)).toContainText('Your turn');
  await expect(status(second)).toContainText('to move');
  return [first, second];
}

/** Waits for the turn, then chooses a move with `keys` and plays it. */
export async function move(page, ...keys) {
  await expect(awaitingMove(page)).toBeVisible();
  for (const key of [...(keys.length > 0 ? keys : ['Home']), 'Enter']) await board(page).press(key);
}

/** Has two players move in turn until the match ends. Gives the winner's page, then the loser's. */
export async function playOut(players) {
  for (const page of players) await expect(page.getByRole('application')).toBeVisible();
  // A dealt start may leave either seat to move.
  let first;
  await expect(async () => {
    const turns = await Promise.all(players.map((page) => awaitingMove(page).count()));
    expect(turns.toSorted()).toEqual([0, 1]);
    first = turns.indexOf(1);
  }).toPass();
  const made = await moves(players[0]).count();
  for (let ply = 0; ; ply++) {
    const [mover, other] = [players[(first + ply) % 2], players[(first + ply + 1) % 2]];
    await move(mover, 'End');
    await expect(moves(other)).toHaveCount(made + ply + 1);
    if (await result(other).isVisible()) return [mover, other];
  }
}

export async function resign(page) {
  await button(page, 'Resign').click();
  await button(page.getByRole('dialog'), 'Resign').click();
  await expect(result(page)).toContainText('You resigned.');
}

export async function say(page, text) {
  await page.getByRole('textbox', { name: 'Message' }).fill(text);
  await button(page, 'Send').click();
}

/** Fills in one of the account page's forms, field by field, and sends it. */
export async function submit(page, title, ...values) {
  const form = region(page, title);
  for (const [index, value] of values.entries()) await form.locator('input').nth(index).fill(value);
  await form.getByRole('button').click();
  return form;
}

/** Opens the home page as a new account. */
export async function register(visit, name) {
  const page = await visit('#/account');
  await submit(page, 'Create an account', name, PASSWORD);
  await expect(region(page, 'Euclid')).toBeVisible();
  await expect(page.locator('.masthead .me')).toHaveText(name);
  return page;
}

/** Where a bead of the ring is on the screen; a fraction lies between two. */
export async function beadPoint(page, bead, beads) {
  await board(page).scrollIntoViewIfNeeded();
  const { x, y, width } = await placeOf(board(page));
  const angle = (2 * Math.PI * bead) / beads;
  const [centre, radius] = [width / 2, width * 0.42];
  return [x + centre + radius * Math.sin(angle), y + centre - radius * Math.cos(angle)];
}

/** Sends a request on the page's own socket, to set a scene. Gives the reply. */
export function ask(page, body) {
  return page.evaluate(async (sent) => {
    const { packed } = await import(document.querySelector('[type=module]').src);
    const { request } = packed['net/socket.js'];
    return request(sent);
  }, body);
}

/** Tells the page that its tab has been hidden, or shown again. */
export function setHidden(page, isHidden) {
  return page.evaluate((value) => {
    Object.defineProperty(document, 'hidden', { value, configurable: true });
    document.dispatchEvent(new Event('visibilitychange', { bubbles: true }));
  }, isHidden);
}
