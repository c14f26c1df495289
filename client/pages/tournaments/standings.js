// The table of entrants, in which a name opens that entrant's duels.

/** @import { Standing, TournamentView } from '../../protocol.js' */
/** @import { Contest } from '../../state/tournaments.js' */
/** @import { Page } from '../../ui/router.js' */
import { t } from '../../locales/catalogue.js';
import { facts, number } from '../../locales/format.js';
import { openReport, reportButton } from '../../panels/conduct.js';
import { nameInText, nameOf } from '../../panels/players.js';
import { createRefresher } from '../../state/loading.js';
import { observeTournaments, readTournament } from '../../state/tournaments.js';
import { h } from '../../ui/dom.js';
import { icon } from '../../ui/icons.js';
import { button, empty, iconButton } from '../../ui/parts.js';
import { rewriteAddress } from '../../ui/router.js';
import { createDuels, duelList } from './duels.js';
import { askToRemove, isHost } from './hosting.js';

/** How often the rows that the socket does not bring are read again. */
const REREAD_MS = 5000;

/**
 * The standings that the socket brings, then as many more as have been asked for, then one's own.
 * @param {Contest} contest
 * @param {AbortSignal} signal
 */
function createRows(contest, signal) {
  /** @type {Standing[]} */
  let read = [];
  let wanted = 0;
  let readSeq = -1;

  const refresh = createRefresher(async () => {
    /** @type {Standing[]} */
    const rows = [];
    /** @type {string | null} */
    let cursor = '';
    while (cursor !== null && rows.length < wanted && !signal.aborted) {
      /** @type {TournamentView} */
      const page = await readTournament(
        contest,
        `?${new URLSearchParams(cursor ? { cursor } : {})}`,
      );
      if (rows.length === 0) readSeq = page.seq;
      rows.push(...page.standings);
      cursor = page.next;
    }
    read = rows;
  }, signal);
  const isStale = () => wanted > 0 && !document.hidden && contest.view?.seq !== readSeq;
  const timer = setInterval(() => isStale() && refresh(), REREAD_MS);
  signal.addEventListener('abort', () => clearInterval(timer));

  return {
    /** @param {TournamentView} view */
    of({ standings, next, you }) {
      const own = you && you.rank > 0 ? [you] : [];
      /** @type {Map<string, Standing>} */
      const rows = new Map();
      for (const row of [...standings, ...own, ...(next ? read : [])]) {
        if (!rows.has(row.player.id)) rows.set(row.player.id, row);
      }
      return [...rows.values()].sort((a, b) => a.rank - b.rank);
    },
    readMore() {
      wanted = Math.max(read.length, contest.view?.standings.length ?? 0) + 1;
      refresh();
    },
  };
}

/**
 * @param {TournamentView} view
 * @param {Standing} standing
 */
export function stateTag({ status, has_exam }, { state, engine }) {
  const words = {
    paused: t('standings.paused'),
    away: t('standings.away'),
    left: t('standings.left'),
  };
  const word = (status === 'playing' || state === 'left') && Reflect.get(words, state);
  return [
    engine && !has_exam && h('span.tag.engine', null, t('player.engine')),
    word && h('span.tag', null, word),
  ];
}

/** @param {Standing} standing */
function tieBreaks({ legs_played, legs_won, thrown, time_ms }) {
  return facts(
    t('standings.legs_played', { count: legs_played }),
    t('standings.legs_won', { count: legs_won }),
    t('standings.thrown', { count: thrown }),
    t('standings.thought', { seconds: Math.round(time_ms / 100) / 10 }),
  );
}

/**
 * @param {Page} page
 * @param {Contest} contest
 */
