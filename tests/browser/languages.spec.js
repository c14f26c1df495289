import { argumentsOf } from './support/catalogue.js';
import { POSITION } from './support/classes.js';
import { expect, expectAccessible, test } from './support/fixtures.js';
import { ask, board, button, create, move, open, status, stored } from './support/play.js';
import { sources } from './support/sources.js';
import { ask as get, playBySolver, take } from './support/study.js';
import { enterSockets, host } from './support/tournaments.js';
import { catalogueOf, pseudoCatalogue, reading } from './support/words.js';

const [english, chinese, pseudo] = [catalogueOf('en'), catalogueOf('zh'), pseudoCatalogue()];
const NARROW = { viewport: { width: 360, height: 600 }, hasTouch: true, isMobile: true };
const WIDE = { viewport: { width: 1280, height: 800 } };
const IN_CHINESE = { locale: 'zh-CN' };
const IN_PSEUDO = {
  prepare: (page) => page.route('**/en.json?*', (route) => route.fulfill({ json: pseudo })),
};

test('every catalogue has every sentence, with the same arguments', () => {
  const shape = (catalogue) =>
    Object.entries(catalogue).map(([key, entry]) => {
      const names = [...argumentsOf(entry)].filter((name) => name !== 'count').sort();
      return `${key}(${names}) ${typeof (entry.other ?? entry)}`;
    });
  for (const { path, text } of sources('client/locales', /\.json$/)) {
    expect(shape(JSON.parse(text)), path).toEqual(shape(english));
  }
});

for (const [languages, chosen] of [
  [['zh-CN', 'en'], 'zh'],
  [['fr-FR', 'zh-Hans-SG'], 'zh'],
  [['en-US', 'zh'], 'en'],
  [['de'], 'en'],
]) {
  test(`a browser that prefers ${languages} downloads only ${chosen}`, async ({ visit }) => {
    const fetched = [];
    const page = await visit('', {
      async prepare(page) {
        page.on('request', (request) => fetched.push(/locales\/(.*)/.exec(request.url())?.[1]));
        await page.addInitScript((value) => {
          Object.defineProperty(navigator, 'languages', { value });
        }, languages);
      },
    });
    const words = catalogueOf(chosen);
    await expect(button(page, words['shell.language'])).toBeVisible();
    await expect(page.locator('html')).toHaveAttribute('lang', words['format.locale']);
    expect(fetched.filter(Boolean)).toEqual([`${chosen}.json?first`]);
  });
}

test('each player reads their own language, and a switch is remembered', async ({ visit }) => {
  const first = await visit();
  const address = await create(first, { game: 'Euclid', sizes: [25, 7] });
  const second = await visit(address, { ...IN_CHINESE, ...NARROW });
  await button(second, chinese['invitation.take_the_seat']).tap();
  await expect(status(first)).toContainText('Your turn');
  await take(first, 1);
  await expect(status(second)).toContainText(chinese['status.your_turn']);

  await second.getByLabel(chinese['chat.message']).fill('half a li');
  await button(second, chinese['shell.menu']).tap();
  await button(second, chinese['shell.language']).tap();
  await expectAccessible(second);
  await button(second, 'English').tap();
  await expect(status(second)).toContainText('Your turn');
  await expect(second).toHaveTitle(/Your turn/);
  await expect(second.getByRole('textbox', { name: 'Message' })).toHaveValue('half a li');
  await expect(second.getByRole('main')).not.toContainText(/\p{sc=Han}/u);
  await second.reload();
  await take(second, 1);
  await expect(status(first)).toContainText('Your turn');
  await expect(second.getByRole('region', { name: 'Moves' })).toBeVisible();
});

test('a switch keeps a puzzle half solved, and rewords a lesson', async ({ visit }) => {
  const page = await visit('#/puzzles/euclid/3/7');
  await playBySolver(page);
  await button(page, 'Hint: the idea').click();
  await expect(page.locator('.told p')).toHaveCount(1);
  const piles = await page.locator('.pile .size').allTextContents();
  await button(page, 'Language').click();
  await button(page, '简体中文').click();
  await expect(page.locator('main')).not.toContainText(/[a-z]{2}/);
  await expect(page).toHaveTitle(/^\p{sc=Han}/u);
  await expect(page.locator('.told p')).toHaveCount(1);
  await expect(page.locator('.pile .size')).toHaveText(piles);

  await open(page, 'learn/euclid/1');
  await button(page, chinese['shell.language']).click();
  await button(page, 'English').click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Empty a pile');
});

