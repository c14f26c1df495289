import {
  backToTasks,
  begin,
  cells,
  enrol,
  giveName,
  named,
  openClass,
  POSITION,
  setUp,
  shownCode,
  task,
  typeCode,
} from './support/classes.js';
import { expect, expectAccessible, PHONE, test } from './support/fixtures.js';
import { faultyLink } from './support/link.js';
import {
  ask,
  button,
  move,
  open,
  PASSWORD,
  region,
  register,
  result,
  seat,
  status,
  submit,
} from './support/play.js';
import { hintButton, link, playUntilResult, take, winOut } from './support/study.js';
import { downloadStandings, host } from './support/tournaments.js';
import { downloadWorkbook } from './support/workbook.js';

const heading = (page, name) => page.getByRole('heading', { name });
const dialog = (page) => page.getByRole('dialog');

async function slip(page) {
  await take(page, 2);
  await playUntilResult(page, () => move(page));
}

test('three tasks, shared and changed devices and a restart leave true marks', async ({
  server,
  visit,
}) => {
  const teacher = await register(visit, 'Ms Rao');
  await open(teacher, 'classes');
  await teacher.getByLabel('Name of the class').fill('Year 9');
  await button(teacher, 'Create class').click();
  await link(teacher, 'New assignment').click();
  await teacher.getByLabel('Title').fill('Week 1');
  await teacher.getByRole('radio', { name: 'Euclid' }).check();
  await link(teacher, 'Add a position').click();
  await button(teacher, 'My own start').click();
  await dialog(teacher).getByRole('textbox').first().fill('9');
  await dialog(teacher).getByRole('textbox').last().fill('4');
  await dialog(teacher).getByRole('textbox').last().press('Enter');
  await expect(teacher).toHaveURL(/9-4/);
  await expect(teacher.getByText('With best play, moving first wins.')).toBeVisible();
  await button(teacher, 'Move first').click();
  await teacher.getByRole('radio', { name: '1', exact: true }).check();
  await button(teacher, 'Add a puzzle').click();
  await expect(task(teacher, 1)).toContainText('Euclid puzzle');
  await button(teacher, 'Add the lesson').click();
  await button(teacher, 'Set assignment').click();
  const address = await teacher.getByRole('textbox', { name: 'Link for pupils' }).inputValue();

  const tablet = await visit(address);
  await enrol(tablet, 'Aisha');
  await begin(tablet, 0);
  await expect(tablet.getByRole('navigation', { name: 'Assignment' })).toContainText(
    /Task 1.*Week 1.*Year 9.*Aisha/,
  );
  await expect(seat(tablet, 0)).toContainText('Aisha');
  await winOut(tablet);
  await expect(cells(teacher, 'Aisha').first()).toHaveText('First try');
  await backToTasks(tablet);
  await begin(tablet, 0, 'Do again');
  await slip(tablet);

  await tablet.goto(address);
  await expect(heading(tablet, named('Are you ', 'Aisha', '\\?'))).toBeVisible();
  await button(tablet, 'No, I’m someone else').click();
  const code = await enrol(tablet, '=Ben');
  await expect(region(tablet, 'Tasks')).toContainText('0 of 3 solved');
  await begin(tablet, 0);
  await slip(tablet);

  const phone = await visit('', PHONE);
  await typeCode(phone, code.toLowerCase());
  await phone.getByRole('link', { name: 'Week 1' }).tap();
  await expect(task(phone, 0)).toContainText('Not solved');
  await begin(phone, 0, 'Try again');
  await winOut(phone);
  await backToTasks(phone);
  await begin(phone, 1);
  await hintButton(phone).click();
  await expect(region(phone, 'Hints')).toContainText('Who wins.');
  await winOut(phone);

  await tablet.goto(address);
  await button(tablet, 'No, I’m someone else').click();
  await tablet.getByRole('button', { name: 'Aisha' }).click();
  await link(task(tablet, 2), 'Start').click();
  await expect(tablet.locator('.for-task')).toContainText('Aisha');
  await take(tablet, 3);
  await expect(cells(teacher, 'Aisha').last()).toHaveText('1 of 9 steps');

  await server.stop('SIGKILL');
  await server.restart();
  const laptop = await visit('#/classes');
  await link(laptop, 'Sign in to find your classes').click();
  await submit(laptop, 'Sign in', 'Ms Rao', PASSWORD);
  await laptop.getByRole('link', { name: 'Year 9' }).click();
  await laptop.getByRole('link', { name: 'Week 1' }).click();
  await expect(cells(laptop, 'Aisha')).toHaveText(['First try', 'Not started', '1 of 9 steps']);
  await expect(cells(laptop, '=Ben')).toHaveText([
    'Solved on try 2 Slipped at move 1',
    'First try 1 hint',
    'Not started',
  ]);
  const { name, sheets } = await downloadWorkbook(button(laptop, 'Download workbook'));
  expect(name).toBe('Year 9 - Week 1.xlsx');
  expect(sheets['Week 1'].slice(1).map((row) => row.join())).toEqual([
    '=Ben,2,solved at try 2,2,0,,move 1,solved at the first try,1,1,,,not tried,0,0,,',
    'Aisha,1,solved at the first try,2,0,,,not tried,0,0,,,1 of 9 steps,1,0,,',
  ]);

  await cells(laptop, 'Aisha').first().click();
  await expect(dialog(laptop).getByRole('listitem')).toContainText([
    'Try 1 · Solved',
    /Try 2 · Not solved.*Slipped at move 1/,
  ]);
  await link(dialog(laptop), 'Open Try 2').click();
  await expect(laptop.getByRole('navigation', { name: 'Assignment' })).toContainText('Aisha');
  await expect(result(laptop)).toBeVisible();
  await expect(region(laptop, 'Review')).toContainText('Aisha');
  await expect(laptop.getByRole('main')).not.toContainText(/Guest \d/);
});

