// Matches as small boards.

/** @import { MatchView } from '../protocol.js' */
import { GAMES } from '../games/index.js';
import { t } from '../locales/catalogue.js';
import { facts } from '../locales/format.js';
import { isSecret } from '../state/duels.js';
import { isMyTurn } from '../state/matches.js';
import { h } from '../ui/dom.js';
import { crown, token, watchers } from '../ui/icons.js';
import { picture, secretStart } from './board.js';
import { nameInText, playerName, shownRating, terms } from './players.js';

/** @param {MatchView[]} matches */
export function wall(matches) {
  return (
    matches.length > 0 &&
    h(
      'ul.wall',
      null,
      matches.map((match) => h('li', { key: match.match }, miniBoard(match))),
    )
  );
}

/** @param {MatchView} match */
function freeSeat({ challenged }) {
  return challenged
    ? t('invitation.waiting_for', { name: nameInText(challenged) })
    : t('seat.free');
}

/** @param {MatchView} match */
function miniBoard(match) {
  const { game, position, presence, turn, duel } = match;

  return h(
    'a.mini',
    { href: `#/match/${match.match}` },
    h(
      'div.felt',
      { class: game.kind },
      isSecret(match) ? secretStart() : picture({ game, position }),
      isMyTurn(match) && h('span.flag', null, t('status.your_turn')),
    ),
    match.seats.map((player, seat) =>
      h(
        'div.mini-seat',
        { class: { 'on-turn': turn === seat } },
        token(seat),
        player ? playerName(player) : freeSeat(match),
        player?.rating && shownRating(player.rating),
        match.result?.winner === seat && crown(),
      ),
    ),
    h(
      'p.hint',
      null,
      facts(
        GAMES[game.kind].name(),
        terms(match.time_control, match.rated, Boolean(duel)),
        duel && t('duel.leg', { leg: duel.leg }),
      ),
      watchers(presence.spectators),
    ),
  );
}
