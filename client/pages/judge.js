// Checking a solution to a judge's problem: an input to run it on, and a box for what it printed.

/** @import { CheckedOutput, Exercise, ExerciseList, OutputMistake } from '../protocol.js' */
/** @import { Child } from '../ui/dom.js' */
/** @import { Read } from '../ui/forms.js' */
/** @import { Page, View } from '../ui/router.js' */
import { GAMES, KINDS } from '../games/index.js';
import { pathOf } from '../games/line.js';
import { fromServer, t } from '../locales/catalogue.js';
import { api } from '../net/api.js';
import { deadEnd } from '../panels/dead-end.js';
import { withheldPage } from '../panels/withheld.js';
import { fetched } from '../state/loading.js';
import { addStylesheet, h } from '../ui/dom.js';
import { createForm } from '../ui/forms.js';
import { icon } from '../ui/icons.js';
import { createCopier, link, pageHead, section } from '../ui/parts.js';
import { perTab } from '../ui/storage.js';

await addStylesheet(new URL('../styles/judge.css', import.meta.url));

/** A little under what the server takes in one request. */
const MOST_BYTES = 65_000;

/**
 * By problem, for coming back from the board: what its box holds, and the verdict on just that text.
 * @type {Map<string, { text: string, checked?: CheckedOutput }>}
 */
const boxes = new Map();

/** @param {[label: string, text: string | null | undefined][]} pairs */
function listings(pairs) {
  return h(
    'dl.listings',
    null,
    pairs.map(([label, text]) =>
      h(
        'div',
        null,
        h('dt', null, label),
        h('dd', null, text ? h('pre', null, text) : h('em', null, t('judge.nothing'))),
      ),
    ),
  );
}

/**
 * @param {Page} page
 * @param {Exercise} problem
 */
function createInput(page, { name, cases, sample_input, sample_output }) {
  const path = `problems/${name}/input.txt`;
  const input = fetched(() => /** @type {Promise<string>} */ (api(path)), page.signal);
  const copier = createCopier(t('judge.copied'), t('judge.selected'));
  return () =>
    section(
      t('judge.run'),
      h('span.hint', null, t('judge.cases', { count: cases })),
      input((text) => [
        h('textarea', { ...copier.field, 'aria-label': t('judge.input'), rows: 5 }, text),
        h(
          'div.row',
          null,
          copier.button(text),
          h(
            'a.button',
            { href: `api/${path}`, download: true },
            icon('download'),
            t('judge.download'),
          ),
        ),
      ]),
      h(
        'details',
        null,
        h('summary', null, t('judge.sample')),
        listings([
          [t('judge.input'), sample_input],
          [t('judge.output'), sample_output],
        ]),
      ),
    );
}

/** @param {OutputMistake} mistake */
function headline({ kind, case: number }) {
  if (kind === 'format') return t('judge.wrong_format');
  if (!number) return t('judge.at_end');
  return kind === 'missing' ? t('judge.no_answer', { number }) : t('judge.at_case', { number });
}

/** @param {OutputMistake} mistake */
function explanation(mistake) {
  const { kind, numbers, game, expected, got, reason, sentences } = mistake;
  return [
    h('h3', null, headline(mistake)),
    listings([
      ...(numbers ? [/** @type {[string, string]} */ ([t('judge.input'), numbers.join(' ')])] : []),
      [t('judge.expected'), expected],
      [t('judge.got'), got],
    ]),
    h('p', null, fromServer(sentences, reason)),
    game &&
      kind === 'answer' &&
      link(t('judge.open_board'), pathOf('/analysis', { game, moves: [] }), { icon: 'eye' }),
  ];
}

/**
 * Lines between the answers may be a console's, so they do not make an output wrong.
 * @param {CheckedOutput} checked
 * @param {number} count
 */
function verdict({ mistake }, count) {
  if (mistake && (mistake.kind !== 'format' || mistake.case)) {
    return { look: 'wrong', parts: explanation(mistake) };
  }
  const others = mistake && [
    h('p', null, fromServer(mistake.sentences, mistake.reason)),
    listings([[t('judge.other_line'), mistake.got]]),
  ];
  const parts = [h('h3', null, t('judge.right', { count })), others, h('p', null, t('judge.but'))];
  return { look: mistake ? null : 'right', parts };
}

/** @param {Exercise} problem */
function createCheck({ name, cases }) {
  // So that it is still there after a reload.
  const key = `output:${name}`;
  const kept = boxes.get(name)?.text ?? perTab.get(key) ?? '';
  let checks = 0;
  /** @param {Read} read */
  async function check(read) {
    const body = { output: read('output') };
    // An edit puts another in its place, so a late reply is never seen.
    const asked = { text: body.output };
    boxes.set(name, asked);
    if (!body.output.trim()) throw new Error(t('judge.paste_first'));
    if (new Blob([JSON.stringify(body)]).size > MOST_BYTES) throw new Error(t('judge.too_long'));
    perTab.set(key, body.output);
    Object.assign(asked, { checked: await api(`problems/${name}/check`, body) });
    checks++;
  }
  let form = createForm(check);
  /** @param {{ target: HTMLTextAreaElement }} event */
  function oninput({ target }) {
    boxes.set(name, { text: target.value });
    // Its refusal, and its wait, were for the text before.
    form = createForm(check);
  }
  const drawn = (/** @type {HTMLElement} */ element, /** @type {boolean} */ isNew) =>
    isNew && element.scrollIntoView({ block: 'nearest' });
  const box = { name: 'output', 'aria-label': t('judge.output'), rows: 5, spellcheck: 'false' };

  return () => {
    const checked = boxes.get(name)?.checked;
    const shown = checked && verdict(checked, cases);
    return section(
      t('judge.paste'),
      null,
      form(t('judge.check'), h('textarea', { ...box, autocapitalize: 'off', oninput }, kept)),
      h(
        'div',
        { role: 'status' },
        shown && h('div.card.finding', { key: checks, class: shown.look, drawn }, shown.parts),
      ),
    );
  };
}

/** @type {View} */
export default function judge(page) {
  page.title = t('judge.title');
  const loaded = fetched(async () => {
    const list = /** @type {ExerciseList} */ (await api('problems'));
    const problems = list.problems.filter(({ kind }) => KINDS.includes(kind));
    const wanted = page.params.problem?.toLowerCase();
    const chosen = wanted ? problems.find(({ name }) => name === wanted) : problems[0];
    return { problems, chosen, parts: chosen && [createInput(page, chosen), createCheck(chosen)] };
  }, page.signal);

  /** @type {(problem: Exercise, isChosen: boolean) => Child} */
  const choice = ({ name, title, kind }, isChosen) =>
    h(
      'a.button',
      { href: `#/judge/${name}`, 'aria-current': isChosen && 'page' },
      title,
      h('small', null, GAMES[kind].name()),
    );

  return () =>
    withheldPage() ||
    loaded(({ problems, chosen, parts }) =>
      parts
        ? h(
            'div.judge',
            null,
            pageHead(t('judge.title'), t('judge.lead')),
            h(
              'nav.problems',
              { 'aria-label': t('judge.problems') },
              problems.map((problem) => choice(problem, problem === chosen)),
            ),
            h(
              'div.columns',
              { key: chosen?.name },
              parts.map((part) => part()),
            ),
          )
        : deadEnd(t('dead_end.nothing_here'), t('error.no_such_problem')),
    );
}