test('a teacher runs the roster and the door, then archives and deletes', async ({ visit }) => {
  const teacher = await visit();
  const { id, code } = await setUp(teacher);
  await openClass(teacher);
  await expect(link(teacher, 'Make an account')).toBeVisible();
  const [sam, other] = [await visit('', PHONE), await visit(`#/join/${code}`)];
  await typeCode(sam, 'BCD');
  await expect(sam.locator('.problem')).toContainText('six characters');
  await typeCode(sam, code);
  const first = await enrol(sam, 'Sam');
  await giveName(other, 'sam');
  await expect(other.locator('.problem')).toContainText('Add an initial');
  await enrol(other, '<b>Sam</b>');

  const pupil = (name) => teacher.getByRole('button', { name: named('', name) });
  await pupil('Sam').click();
  expect(await shownCode(dialog(teacher))).toBe(first);
  await teacher.getByLabel('Name', { exact: true }).fill('Sam A');
  await button(teacher, 'Rename').click();
  await expect(sam.locator('.class-head')).toContainText('Sam A');
  await teacher.getByLabel('New pupils may join').uncheck();
  await expectAccessible(teacher);
  await pupil('Sam A').click();
  await button(teacher, 'New code').click();
  await dialog(teacher).getByRole('button', { name: 'New code' }).press('Enter');
  await expect(sam.getByRole('main')).toContainText('closed to new pupils');
  await sam.getByLabel('Your personal code').fill(first);
  await button(sam, 'Continue').tap();
  await expect(sam.locator('.problem')).toContainText('No pupil has that code');
  await expectAccessible(sam);

  await link(teacher, 'Print codes').click();
  const paper = teacher.getByRole('listitem').filter({ hasText: 'Sam A' });
  const warning = teacher.getByText('works only on this computer');
  await expect(warning).toBeVisible();
  await teacher.emulateMedia({ media: 'print', colorScheme: 'dark' });
  await expect(teacher.locator('html')).toHaveCSS('color-scheme', 'light');
  await expect(warning).toBeHidden();
  await teacher.emulateMedia({ media: null, colorScheme: null });
  const qr = new URL(await paper.getByRole('img').getAttribute('src'), teacher.url());
  await sam.goto(qr.searchParams.get('text'));
  await expect(sam.locator('.class-head')).toContainText('Sam A');
  await open(sam, `class/${id}/codes`);
  await expect(sam.getByRole('main')).toContainText('Only the class’s teacher');
  await open(sam, `class/${id}`);

  await openClass(teacher);
  await pupil('<b>Sam</b>').click();
  await button(teacher, 'Remove').click();
  await button(teacher, 'Remove').press('Enter');
  await expect(other.getByLabel('Your personal code')).toBeVisible();
  await expect(other.getByRole('main')).not.toContainText('Sam');

  await button(teacher, 'Settings').click();
  await button(teacher, 'Archive').click();
  await expect(sam.locator('.class-head')).toContainText('archived');
  await button(teacher, 'Settings').click();
  await button(teacher, 'Delete class').click();
  await button(teacher, 'Delete class').press('Enter');
  await expect(teacher.getByText('You have no class yet.')).toBeVisible();
  await expect(sam.getByRole('main')).toContainText('No class has that code');
  expect(await sam.evaluate(() => JSON.stringify(localStorage))).not.toContain('Sam');
});

