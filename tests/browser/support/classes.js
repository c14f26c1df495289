// What teachers and pupils do on the page.

import { expect } from '@playwright/test';
import { ask, button, open, region, status } from './play.js';
import { link } from './study.js';

/** Won by taking 1 first, and lost by taking 2. */
export const POSITION = { game: { kind: 'euclid', piles: [9, 4] }, seat: 0, bot: 'perfect' };

export const task = (page, index) => region(page, 'Tasks').getByRole('listitem').nth(index);
export const shownCode = async (scope) => scope.locator('.class-code').first().textContent();

/** A pupil's cells in the teacher's grid. */
export function cells(page, name) {
  const header = page.getByRole('rowheader', { name, exact: true });
  return page.getByRole('row').filter({ has: header }).getByRole('button');
}

/** Names are wrapped in marks of direction, which are no part of what is read. */
export const named = (before, name, after = '') => new RegExp(`^${before}\\W?${name}\\W?${after}$`);

/** Sets the scene: a class with one assignment, whose marks the teacher has open. */
export async function setUp(teacher, terms = {}) {
  await expect(teacher.getByRole('main')).toBeVisible();
  const { class: id, code } = await ask(teacher, { type: 'open_class', title: 'Year 9' });
  const set = { type: 'assign', class: id, title: 'Week 1', tasks: [POSITION], ...terms };
  const { assignment } = await ask(teacher, set);
  await open(teacher, `assignment/${assignment}`);
  const address = await teacher.getByRole('textbox', { name: 'Link for pupils' }).inputValue();
  return { id, code, assignment, address };
}

export async function giveName(page, name) {
  await page.getByLabel('Your name, for your teacher').fill(name);
  await button(page, 'Join the class').click();
}

/** Joins at the door, and gives the personal code. */
export async function enrol(page, name) {
  await giveName(page, name);
  const code = await shownCode(page);
  await button(page, 'Continue').click();
  await expect(page.locator('.class-head')).toContainText(name);
  return code;
}

export async function typeCode(page, code) {
  await page.getByLabel('Class or tournament code').fill(code);
  await page.getByLabel('Class or tournament code').press('Enter');
}

export async function begin(page, index, label = 'Start') {
  await button(task(page, index), label).click();
  await expect(status(page)).toContainText('Your turn');
}

export function backToTasks(page) {
  return page.getByRole('navigation', { name: 'Assignment' }).getByRole('link').click();
}

export async function openClass(teacher) {
  await link(teacher.getByRole('main'), 'Year 9').click();
  await expect(region(teacher, 'Pupils')).toBeVisible();
}
