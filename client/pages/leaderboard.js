/** @import { Leaderboard } from '../protocol.js' */
/** @import { View } from '../ui/router.js' */
import { GAMES, KINDS } from '../games/index.js';
import { t } from '../locales/catalogue.js';
import { number } from '../locales/format.js';
import { api } from '../net/api.js';
import { session } from '../net/session.js';
import { playerName, shownRating } from '../panels/players.js';
import { fetched } from '../state/loading.js';
import { redactionOf } from '../state/redactions.js';
import { h } from '../ui/dom.js';
import { empty, pageHead, section } from '../ui/parts.js';

/** @type {View} */
export default function leaderboard(page) {
  page.title = t('leaderboard.title');
  const boards = KINDS.map((kind) => ({
    kind,
    loaded: fetched(
      () => /** @type {Promise<Leaderboard>} */ (api(`leaderboard/${kind}`)),
      page.signal,
    ),
  }));
  return () => [
    pageHead(t('leaderboard.title'), t('leaderboard.lead')),
    h(
      'div.columns',
      null,
      boards.map(({ kind, loaded }) => section(GAMES[kind].name(), null, loaded(standings))),
    ),
    h('p.hint.footnote', null, t('leaderboard.trust')),
  ];
}

/** @param {Leaderboard} board */
function standings(board) {
  const leaders = board.leaders.filter(({ player }) => !redactionOf(player.id)?.banned);
  if (leaders.length === 0) return empty(t('leaderboard.empty'));
  return h(
    'table.card.standings',
    null,
    h(
      'thead',
      null,
      h(
        'tr',
        null,
        [
          t('leaderboard.rank'),
          t('leaderboard.player'),
          t('leaderboard.played'),
          t('player.rating'),
        ].map((name) => h('th.eyebrow', { scope: 'col' }, name)),
      ),
    ),
    h(
      'tbody',
      null,
      leaders.map(({ player, rating, matches }, index) =>
        h(
          'tr',
          { class: { mine: player.id === session.me?.id } },
          h('td', null, h('span.place', { class: { first: index === 0 } }, index + 1)),
          h('td', null, playerName(player, { linked: true })),
          h('td', null, number(matches)),
          h('td', null, shownRating(rating)),
        ),
      ),
    ),
  );
}
