// One address serves as a tournament's invitation, its waiting room, its standings and its record.

/** @import { TournamentView } from '../../protocol.js' */
/** @import { Contest } from '../../state/tournaments.js' */
import { GAMES } from '../../games/index.js';
import { inTurn, language, t } from '../../locales/catalogue.js';
import { facts, moment } from '../../locales/format.js';
import { reportButton } from '../../panels/conduct.js';
import { rulesPicture } from '../../panels/game-box.js';
import { nameInText } from '../../panels/players.js';
import { createShare, shareButton } from '../../panels/share.js';
import { titleOf } from '../../panels/tournament.js';
import {
  observeTournaments,
  placeIn,
  readTournament,
  widenStandings,
} from '../../state/tournaments.js';
import { notifyFailure } from '../../ui/announce.js';
import { keepAwake } from '../../ui/awake.js';
import { h } from '../../ui/dom.js';
import { saveWorkbook } from '../../ui/download.js';
import { icon } from '../../ui/icons.js';
import { button, card, link, loading, section } from '../../ui/parts.js';
import { tournamentPage } from './address.js';
import { crossTable } from './cross-table.js';
import { createDuels } from './duels.js';
import { createEntry } from './entry.js';
import { createHighlights } from './highlights.js';
import { beginButton, cancelButton, endButton, isHosting } from './hosting.js';
import { podium } from './podium.js';
import { createStandings } from './standings.js';
import { progress, shownCode, takesEntries, termsOf } from './words.js';

/** @param {TournamentView} view */
const hasCrossTable = ({ format, began_at, cancelled, entrants }) =>
  format === 'round_robin' && began_at !== null && !cancelled && entrants > 1;

/**
 * A host who also plays needs this tab for that, so theirs opens another.
 * @param {TournamentView} view
 */
function projectorLink(view) {
  return h(
    'a.button',
    {
      href: `#/tournament/${view.tournament}/projector`,
      class: { quiet: !isHosting(view) },
      target: view.you && view.status !== 'finished' ? '_blank' : null,
    },
    icon('screen'),
    t('tournament.projector'),
  );
}

/** @param {TournamentView} view */
function hostCard(view) {
  return card(
    t('hosting.label'),
    h('h2', null, t('hosting.label')),
    h('div.row', null, beginButton(view), projectorLink(view)),
    h('div.row', null, endButton(view), cancelButton(view)),
  );
}

/**
 * @param {Contest} contest
 * @param {TournamentView} view
 */
function aboutCard(contest, view) {
  const { tournament, kind, status, host, began_at, starts_at } = view;
  const when = began_at ?? starts_at;
  const save = () =>
    readTournament(contest, `/standings.xlsx?lang=${language()}`).then(
      (file) => saveWorkbook(titleOf(view), file),
      notifyFailure,
    );
  return card(
    t('tournament.about'),
    h('h2', null, t('tournament.about')),
    status === 'waiting' && [
      h('div.felt.lid', { class: kind }, rulesPicture(kind)),
      h('p', null, GAMES[kind].explanation()),
      link(t('tournament.learn'), `/learn/${kind}`),
    ],
    (view.has_exam
      ? [t('tournament.league_format'), t('tournament.league_scoring')]
      : [
          inTurn(t('duel.format'), view.engines && t('tournament.engines_draw')),
          t('tournament.scoring'),
        ]
    ).map((words) => h('p', null, words)),
    h(
      'p.hint',
      null,
      facts(t('tournament.hosted_by', { name: nameInText(host) }), when !== null && moment(when)),
    ),
    h(
      'div.row',
      null,
      began_at !== null && button(t('tournament.download'), save, { icon: 'download' }),
      !isHosting(view) && projectorLink(view),
      shareButton(t('tournament.link'), `/tournament/${tournament}`),
      !view.for_class && reportButton(host),
    ),
  );
}

export default tournamentPage('', (page, contest) => {
  const entry = createEntry(contest);
  const standings = createStandings(page, contest);
  const duels = createDuels(contest, null, page.signal);
  const highlights = createHighlights(contest, page.signal);
  const share = createShare(t('tournament.link'));

  function keepUp() {
    const { view } = contest;
    if (!view) return;
    if (isHosting(view) || view.status === 'finished' || hasCrossTable(view)) {
      widenStandings(contest);
    }
    if (hasCrossTable(view))
      duels.keepUp(
        `${view.status} ${view.duels_left} ${view.standings.map(({ player }) => player.id).sort()}`,
      );
  }
  keepUp();
  observeTournaments(keepUp, page.signal);
  // A phone that sleeps while its player waits is not paired.
  const isWaiting = () => placeIn(contest.view)?.state === 'active';
  observeTournaments(keepAwake(isWaiting, page.signal), page.signal);

  /** @param {TournamentView} view */
  const invitation = (view) =>
    view.code &&
    takesEntries(view) &&
    card(
      t('tournament.invite'),
      h('p.own-code', null, t('code.label'), shownCode(view.code)),
      share(`/tournament/${view.tournament}`),
    );

  return (view) => {
    const { kind, status, entrants, began_at } = view;
    const hosts = isHosting(view);
    const about = h('div.tournament-about', { key: 'about' }, aboutCard(contest, view));
    // On a phone, a newcomer needs the rules more than the list of names.
    const isAboutFirst = status === 'waiting' && !hosts;
    return h(
      'div.tournament',
      null,
      h(
        'div.tournament-head',
        null,
        h('div', null, h('h1', null, h('bdi', null, titleOf(view))), h('p', null, termsOf(view))),
        progress(contest, view),
      ),
      status === 'finished' &&
        h('div.felt.podium-cloth', { class: kind }, podium(view), highlights()),
      h('div.tournament-own', null, hosts && [hostCard(view), invitation(view)], entry(view)),
      isAboutFirst && about,
      h(
        'div.tournament-results',
        { key: 'results' },
        section(
          began_at === null ? t('standings.joined') : t('standings.title'),
          h('span.hint', null, t('tournament.players', { count: entrants })),
          standings(view),
        ),
        hasCrossTable(view) &&
          section(
            t('duels.cross_table_title'),
            null,
            duels.list ? crossTable(view.standings, duels.list) : loading(),
          ),
      ),
      !isAboutFirst && about,
      h('div.tournament-invite', null, !hosts && invitation(view)),
    );
  };
});