test('a switch keeps a lesson’s step where it was, and whatever is typed', async ({ visit }) => {
  const page = await visit('#/learn/euclid/4');
  const switchTo = async (name) => {
    await page.locator('.masthead .settings button').first().click();
    await button(page, name).click();
    await expect(page.getByRole('dialog')).toBeHidden();
  };
  for (const answer of ['0', '1', '2']) {
    if ((await page.locator('.answers').isVisible()) || answer === '0')
      await button(page, answer).click();
  }
  await playBySolver(page);
  await expect(status(page)).toContainText('Your turn');
  const piles = await page.locator('.pile .size').allTextContents();
  await switchTo('简体中文');
  await expect(page.locator('main')).not.toContainText(/[a-z]{2}/);
  await expect(page.locator('.pile .size')).toHaveText(piles);

  for (const [path, name] of [
    ['judge', 'English'],
    ['account', '简体中文'],
    ['', 'English'],
  ]) {
    await open(page, path);
    const field = page.locator('main :is(input, textarea):not([readonly])').last();
    await field.fill('Stan wins');
    await switchTo(name);
    await expect(field).toHaveValue('Stan wins');
  }
});

async function takeBest(page, game, moves) {
  await take(page, (await get(page, 'analyse', { game, moves })).hints.move.multiple);
}

/** Answers, asks for every hint and wins, by what the board says aloud. */
async function finishStep(page) {
  const onward = page.named('lesson.next').or(page.named('lesson.to_ladder'));
  const [answers, playable] = ['.answers .button:not(.wrong)', '.board.playable'].map((selector) =>
    page.locator(selector),
  );
  for (;;) {
    await expect(onward.or(answers).or(playable).first()).toBeVisible();
    if (await onward.first().isVisible()) return onward.first();
    if (await answers.first().isVisible()) await answers.first().click();
    else {
      if (await page.named('hints.ask_who_wins').isVisible()) {
        for (const key of ['who_wins', 'idea', 'move']) await page.press(`hints.ask_${key}`);
      }
      const label = (await board(page).getAttribute('aria-label')).replaceAll(',', '');
      await takeBest(page, { kind: 'euclid', piles: label.match(/\d+/g).slice(0, 2).map(Number) });
    }
  }
}