export function createStandings(page, contest) {
  const rows = createRows(contest, page.signal);
  /** @type {{ id: string, duels: ReturnType<typeof createDuels> } | null} */
  let opened = null;

  function keepUp() {
    const shown = opened && contest.view ? rows.of(contest.view) : [];
    const row = shown.find(({ player }) => player.id === opened?.id);
    if (row) opened?.duels.keepUp(`${row.won + row.drawn + row.lost} ${contest.view?.entrants}`);
  }

  /** @param {string | null} id */
  function open(id) {
    opened = id ? { id, duels: createDuels(contest, id, page.signal) } : null;
    keepUp();
  }

  /** @param {string} id */
  function toggle(id) {
    open(opened?.id === id ? null : id);
    // Coming back from a leg's review finds the list still open.
    rewriteAddress(`/tournament/${contest.id}${opened ? `?player=${id}` : ''}`);
  }

  open(page.query.get('player'));
  observeTournaments(keepUp, page.signal);

  /**
   * @param {TournamentView} view
   * @param {Standing} standing
   */
  function row(view, standing) {
    const { rank, player, exam, points, won, drawn, lost, match } = standing;
    const hasBegun = view.began_at !== null;
    const isOpen = opened?.id === player.id;
    const isMine = player.id === view.you?.player.id;
    const name = h('span.named', null, h('bdi', null, nameOf(player)), stateTag(view, standing));
    const watch = t('standings.watch', { name: nameInText(player) });
    // Even after the end, since the page is permanent and a name may be rude.
    const remove =
      isHost(view) &&
      button(t('hosting.remove'), () => askToRemove(view, player), { look: 'quiet' });
    const report = t('report.title', { name: nameInText(player) });
    return [
      h(
        'tr',
        { key: player.id, class: { mine: isMine } },
        h(
          'td',
          null,
          h(
            'span',
            { class: { place: hasBegun, first: hasBegun && rank === 1 && points > 0 } },
            rank,
          ),
        ),
        h(
          'td',
          null,
          h(
            'div.entrant',
            null,
            hasBegun
              ? h(
                  'button.player',
                  { type: 'button', 'aria-expanded': isOpen, onclick: () => toggle(player.id) },
                  name,
                  icon('forward'),
                )
              : h('span.player', null, name),
            match && h('a', { href: `#/match/${match}`, 'aria-label': watch }, icon('eye')),
            !hasBegun &&
              (remove ||
                (!isMine &&
                  !view.for_class &&
                  iconButton('alert', report, () => openReport(player)))),
          ),
        ),
        hasBegun && [
          h(
            'td.record',
            null,
            view.engines
              ? t('standings.record_with_draws', { won, drawn, lost })
              : t('standings.record', { won, lost }),
          ),
          view.has_exam && h('td.points', null, exam !== undefined && number(exam)),
          h('td.points', null, number(points)),
        ],
      ),
      isOpen &&
        hasBegun &&
        h(
          'tr.opened',
          { key: `${player.id}/duels` },
          h(
            'td',
            { colspan: view.has_exam ? 5 : 4 },
            h('p.hint', null, tieBreaks(standing)),
            duelList(opened?.duels.list ?? null, player),
            remove,
            !view.for_class && reportButton(player),
          ),
        ),
    ];
  }

  return (/** @type {TournamentView} */ view) => {
    const shown = rows.of(view);
    if (shown.length === 0) return empty(t('standings.nobody'));
    const hasBegun = view.began_at !== null;
    const columns = [
      hasBegun ? t('leaderboard.rank') : t('standings.order'),
      t('leaderboard.player'),
      ...(hasBegun
        ? [
            t('standings.duels'),
            ...(view.has_exam ? [t('standings.exam')] : []),
            t('standings.points'),
          ]
        : []),
    ];
    return [
      h(
        'table.card.standings.entrants',
        { class: { examined: view.has_exam } },
        h(
          'thead',
          null,
          h(
            'tr',
            null,
            columns.map((name) => h('th.eyebrow', { scope: 'col' }, name)),
          ),
        ),
        h(
          'tbody',
          null,
          shown.map((standing) => row(view, standing)),
        ),
      ),
      view.next &&
        shown.length < view.entrants &&
        button(t('tournaments.more'), rows.readMore, { class: 'older' }),
    ];
  };
}
