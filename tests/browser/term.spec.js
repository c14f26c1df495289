// A teacher's term: a roster, homework for two classes, their mistakes, a question and the report.

import {
  backToTasks,
  begin,
  cells,
  enrol,
  named,
  POSITION,
  setUp,
  task,
} from './support/classes.js';
import { expect, expectAccessible, PHONE, test } from './support/fixtures.js';
import {
  ask,
  awaitingMove,
  button,
  move,
  moves,
  open,
  PASSWORD,
  region,
  register,
  result,
  status,
  submit,
} from './support/play.js';
import { link, playBySolver, take, winOut } from './support/study.js';
import { downloadWorkbook } from './support/workbook.js';

const heading = (page, name) => page.getByRole('heading', { name });
const areYou = (page, name) => heading(page, named('Are you ', name, '\\?'));
const main = (page) => page.getByRole('main');

/** Makes a class from a pasted list, and gives where each slip's QR code leads. */
async function makeClass(teacher, title, pasted, mend) {
  await open(teacher, 'classes');
  await teacher.getByLabel('Name of the class').fill(title);
  await button(teacher, 'Create class').click();
  await link(teacher, 'Add pupils').click();
  await teacher.getByLabel('Paste names').fill(pasted);
  await mend?.();
  await button(teacher, 'Add them, and show their slips').click();
  const slips = teacher.locator('.slips li');
  await expect(slips.first()).toBeVisible();
  const read = (all) =>
    all.map((slip) => [
      slip.querySelector('h2').textContent,
      new URL(slip.querySelector('img').src).searchParams.get('text'),
    ]);
  return Object.fromEntries(await slips.evaluateAll(read));
}

async function comeIn(visit, address, options) {
  const page = await visit(address, options);
  await page.getByRole('link', { name: 'Week 1' }).click();
  await expect(task(page, 0)).toBeVisible();
  return page;
}

async function newTab(page, address) {
  const tab = await page.context().newPage();
  await tab.goto(new URL(address, page.url()).href);
  return tab;
}