async function lessonDuelAndReview(arrive) {
  const page = await arrive('#/learn/euclid/1');
  const { steps } = await get(page, 'lessons/euclid');
  for (const step of steps.keys()) {
    await expect(page).toHaveURL(new RegExp(`/${step + 1}$`));
    const onward = await finishStep(page);
    await page.check(`lesson-${step + 1}`);
    const before = await page.getByRole('main').elementHandle();
    await onward.click();
    await before.waitForElementState('hidden');
  }
  await page.check('ladder');

  await open(page, '');
  await page.named('home.play_someone').last().click();
  await page.choose('duel.name');
  await page.check('duel-terms');
  await page.press('custom.submit');
  await expect(page).toHaveURL(/#\/match\//);
  await page.check('invitation');
  const other = await arrive(page.url());
  await other.check('invited');
  await other.press('invitation.take_the_seat');
  for (const leg of [1, 2]) {
    for (const own of [page, other]) {
      await expect(own.locator('.match:has(.on-turn) .legs li').nth(leg - 1)).toHaveAttribute(
        'aria-current',
      );
    }
    await page.check(`leg-${leg}`);
    const seated = (await page.locator('.seat-0 .you').isVisible()) ? [page, other] : [other, page];
    for (let view = await stored(page); !view.result; ) {
      const { ply } = view;
      await takeBest(seated[view.turn], view.game, view.moves);
      await expect.poll(async () => (await stored(page)).ply).toBe(ply + 1);
      view = await stored(page);
    }
    await page.check(`leg-${leg}-over`);
  }
  for (const own of [other, page]) {
    await expect(own.locator('.review .lanes')).toBeVisible();
    await own.check('result');
  }
  await page.locator('.review .lanes').click();
  await page.press('review.previous');
  await page.check('review');
}

async function everyOtherPage(arrive, server) {
  const page = await arrive('#/play/paint_chain/16-3?bot=perfect');
  await page.check('setup');
  await page.press('seat.move_first');
  for (const key of ['who_wins', 'idea', 'move']) await page.press(`hints.ask_${key}`);
  await page.check('match');
  await page.press('actions.rules');
  await page.check('rules');
  await page.keyboard.press('Escape');
  await move(page);
  await expect(page.locator('.moves li')).toHaveCount(2);
  await page.press('actions.resign');
  await page.press('actions.resign', page.getByRole('dialog'));
  await expect(page.locator('.review .lanes')).toBeVisible();
  await page.check('ring-review');

  const { player } = await ask(page, {
    type: 'register',
    name: '王小明',
    password: 'a long password',
  });
  const { tournament } = await host(page);
  await enterSockets(page, tournament, ['李雷', '韩梅梅', '欧阳娜娜'], { idle: true });
  const { class: room, code } = await ask(page, { type: 'open_class', title: '初二三班' });
  const set = { type: 'assign', class: room, title: '第一周', tasks: [POSITION] };
  const { assignment } = await ask(page, set);

  const pupil = await arrive(`#/join/${code}/${assignment}`);
  await pupil.check('door');
  await pupil.fill('class.your_name', '张伟');
  await pupil.press('door.join');
  await pupil.press('door.continue');
  await pupil.check('tasks');
  await pupil.press('task.start');
  await take(pupil, 2);
  await expect(pupil.locator('.ending')).toBeVisible();
  await pupil.check('task');
  for (const path of ['account', `challenge/${player.id}`, `tournament/${tournament}`]) {
    await open(pupil, path);
    await pupil.check(`guest-${path.split('/')[0]}`);
  }

  const { player: pest } = await ask(pupil, { type: 'rename', name: '捣蛋鬼' });
  await open(pupil, `player/${player.id}`);
  await pupil.locator('.page-head .quiet').click();
  await pupil.check('report');
  await ask(page, { type: 'report', player: pest.id, note: '名字不好' });
  await server.command('player', 'promote', player.id);
  await open(page, 'moderation');
  await expect(page.locator('.player-card')).toBeVisible();
  await page.check('moderation');
  await page.press('moderation.act');
  await page.check('measures');
  await server.command('player', 'remove-name', pest.id);
  await pupil.keyboard.press('Escape');
  await expect(pupil.locator('.notice.offer')).toBeVisible();
  await pupil.check('name-removed');

  const { steps } = await get(page, 'lessons/paint_chain');
  for (const path of [
    ...['rules', 'moderation/players', 'moderation/record', 'moderation/site'],
    ...['', 'watch', 'channel', 'tournaments', 'leaderboard', 'account', 'learn', 'judge'],
    ...['rush/euclid', 'rush/paint_chain/7/23'],
    ...['puzzles', 'puzzles/euclid/daily', 'puzzles/paint_chain/3/7', 'local/euclid/25-7'],
    ...['analysis/paint_chain/16-3', 'analysis/euclid/45-19', 'classes', 'classes/set'],
    ...[`player/${player.id}`, `class/${room}`, `class/${room}/codes`],
    ...[`assignment/${assignment}`, `assignment/${assignment}/wall`],
    ...[`tournament/${tournament}`, `tournament/${tournament}/projector`],
    ...['match/0', 'player/0', 'nowhere'],
    ...steps.map((_, step) => `learn/paint_chain/${step + 1}`),
  ]) {
    await open(page, path);
    await page.check(path.replace(/[\w-]{36}/, 'id').replaceAll('/', '-') || 'home');
  }
  await open(page, 'rush/paint_chain/7');
  await page.press('rush.start');
  await page.check('rush');
  for (let miss = 0; miss < 3; miss++) await move(page, 'End');
  await expect(page.locator('.miss strong')).toHaveCount(3);
  await page.check('rush-over');
  for (const [path, key] of [
    ['', 'home.play_someone'],
    ['tournaments', 'host.title'],
  ]) {
    await open(page, path);
    await page.press(key);
    await page.check(key);
  }
}

for (const [name, catalogue, options] of [
  ['Chinese on a phone', chinese, { ...IN_CHINESE, ...NARROW }],
  ['longer words on a phone', pseudo, { ...IN_PSEUDO, ...NARROW }],
  ['longer words on a desk', pseudo, { ...IN_PSEUDO, ...WIDE }],
  ...(process.env.LASTMOVE_SHOTS
    ? [['Chinese on a desk', chinese, { ...IN_CHINESE, ...WIDE }]]
    : []),
]) {
  test(`in ${name}, a lesson, a duel and its review fit and show no English`, ({ visit }) =>
    lessonDuelAndReview(reading(visit, catalogue, options)));

  test(`in ${name}, the other pages fit and show no English`, ({ visit, server }) =>
    everyOtherPage(reading(visit, catalogue, options), server));
}