test('pupils borrow a signed-in browser, and each new tab asks who has come', async ({ visit }) => {
  const teacher = await register(visit, 'Ms Rao');
  const { assignment, address } = await setUp(teacher);
  const newTab = async (url) => {
    const tab = await teacher.context().newPage();
    await tab.goto(url);
    return tab;
  };
  const lent = await newTab(address);
  await enrol(lent, 'Aisha');
  await begin(lent, 0);
  const match = lent.url();
  await backToTasks(lent);
  await lent.getByRole('link', { name: named('Not ', 'Aisha', '\\?') }).click();
  await giveName(lent, 'Aisha');
  await expect(lent.locator('.problem')).toContainText('has that name');
  await enrol(lent, 'Ben');
  await lent.reload();
  await expect(lent.locator('.class-head')).toContainText('Ben');

  const later = await newTab(address);
  await later.getByRole('button', { name: 'Aisha' }).click();
  await begin(later, 0, 'Carry on');
  await expect(later).toHaveURL(match);
  await teacher.reload();
  await expect(teacher.getByRole('rowheader')).toHaveText(['Aisha', 'Ben']);
  await lent.getByRole('link', { name: named('Not ', 'Ben', '\\?') }).click();
  await button(lent, 'Back to my usual player').click();
  await expect(lent.getByRole('rowheader')).toHaveText(['Aisha', 'Ben']);

  const phone = await visit(address, PHONE);
  await enrol(phone, 'Cy');
  const next = await phone.context().newPage();
  await next.goto(new URL(`#/assignment/${assignment}`, address).href);
  await expect(heading(next, named('Are you ', 'Cy', '\\?'))).toBeVisible();
  await expectAccessible(next);
  await button(next, 'Yes, that’s me').tap();
  await expect(task(next, 0)).toContainText('Euclid position');
  await expectAccessible(next);
});

test('a device forgets a pupil, whose code still brings them back', async ({ visit }) => {
  const teacher = await visit();
  const { address } = await setUp(teacher);
  const tablet = await visit(address, PHONE);
  const code = await enrol(tablet, 'Aisha');
  await tablet.getByRole('link', { name: named('Not ', 'Aisha', '\\?') }).click();
  await enrol(tablet, 'Ben');
  const forget = async () => {
    await button(tablet, 'Forget me on this device').tap();
    await button(dialog(tablet), 'Forget me on this device').press('Enter');
  };
  await forget();
  await expect(heading(tablet, named('Are you ', 'Aisha', '\\?'))).toBeVisible();
  await button(tablet, 'Yes, that’s me').press('Enter');
  await forget();
  await expect(region(tablet, 'New to this class?')).toBeVisible();
  await tablet.reload();
  await expect(region(tablet, 'New to this class?')).toBeVisible();
  expect(await tablet.evaluate(() => JSON.stringify(localStorage))).not.toMatch(/Aisha|Ben/);
  await tablet.getByLabel('Your personal code').fill(code);
  await button(tablet, 'Come back').tap();
  await expect(tablet.locator('.class-head')).toContainText('Aisha');
  await expect(teacher.getByRole('rowheader')).toHaveText(['Aisha', 'Ben']);
});