test('a roster goes through homework, a shared mistake and a question to the workbook', async ({
  server,
  visit,
}) => {
  const teacher = await register(visit, 'Ms Rao');
  const pasted = 'Surname\tFirst name\nWu\tZoe\n\nLee\tAnn\nLee\tann\n\t\n\t=1+1\n\t007\n';
  const oak = await makeClass(teacher, '7 Oak', pasted, async () => {
    await expect(teacher.getByText('This name is here twice.')).toHaveCount(2);
    await button(teacher, 'Add them, and show their slips').click();
    await expect(teacher.getByRole('alert').first()).toContainText('Two pupils have the same name');
    await expectAccessible(teacher);
    await teacher.getByLabel('Name 3', { exact: true }).fill('Ann B Lee');
  });
  expect(Object.keys(oak)).toEqual(['=1+1', '007', 'Ann B Lee', 'Ann Lee', 'Zoe Wu']);
  const elm = await makeClass(teacher, '7 Elm', 'Ian\nLan');

  await open(teacher, 'classes/set/euclid/25-7?seat=1');
  await teacher.getByRole('radio', { name: 'Paint Chain' }).check();
  await teacher.getByRole('radio', { name: '3', exact: true }).check();
  await button(teacher, 'Add a puzzle').click();
  await expect(task(teacher, 1)).toContainText('Paint Chain puzzle');
  await teacher.getByLabel('7 Oak').check();
  await teacher.getByLabel('7 Elm').check();
  await teacher.getByLabel('Title').fill('Week 1');
  await teacher.getByLabel('Instructions').fill('Think first.\n<i>Then</i> play.');
  await button(teacher, 'Set assignment').click();
  await expect(main(teacher)).toContainText('Task 1 cannot be won from its seat');
  await expectAccessible(teacher);
  await button(task(teacher, 0), 'Give pupils the winning seat').click();
  await button(teacher, 'Set assignment').click();
  await expect(heading(teacher, 'Week 1')).toBeVisible();

  const [ann, zoe] = [
    await comeIn(visit, oak['Ann Lee'], PHONE),
    await comeIn(visit, oak['Zoe Wu']),
  ];
  const lan = await comeIn(visit, elm.Lan);
  await expect(region(lan, 'Tasks')).toContainText('Think first. <i>Then</i> play.');
  const pictures = (page) =>
    region(page, 'Tasks')
      .getByRole('img')
      .evaluateAll((all) => all.map(({ ariaLabel }) => ariaLabel));
  expect(await pictures(lan)).toEqual(await pictures(zoe));

  await open(teacher, 'classes');
  await teacher.getByRole('link', { name: '7 Oak' }).click();
  await expect(teacher.getByRole('list', { name: 'Not here yet' }).getByRole('button')).toHaveCount(
    3,
  );
  const stranger = await visit(
    await teacher.getByRole('textbox', { name: 'Link for pupils' }).inputValue(),
  );
  await expect(main(stranger)).toContainText('Type the code on your slip');
  await expect(stranger.getByLabel('Your name')).toHaveCount(0);
  await teacher.getByRole('link', { name: 'Week 1' }).click();

  await begin(zoe, 1);
  const { game } = await ask(zoe, { type: 'watch', match: zoe.url().split('/').at(-1) });
  await playBySolver(zoe, game);
  await expect(moves(zoe)).toHaveCount(2);
  const phone = await comeIn(visit, oak['Zoe Wu'], PHONE);
  await begin(phone, 1, 'Carry on');
  await expect(phone).toHaveURL(zoe.url());
  await winOut(phone, game.paint);
  await expect(result(zoe)).toContainText('You won');
  await expect(cells(teacher, 'Zoe Wu').last()).toHaveText('First try');

  await backToTasks(phone);
  for (const page of [ann, phone]) {
    await begin(page, 0);
    await take(page, 3);
  }
  const wrong = region(teacher, 'What they got wrong');
  await expect(wrong).toContainText('2 of 2 took the most, where one fewer wins.');
  await expect(wrong.locator('.mark.loses')).toHaveText('2');
  await expect(wrong.getByRole('link', { name: 'Don’t be greedy' })).toHaveAttribute(
    'href',
    '#/learn/euclid/2',
  );
  await expectAccessible(teacher);

  await button(wrong, 'Ask the class').click();
  await expect(status(ann)).toContainText('Which move wins?');
  await take(ann, 3);
  await expect(status(ann)).toContainText('Your answer');
  await expect(main(teacher)).toContainText('1 of 2 has answered');
  await server.stop('SIGKILL');
  await server.restart();
  await phone.reload();
  const late = await visit(oak['007']);
  for (const [page, multiple] of [
    [phone, 3],
    [late, 2],
  ]) {
    await expect(status(page)).toContainText('Which move wins?');
    await take(page, multiple);
  }
  await expect(main(teacher)).toContainText('3 of 3 have answered');
  await expect(teacher.locator('.mark')).toHaveCount(0);
  await button(teacher, 'Show the votes').click();
  await expect(teacher.locator('.vote-screen > .felt .mark')).toHaveText(['1', '2']);
  await expect(teacher.locator('.wins, .loses')).toHaveCount(0);
  await expect(status(ann)).toContainText('Tell a neighbour');
  await button(teacher, 'Vote again').click();
  await expect(status(ann)).toContainText('You may change your mind');
  await take(ann, 2);
  await expect(main(teacher)).toContainText('1 of 3 has answered');
  await button(teacher, 'Show the votes').click();
  await button(teacher, 'Show the answer').press('Enter');
  await expect(teacher.getByRole('list', { name: 'Votes' })).toContainText(/Wins.*1.*was 1/);
  await expect(teacher.locator('.why')).toContainText(
    /Take one fewer.*1 of 1 chose a winning move/,
  );
  await expect(main(teacher)).not.toContainText(/Ann|Zoe|007/);
  await expect(status(ann)).toContainText('Your move wins');
  for (const page of [teacher, ann]) await expectAccessible(page);
  await expect(heading(lan, 'Week 1')).toBeVisible();
  await button(teacher, 'Play it, and ask again').press('Enter');
  await expect(ann.getByRole('application')).toHaveAccessibleName(/Piles of 1 and 3/);
  await expect(teacher.locator('.since li')).toHaveCount(4);
  await expect(awaitingMove(ann)).toBeVisible();
  await button(teacher, 'End the question').click();
  await expect(ann).toHaveURL(/#\/match\//);

  await expect(heading(teacher, 'No question now')).toBeVisible();
  await link(teacher, 'Go back').click();
  await link(main(teacher), '7 Oak').click();
  await link(teacher, 'Gradebook').click();
  const names = Object.keys(oak);
  await expect(teacher.getByRole('rowheader')).toHaveText([...names, 'Whole class']);
  await expectAccessible(teacher);
  const { name, sheets } = await downloadWorkbook(button(teacher, 'Download workbook'));
  expect([name, ...Object.keys(sheets)]).toEqual(['7 Oak.xlsx', 'Gradebook', 'Week 1']);
  expect(sheets.Gradebook).toEqual([
    ['name', 'Week 1 (of 2)', 'Total (of 2)', 'percent solved'],
    ...names.map((pupil) => (pupil === 'Zoe Wu' ? [pupil, 1, 1, 50] : [pupil, 0, 0, 0])),
  ]);
  expect(sheets['Week 1'][0]).toContain('task 2: Paint Chain puzzle (difficulty 3)');
  expect(sheets['Week 1'][5].slice(0, 9)).toEqual([
    'Zoe Wu',
    1,
    'not solved',
    1,
    0,
    null,
    'move 1',
    'solved at the first try',
    1,
  ]);
  await link(teacher, 'Zoe Wu').click();
  await expect(region(teacher, 'Week 1').getByRole('button')).toContainText([
    'Slipped at move 1',
    'First try',
  ]);
  await expectAccessible(teacher);
});

test('an assignment is mended under a pupil, and copied without touching a new draft', async ({
  visit,
}) => {
  const teacher = await visit('#/classes/set?lesson=paint_chain');
  await expect(task(teacher, 0)).toContainText('Paint Chain lesson');
  const ring = { game: { kind: 'paint_chain', beads: 23, paint: 3 } };
  const { address } = await setUp(teacher, { tasks: [{ lesson: 'euclid' }, POSITION, ring] });
  const club = await ask(teacher, { type: 'open_class', title: 'Club' });
  const ada = await visit(address);
  await enrol(ada, 'Ada');
  await begin(ada, 1);

  await button(teacher, 'Edit').click();
  await button(teacher, 'Move task 2 up').click();
  await button(teacher, 'Remove task 3').click();
  await button(teacher, 'Choose steps').click();
  for (const step of [1, 3, 5, 6, 7, 8, 9]) await teacher.getByLabel(`Step ${step}:`).uncheck();
  await button(teacher.getByRole('dialog'), 'Save').click();
  await teacher.reload();
  await expect(main(teacher)).toContainText('erases the marks of what was task 3');
  await button(teacher, 'Save').click();
  await expect(cells(teacher, 'Ada')).toHaveText(['Playing', 'Not started']);

  await expect(ada.getByRole('navigation', { name: 'Assignment' })).toContainText('Task 1');
  await take(ada, 2);
  await button(ada, 'Try again').click();
  await expect(cells(teacher, 'Ada').first()).toContainText('2 tries');
  await backToTasks(ada);
  await link(task(ada, 1), 'Start').click();
  await expect(ada.getByRole('navigation', { name: 'Steps' }).getByRole('link')).toHaveText([
    '2',
    '4',
  ]);
  await winOut(ada);
  await expect(cells(teacher, 'Ada').last()).toHaveText('1 of 2 steps');
  await expect(link(ada, 'Next step')).toHaveAttribute('href', /euclid\/4\?/);

  await button(teacher, 'Set again').click();
  await button(teacher, 'Set assignment').click();
  await expect(main(teacher)).toContainText('Tick at least one class');
  await teacher.getByLabel('Club').check();
  await button(teacher, 'Set assignment').press('Enter');
  await expect(link(main(teacher), 'Club')).toBeVisible();
  await expect(task(teacher, 1)).toContainText('Steps 2 and 4');
  await open(teacher, `classes/set?class=${club.class}`);
  await expect(region(teacher, 'Tasks').getByRole('listitem')).toHaveText([/Paint Chain lesson/]);
});

test('a due date has its time wherever that is not the end of the day', async ({ visit }) => {
  const teacher = await visit('', { timezoneId: 'Europe/London' });
  const { address } = await setUp(teacher);
  const ada = await visit(address, { timezoneId: 'Africa/Nairobi' });
  await enrol(ada, 'Ada');
  await button(teacher, 'Edit').click();
  await teacher.getByLabel('Due date').fill('2020-03-12');
  await expect(main(teacher)).toContainText('That date has passed');
  await teacher.getByLabel('Due date').fill('2099-03-12');
  await expect(main(teacher)).not.toContainText('That date has passed');
  await button(teacher, 'Save').click();
  await expect(teacher.locator('.class-head')).toContainText(/Due 12 Mar 2099 · Hints/);
  await expect(ada.locator('.class-head')).toContainText(/Due 13 Mar 2099, 0?2:59/);
});

test('a shared tablet asks who has come before it credits anyone', async ({ visit }) => {
  const teacher = await visit();
  const { id, assignment, address } = await setUp(teacher, {
    tasks: [POSITION, { lesson: 'euclid' }],
  });
  const tablet = await visit(address, PHONE);
  await enrol(tablet, 'Aisha');
  await tablet.getByRole('link', { name: named('Not ', 'Aisha', '\\?') }).click();
  await enrol(tablet, 'Ben');
  await begin(tablet, 0);
  await expect(areYou(await newTab(tablet, address), 'Ben')).toBeVisible();

  const reopened = await newTab(tablet, tablet.url());
  await expect(heading(reopened, 'Who are you?')).toBeVisible();
  await expectAccessible(reopened);
  await reopened.getByRole('button', { name: 'Ben' }).tap();
  await expect(status(reopened)).toContainText('Your turn');

  const lesson = await newTab(tablet, `#/learn/euclid/1?assignment=${assignment}&task=1`);
  await expect(areYou(lesson, 'Ben')).toBeVisible();
  await button(lesson, 'Yes, that’s me').tap();
  await take(lesson, 3);
  await expect(cells(teacher, 'Ben').last()).toHaveText('1 of 9 steps');

  const steps = async (page) => (await ask(page, { type: 'progress' })).games[1].steps;
  for (const [name, done] of [
    ['Aisha', []],
    ['Ben', [1]],
    ['Someone else', []],
  ]) {
    const tab = await newTab(tablet, '#/learn/euclid/2');
    await tab.getByRole('button', { name }).tap();
    await expect(awaitingMove(tab)).toBeVisible();
    expect(await steps(tab)).toEqual(done);
  }

  // News from the server is no sign that the same child is there, but a touch is.
  const idle = await tablet.context().newPage();
  await idle.clock.install();
  await idle.goto(address);
  await button(idle, 'Yes, that’s me').tap();
  for (const [title, isTouched] of [
    ['A', true],
    ['B', true],
    ['C', false],
  ]) {
    await idle.clock.setSystemTime((await idle.evaluate(() => Date.now())) + 30 * 60_000);
    await ask(teacher, { type: 'change_class', class: id, title });
    await expect(link(main(idle), title)).toBeVisible();
    if (isTouched) await heading(idle, 'Week 1').tap();
  }
  await idle.clock.setSystemTime((await idle.evaluate(() => Date.now())) + 30 * 60_000);
  await heading(idle, 'Week 1').tap();
  await expect(areYou(idle, 'Ben')).toBeVisible();
});

test('the wall calls no child’s try a failure', async ({ visit }) => {
  const teacher = await visit();
  const ada = await visit((await setUp(teacher)).address);
  await enrol(ada, 'Ada');
  await begin(ada, 0);
  await move(ada, 'End');
  await expect(result(ada)).toContainText('You lost');
  await link(teacher, 'Class wall').click();
  await expect(teacher.getByRole('list', { name: 'Pupils' })).toContainText(/Ada.*Working on it/);
});

test('a wrong number in a lesson is a finding, and a task is asked from its first choice', async ({
  visit,
}) => {
  const teacher = await visit();
  const forced = { game: { kind: 'euclid', piles: [32, 25] }, seat: 1 };
  const { assignment, address } = await setUp(teacher, {
    tasks: [{ lesson: 'paint_chain' }, forced],
  });
  const ada = await visit(address);
  await enrol(ada, 'Ada');
  await ask(ada, { type: 'solve', lesson: 'paint_chain', step: 5, answer: 7, assignment, task: 0 });
  const wrong = region(teacher, 'What they got wrong');
  await expect(wrong).toContainText('1 of 1 gave a wrong answer.');
  await expect(wrong.getByRole('link')).toHaveAttribute('href', '#/learn/paint_chain/5');
  await button(task(teacher, 1), 'Ask the class').click();
  await expect(ada.getByRole('application')).toHaveAccessibleName(/Piles of 7 and 25/);
});

test('a second slip asks a namesake, and an account takes only the pupil who makes it', async ({
  visit,
}) => {
  const teacher = await visit();
  const slips = {};
  for (const title of ['Oak', 'Club']) {
    const { class: id } = await ask(teacher, { type: 'open_class', title });
    const { pupils } = await ask(teacher, {
      type: 'add_pupils',
      class: id,
      names: ['Ian Reid', 'Lan'],
    });
    for (const { name, code } of pupils) slips[`${name} ${title}`] = `join/${code}`;
  }
  const classesOf = async (page) =>
    (await ask(page, { type: 'my_classes' })).classes
      .map(({ title, you }) => `${you.name} ${title}`)
      .sort();
  const scan = (page, slip) => page.goto(new URL(`#/${slips[slip]}`, page.url()).href);
  const tablet = await visit(`#/${slips['Ian Reid Oak']}`, PHONE);
  await expect(heading(tablet, 'Oak')).toBeVisible();
  await scan(tablet, 'Ian Reid Club');
  await expect(heading(tablet, /Are you also .?Ian Reid.? in .?Oak/)).toBeVisible();
  await button(tablet, 'Yes, that’s me').tap();
  await expect(heading(tablet, 'Club')).toBeVisible();
  expect(await classesOf(tablet)).toEqual(['Ian Reid Club', 'Ian Reid Oak']);

  await scan(tablet, 'Lan Oak');
  await expect(heading(tablet, 'Oak')).toBeVisible();
  const tab = await newTab(tablet, '#/account');
  await tab.getByRole('button', { name: named('', 'Lan') }).tap();
  await expect(main(tab)).toContainText(/the account of .?Lan.? in .?Oak/);
  await submit(tab, 'Create an account', 'Lantern', PASSWORD);
  await expect(tab.getByRole('banner')).toContainText('Lantern');
  await scan(tab, 'Lan Club');
  await expect(areYou(tab, 'Lantern')).toBeVisible();
  await button(tab, 'Yes, that’s me').tap();
  await expect(heading(tab, 'Club')).toBeVisible();
  expect(await classesOf(tab)).toEqual(['Lan Club', 'Lan Oak']);
});

test('another child’s try asks once who has come, and a new code is asked for in mid-try', async ({
  visit,
}) => {
  const teacher = await visit();
  const { id, address } = await setUp(teacher);
  const tablet = await visit(address);
  await enrol(tablet, 'Ian');
  await begin(tablet, 0);
  const hisTry = tablet.url();
  await backToTasks(tablet);
  await tablet.getByRole('link', { name: named('Not ', 'Ian', '\\?') }).click();
  await enrol(tablet, 'Lan');
  const tab = await newTab(tablet, hisTry);
  await expect(areYou(tab, 'Lan')).toBeVisible();
  await button(tab, 'Yes, that’s me').click();
  await expect(main(tab)).toContainText('You are watching');

  await begin(tablet, 0);
  const herTry = tablet.url();
  const { you } = await ask(tablet, { type: 'class', class: id });
  const { pupils } = await ask(teacher, {
    type: 'change_pupil',
    class: id,
    pupil: you.id,
    new_code: true,
  });
  await expect(areYou(tablet, 'Ian')).toBeVisible();
  await button(tablet, 'No, I’m someone else').click();
  await tablet.getByLabel('Your personal code').fill(pupils.find((own) => own.id === you.id).code);
  await button(tablet, 'Come back').click();
  await expect(tablet).toHaveURL(herTry);
  await take(tablet, 1);
  await expect(moves(tablet).first()).toBeVisible();
});
