// A class's term: how much each pupil has solved of each assignment.

/** @import { Gradebook } from '../../protocol.js' */
/** @import { View } from '../../ui/router.js' */
import { t } from '../../locales/catalogue.js';
import { number, percent } from '../../locales/format.js';
import { addStylesheet, h } from '../../ui/dom.js';
import { empty } from '../../ui/parts.js';
import { byName, classHead, dueWords, notThere, pupilLink, workbookButton } from './parts.js';
import { followReport } from './report.js';

await addStylesheet(new URL('../../styles/class-marks.css', import.meta.url));

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

/** @param {Gradebook} book */
function table({ class: id, assignments, pupils }) {
  const counts = assignments.map(({ task_count }) => task_count);
  /**
   * @param {number} solved
   * @param {number} count
   */
  const cell = (solved, count) =>
    h('td', { class: { full: solved === count, none: solved === 0 } }, number(solved));
  /**
   * @param {number} solved
   * @param {number} count
   */
  const share = (solved, count) => percent(solved / (count || 1));
  const headings = assignments.map(({ assignment, title, task_count: count, due_at }) =>
    h(
      'th',
      { scope: 'col', title: dueWords(due_at) || null },
      h('a', { href: `#/assignment/${assignment}` }, h('bdi', null, title)),
      h('p.hint', null, t('gradebook.out_of', { count })),
    ),
  );
  const rows = byName(pupils).map((pupil) =>
    h(
      'tr',
      { key: pupil.id },
      h('th', { scope: 'row' }, pupilLink(id, pupil)),
      h(
        'td.total',
        null,
        number(sum(pupil.solved)),
        ' ',
        h('span.hint', null, share(sum(pupil.solved), sum(counts))),
      ),
      pupil.solved.map((solved, index) => cell(solved, counts[index] ?? 0)),
    ),
  );
  const totals = counts.map((_, index) => sum(pupils.map(({ solved }) => solved[index] ?? 0)));
  return h(
    'div.card.mark-grid.gradebook',
    { tabindex: 0, role: 'region', 'aria-label': t('gradebook.title') },
    h(
      'table',
      null,
      h(
        'thead',
        null,
        h(
          'tr',
          null,
          h('th', { scope: 'col' }, t('roster.name')),
          h(
            'th',
            { scope: 'col' },
            t('gradebook.total'),
            h('p.hint', null, t('gradebook.out_of', { count: sum(counts) })),
          ),
          headings,
        ),
      ),
      h('tbody', null, rows),
      h(
        'tfoot',
        null,
        h(
          'tr',
          null,
          h('th', { scope: 'row' }, t('gradebook.class')),
          h('td.total', null, share(sum(totals), sum(counts) * pupils.length)),
          totals.map((total, index) =>
            h('td', null, share(total, (counts[index] ?? 0) * pupils.length)),
          ),
        ),
      ),
    ),
  );
}

/** @type {View} */
export default function gradebookPage(page) {
  page.title = t('gradebook.title');
  /** @type {ReturnType<typeof followReport<Gradebook>>} */
  const report = followReport(page, (id) => ({ type: 'gradebook', class: id }));
  return () => {
    const { room, view: book, problem } = report();
    if (!room || !book) return notThere(problem);
    return [
      classHead(
        [room.title, `/class/${room.class}`],
        t('gradebook.title'),
        t('gradebook.lead'),
        workbookButton(room.title, { class: room.class }, book.pupils),
      ),
      book.pupils.length > 0 ? table(book) : empty(t('roster.nobody')),
    ];
  };
}
