// A pupil's board on a wall.

/** @import { MatchView } from '../../protocol.js' */
/** @import { Board } from '../../state/boards.js' */
/** @import { Child } from '../../ui/dom.js' */
import { t } from '../../locales/catalogue.js';
import { picture } from '../../panels/board.js';
import { turningPoint } from '../../panels/verdicts.js';
import { pupilSeat } from '../../state/boards.js';
import { h } from '../../ui/dom.js';
import { icon } from '../../ui/icons.js';

/**
 * How a match stands that the pupil has not won.
 * @param {MatchView} match
 * @param {Board['analyst']} analyst
 */
export function standing(match, { latest }) {
  if (!latest) {
    return h('span.verdict', null, match.result ? t('class.working') : t('class.playing'));
  }
  if (latest.winner === pupilSeat(match)) {
    const words = match.result ? t('class.stopped_winning') : t('class.holds_the_win');
    return h('span.verdict.kept_the_win', null, icon('check'), words);
  }
  const ply = turningPoint(match, latest);
  const words = ply ? t('class.slipped', { ply }) : t('class.losing_seat');
  return h('span.verdict.gave_it_away', null, icon('close'), words);
}

/**
 * @param {MatchView} match
 * @param {...Child} words
 */
export function tile({ match, game, position }, ...words) {
  return h(
    'a.mini',
    { href: `#/match/${match}` },
    h('div.felt', { class: game.kind }, picture({ game, position })),
    words,
  );
}
