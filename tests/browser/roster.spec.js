// The names in a pasted list.

import { readNames } from '../../client/pages/class/pasted-names.js';
import { setUp } from './support/classes.js';
import { expect, test } from './support/fixtures.js';
import { ask, button, open } from './support/play.js';

const BOTH = ['Ann Lee', 'Ben O’Neil'];

for (const [kind, text, names = BOTH] of [
  ['one column', 'Ann Lee\nBen O’Neil'],
  ['blank rows and Windows’ line ends', '\uFEFF\r\n Ann\u00A0 Lee \r\n\t\r\nBen O’Neil\r\n'],
  ['a heading', 'Student name:\nAnn Lee\nBen O’Neil'],
  ['two columns', 'Ann\tLee\nBen\tO’Neil\n'],
  ['the surname first', 'Last name\tFirst Name\nLee\tAnn\nO’Neil\tBen'],
  [
    'a title above the headings',
    '7B register\nName\tSurname\tForm\nAnn\tLee\tOak\nBen\tO’Neil\tOak',
  ],
  ['numbers and addresses', '1\tAnn Lee\tann@example.org\n2\tBen O’Neil\tben@example.org'],
  ['a form and a sex', 'Ann Lee\t7B\tF\nBen O’Neil\t7B\tM'],
  ['a form and private notes', 'Ann Lee\t7O\tSEN\nBen O’Neil\t7O\t'],
  ['notes beside whole names', 'Ann Lee\tdyslexia\nBen O’Neil\tFSM'],
  ['a note beside one first name', 'Ann\tFSM\nBen\nCy', ['Ann', 'Ben', 'Cy']],
  [
    'a school’s own headings and a total',
    'Legal Surname\tLegal Forename\nLee\tAnn\nO’Neil\tBen\nTotal\t2',
  ],
  ['a numbered list', '1. Ann Lee\n2) Ben O’Neil'],
  ['a CSV file', 'first_name,last_name\n"Ann","Lee"\nBen,O’Neil'],
  ['spaces after commas, and a rule', 'Surname, First name\n-----\nLee, Ann\nO’Neil, Ben'],
  ['a CSV file from Germany', 'Name;Vorname\nLee;Ann\nO’Neil;Ben'],
  ['a line break in a cell', '"Ann\nLee"\nBen O’Neil'],
  ['a comma within a name', 'Lee, Ann\n"O’Neil,Ben"', ['Lee, Ann', 'O’Neil, Ben']],
  ['initials', 'Ann\tL\nBen\tO', ['Ann L', 'Ben O']],
  ['a missing surname', 'Ann\tLee\nBen', ['Ann Lee', 'Ben']],
  ['a list on one line', 'Ann,Ben,Cy', ['Ann', 'Ben', 'Cy']],
  ['a list as a sentence has it', 'Ann, Ben, Cy', ['Ann', 'Ben', 'Cy']],
  ['a Chinese register', '学号\t姓名\t性别\n01\t王小明\t男\n02\t李娜\t女', ['王小明', '李娜']],
  ['a Chinese register without headings', '01\t王小明\t男\n02\t李娜\t女', ['王小明', '李娜']],
  ['Chinese in two columns', '名\t姓\n小明\t王\n娜\t李', ['王小明', '李娜']],
  ['the same without headings', '王\t小明\n李\t娜', ['王小明', '李娜']],
  ['only a heading', 'Name\n', []],
  ['nothing', ' \n', []],
]) {
  test(`names are read from ${kind}`, () => expect(readNames(text).names).toEqual(names));
}

test('the teacher chooses the columns, and a late pupil’s slip is shown alone', async ({
  visit,
}) => {
  const teacher = await visit();
  const { id } = await setUp(teacher);
  await ask(teacher, { type: 'add_pupils', class: id, names: ['Cy'] });
  await open(teacher, `class/${id}/roster`);
  await teacher.getByLabel('Paste names').fill('Lee\tAnn\tOak\nWu\tZoe\tOak');
  await expect(teacher.getByLabel('Name 2', { exact: true })).toHaveValue('Wu Zoe');
  await teacher.getByRole('checkbox', { name: 'Lee' }).uncheck();
  await teacher.getByRole('checkbox', { name: 'Lee' }).check();
  await button(teacher, 'Add them, and show their slips').click();
  await expect(teacher.locator('.slips h2')).toHaveText(['Ann Lee', 'Zoe Wu']);
});