test('a pupil is one player in two classes, and is told when removed in a try', async ({
  visit,
}) => {
  const teacher = await visit();
  const { address } = await setUp(teacher);
  const club = await ask(teacher, { type: 'open_class', title: 'Club' });
  const phone = await visit(address, PHONE);
  await enrol(phone, 'Aisha');
  await open(phone, '');
  const back = phone.getByRole('link', { name: named('Back to ', 'Year 9') });
  await expect(back).toBeInViewport();
  await typeCode(phone, club.code);
  await button(phone, 'Yes, that’s me').tap();
  await enrol(phone, 'Aisha K');
  await open(phone, 'classes');
  await expect(region(phone, 'Your classes').getByRole('listitem')).toHaveCount(2);

  await phone.getByRole('link', { name: 'Year 9' }).tap();
  await button(phone, 'Yes, that’s me').tap();
  await phone.getByRole('link', { name: 'Week 1' }).tap();
  await begin(phone, 0);
  await openClass(teacher);
  await teacher.getByRole('button', { name: named('', 'Aisha') }).click();
  await button(teacher, 'Remove').click();
  await button(teacher, 'Remove').press('Enter');
  await expect(phone.getByLabel('Notices')).toContainText('off the class list');
  await expect(phone).toHaveURL(/#\/join\//);
});

test('a form sent twice over a bad link makes one class and one assignment', async ({ visit }) => {
  const wire = faultyLink();
  const teacher = await visit('#/classes/set?puzzle=euclid/2/11', {
    ...PHONE,
    prepare: wire.prepare,
  });
  await expect(task(teacher, 0)).toContainText('Difficulty 2');
  await open(teacher, 'classes/set?lesson=paint_chain');
  await teacher.getByLabel('Name of the class').fill('Club');
  await teacher.getByLabel('Title').fill('Monday');
  await teacher.reload();
  await expect(task(teacher, 1)).toContainText('Paint Chain lesson');
  await expectAccessible(teacher);
  wire.down = false;
  await button(teacher, 'Set assignment').dblclick({ force: true });
  await expect.poll(() => wire.sent.some(({ type }) => type === 'open_class')).toBe(true);
  await wire.cut();
  await expect(heading(teacher, 'Monday')).toBeVisible();
  const { classes } = await ask(teacher, { type: 'my_classes' });
  expect(classes).toMatchObject([{ title: 'Club' }]);
  const { assignments } = await ask(teacher, { type: 'class', class: classes[0].class });
  expect(assignments).toMatchObject([{ task_count: 2 }]);
  expect(wire.sent.find(({ type }) => type === 'assign').tasks[0].puzzle.seed).toBe(11);
});

test('a due date and hints reach pupils at once, and late work says so', async ({ visit }) => {
  const teacher = await visit('', PHONE);
  const { address } = await setUp(teacher, { tasks: Array(5).fill(POSITION) });
  const ada = await visit(address);
  await enrol(ada, 'Ada');
  await button(teacher, 'Edit').tap();
  await teacher.getByLabel('Due date').fill('2020-01-31');
  await teacher.getByLabel('Allow hints').uncheck();
  await teacher.getByLabel('Title').press('Enter');
  await expect(ada.locator('.class-head')).toContainText(/Due .*31.*2020 · No hints/);
  await begin(ada, 4);
  await expect(ada.getByRole('navigation', { name: 'Assignment' })).toContainText('Ada');
  await expect(ada.getByRole('main')).toContainText('Your teacher has turned hints off.');
  await expect(ada.getByRole('button', { name: /^Hint/ })).toHaveCount(0);
  await winOut(ada);
  await expect(cells(teacher, 'Ada').last()).toHaveText('First try Late');
  await cells(teacher, 'Ada').last().scrollIntoViewIfNeeded();
  await expect(teacher.getByRole('rowheader')).toBeInViewport({ ratio: 1 });
  await expectAccessible(teacher);

  await backToTasks(ada);
  await button(teacher, 'Edit').tap();
  await button(teacher, 'Delete assignment').press('Enter');
  await expect(dialog(teacher)).toContainText('cannot be undone');
  await button(dialog(teacher), 'Delete assignment').press('Enter');
  await expect(ada.getByRole('main')).toContainText('no such assignment');
});

test('the wall fits 30 live boards on a screen, and never polls', async ({ server, visit }) => {
  const teacher = await visit('', { viewport: { width: 1920, height: 1080 } });
  const ring = { game: { kind: 'paint_chain', beads: 23, paint: 3 } };
  const { code, assignment, address } = await setUp(teacher, { tasks: [POSITION, ring] });
  await link(teacher, 'Class wall').click();
  const calls = [];
  teacher.on('request', (request) => request.url().includes('/api/') && calls.push(request.url()));
  const ada = await visit(address);
  await enrol(ada, 'Ada');
  await ada.evaluate(
    async ([url, code, assignment]) => {
      for (let pupil = 2; pupil <= 30; pupil++) {
        const socket = new WebSocket(url);
        const next = {
          welcome: { type: 'enrol', code, name: `Pupil ${pupil}` },
          enrolled: { type: 'attempt', assignment, task: pupil % 2 },
        };
        await new Promise((resolve) => {
          socket.onopen = () => socket.send('{"type":"hello"}');
          socket.onmessage = ({ data }) => {
            const body = next[JSON.parse(data).type];
            if (body) socket.send(JSON.stringify(body));
            else resolve();
          };
        });
        socket.close();
      }
    },
    [`${server.url.replace('http', 'ws')}ws`, code, assignment],
  );
  await begin(ada, 0);
  const boards = teacher.getByRole('list', { name: 'Pupils' }).getByRole('link');
  await expect(boards).toHaveCount(30);
  await expect(boards.last()).toBeInViewport({ ratio: 1 });
  await take(ada, 2);
  await expect(boards.first().getByRole('img')).not.toHaveAccessibleName(/9 and 4/);
  await expect(boards.first()).toContainText('Working on it');
  await expect(boards.last()).toContainText('Playing');
  expect(calls).toEqual([]);
  await teacher.getByRole('checkbox', { name: 'Show who holds the win' }).check();
  await expect(boards.first()).toContainText('Slipped at move 1');
  await expect(boards.last()).toContainText('Holds the win');

  await server.stop('SIGTERM');
  await server.restart();
  await backToTasks(ada);
  await begin(ada, 0, 'Try again');
  await winOut(ada);
  await expect(boards.first()).toContainText('Solved on try 2');
  await expectAccessible(teacher);
});

test('one click invites the class to a tournament, under its own names', async ({ visit }) => {
  const teacher = await visit();
  const { code, address } = await setUp(teacher);
  const [ada, bob] = [await visit(address, PHONE), await visit(`#/join/${code}`)];
  await enrol(ada, 'Ada');
  await enrol(bob, 'Bob');
  await openClass(teacher);
  await button(teacher, 'Euclid arena').click();
  for (const pupil of [ada, bob]) await button(pupil, 'Join the tournament').click();
  await expect(teacher.getByRole('main')).toContainText(/Ada.*Bob|Bob.*Ada/);
  const stranger = await visit(teacher.url());
  await expect(stranger.getByRole('main')).toContainText(/only the class sees.*Pupil 1.*Pupil 2/);
  await expect(stranger.locator('body')).not.toContainText(/Ada|Bob|Year 9/);
  await teacher.getByRole('link', { name: /projector/i }).click();
  await expect(teacher.locator('.way-in')).toContainText(/Open your class.*Join the tournament/);
  await button(teacher, 'Begin').click();
  await expect(status(ada)).toBeVisible();
  await expect(ada.locator('.seats')).toContainText('Bob');
  await stranger.goto(ada.url());
  await expect(stranger.locator('.seats')).toContainText('Pupil 2');
  await expect(stranger.locator('.seats a')).toHaveCount(0);
  await expect(stranger.locator('body')).not.toContainText(/Ada|Bob|Year 9/);
  await teacher.getByRole('link', { name: 'Leave this view' }).click();
  expect((await downloadStandings(teacher)).map(({ name }) => name).sort()).toEqual(['Ada', 'Bob']);
  await ask(teacher, { type: 'delete_class', class: code });
  for (const pupil of [ada, bob]) await expect(result(pupil)).toContainText('Match cancelled');
});

test('the positions that a browser kept for walls move once into its draft', async ({ visit }) => {
  const page = await visit();
  const walls = [
    '2/wall/b/euclid/25-7?seat=0&bot=easy',
    '1/wall/a/paint_chain/8-3?seat=1&bot=hard',
  ];
  await page.evaluate((kept) => localStorage.setItem('lastmove:/:walls', kept), walls.join(' '));
  await page.goto(`${page.url().split('#')[0]}#/classes/set`);
  const tasks = page.getByRole('main').getByRole('listitem');
  await expect(tasks).toHaveText([/Paint Chain/, /25 and 7/]);
  await tasks
    .first()
    .getByRole('button', { name: /Remove/ })
    .click();
  await page.reload();
  await expect(tasks).toHaveText([/25 and 7/]);
});

test('a class stays current when the last one was left before it arrived', async ({ visit }) => {
  const link = faultyLink();
  const teacher = await visit('#/classes', { prepare: link.prepare });
  const [first, second] = [await setUp(teacher), await setUp(teacher)];
  await open(teacher, 'classes');
  link.hold();
  for (const { id } of [first, second]) {
    link.sent.length = 0;
    await open(teacher, `class/${id}`);
    await expect.poll(() => link.sent.some((sent) => sent.class === id)).toBe(true);
  }
  link.release();
  await expect(teacher.getByRole('main')).toContainText('Week 1');
  await enrol(await visit(second.address), 'Ada');
  await expect(teacher.getByRole('main')).toContainText('Ada');
});

test.describe('on the teacher’s own computer', () => {
  test.use({ serverFlags: ['--public-url', 'http://192.168.1.5:7070'] });

  test('links, slips and the projector give the address that phones can reach', async ({
    visit,
  }) => {
    const teacher = await visit();
    const { id, address } = await setUp(teacher);
    expect(address).toMatch(/^http:\/\/192\.168\.1\.5:7070\/#/);
    await expect(teacher.getByText('192.168.1.5:7070', { exact: true })).toBeVisible();
    await expect(teacher.getByText('cannot reach it from home')).toBeVisible();
    await ask(teacher, { type: 'add_pupils', class: id, names: ['Ann'] });
    const { tournament } = await host(teacher, { class: id });
    for (const path of [`class/${id}/codes`, `tournament/${tournament}/projector`]) {
      await open(teacher, path);
      await expect(teacher.getByRole('main')).toContainText('192.168.1.5:7070');
      await expect(teacher.locator('img[src*="text=http%3A%2F%2F192.168.1.5"]')).toBeVisible();
      await expect(teacher.getByText('works only on this computer')).toHaveCount(0);
    }
    await open(teacher, `class/${id}/codes`);
    await expect(teacher.locator('.slips li')).toHaveCount(1);
    expect((await teacher.pdf({ format: 'A4' })).toString('latin1')).toContain('/Count 1\n');
  });
});
