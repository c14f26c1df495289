// The lists of tournaments, and the ways to join one and to host one.

/** @import { TournamentPage, TournamentSummary } from '../../protocol.js' */
/** @import { MessageOf } from '../../net/socket.js' */
/** @import { View } from '../../ui/router.js' */
import { GAMES } from '../../games/index.js';
import { t } from '../../locales/catalogue.js';
import { day, facts, moment } from '../../locales/format.js';
import { api } from '../../net/api.js';
import { request } from '../../net/socket.js';
import { createCodeBox } from '../../panels/join-code.js';
import { nameInText } from '../../panels/players.js';
import { titleOf } from '../../panels/tournament.js';
import { persist } from '../../state/loading.js';
import { messageOf } from '../../ui/announce.js';
import { h, redraw } from '../../ui/dom.js';
import { button, empty, loading, pageHead, retrying, section } from '../../ui/parts.js';
import { oneAtATime } from '../../ui/taps.js';
import { openHostForm } from './host-form.js';
import { termsOf } from './words.js';

const REFRESH_MS = 15_000;

/** @param {TournamentSummary} tournament */
function stageOf({ status, cancelled, starts_at, ended_at }) {
  if (cancelled) return t('tournaments.cancelled');
  if (status === 'playing') return t('tournaments.playing');
  if (status === 'finished') return day(ended_at ?? 0);
  return starts_at === null ? t('tournaments.waiting') : moment(starts_at);
}

/** @param {TournamentSummary} tournament */
function row(tournament) {
  const { entrants, host, status } = tournament;
  return h(
    'li',
    { key: tournament.tournament },
    h(
      'a',
      { href: `#/tournament/${tournament.tournament}` },
      h(
        'div',
        null,
        h('bdi.who', null, titleOf(tournament)),
        h('p.hint', null, termsOf(tournament)),
        h(
          'p.hint',
          null,
          facts(
            t('tournament.hosted_by', { name: nameInText(host) }),
            t('tournament.players', { count: entrants }),
          ),
        ),
      ),
      h('span.stage-of', { class: status }, stageOf(tournament)),
    ),
  );
}

/**
 * A list that keeps itself current until the reader asks for more of it.
 * @param {(cursor: string | null) => Promise<TournamentPage>} read
 * @param {AbortSignal} signal
 */
function createList(read, signal) {
  /** @type {TournamentPage[]} */
  let pages = [];
  /** @type {string | null} */
  let setback = null;
  /** @type {string | null} */
  let refusal = null;

  const load = oneAtATime(async (/** @type {string | null} */ cursor) => {
    try {
      const page = await persist(
        () => read(cursor),
        signal,
        (problem) => {
          setback = problem;
          redraw();
        },
      );
      pages = cursor ? [...pages, page] : [page];
      refusal = null;
    } catch (error) {
      refusal = messageOf(error);
    }
    setback = null;
    redraw();
  });
  load(null);
  const timer = setInterval(() => document.hidden || pages.length > 1 || load(null), REFRESH_MS);
  signal.addEventListener('abort', () => clearInterval(timer));

  /**
   * @param {string} title
   * @param {string} [whenEmpty] Without it, an empty list is left out.
   */
  return (title, whenEmpty) => {
    const all = pages.flatMap((page) => page.tournaments).filter(({ kind }) => kind in GAMES);
    const next = pages.at(-1)?.next;
    if (all.length === 0 && !whenEmpty) return null;
    return section(
      title,
      null,
      all.length > 0 && h('ul.card.rows.history.tournament-list', null, all.map(row)),
      all.length === 0 && !refusal && (pages.length > 0 ? empty(whenEmpty) : loading()),
      refusal ? empty(refusal) : retrying(setback),
      next && button(t('tournaments.more'), () => load(next), { class: 'older' }),
    );
  };
}

/** @type {View} */
export default function tournaments(page) {
  page.title = t('shell.tournaments');
  const codeBox = createCodeBox(page.signal);
  const listed = (/** @type {string} */ status) =>
    createList(
      (cursor) => api(`tournaments?${new URLSearchParams({ status, ...(cursor && { cursor }) })}`),
      page.signal,
    );
  const own = createList(
    (cursor) =>
      /** @type {Promise<MessageOf<'tournaments'>>} */ (
        request({ type: 'my_tournaments', cursor })
      ),
    page.signal,
  );
  const [playing, coming, past] = [listed('playing'), listed('waiting'), listed('finished')];

  return () => [
    pageHead(
      t('shell.tournaments'),
      t('tournaments.lead'),
      button(t('host.title'), () => openHostForm(page.signal), { look: 'primary', icon: 'plus' }),
    ),
    h('div.tournament-code', null, codeBox()),
    own(t('tournaments.yours')),
    playing(t('tournaments.now')),
    coming(t('tournaments.coming'), t('tournaments.none_coming')),
    past(t('tournaments.past')),
  ];
}
