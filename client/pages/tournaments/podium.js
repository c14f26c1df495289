/** @import { TournamentView } from '../../protocol.js' */
import { t } from '../../locales/catalogue.js';
import { addStylesheet, h } from '../../ui/dom.js';
import { icon } from '../../ui/icons.js';
import { sizedName } from './words.js';

await addStylesheet(new URL('../../styles/tournament-podium.css', import.meta.url));

export const PLACES = 3;

/**
 * The first three, or why there are none.
 * @param {TournamentView} view
 */
export function podium({ standings, cancelled }) {
  if (cancelled) return h('p.no-podium', null, t('podium.cancelled'));
  if (!standings[0]?.points) return h('p.no-podium', null, t('podium.no_duels'));
  return h(
    'ol.podium',
    { 'aria-label': t('podium.label') },
    standings
      .slice(0, PLACES)
      .map(({ rank, player, points }) =>
        h(
          'li',
          { key: player.id },
          rank === 1 && icon('crown'),
          sizedName(player),
          h('span', null, t('podium.points', { count: points })),
          h('strong', null, rank),
        ),
      ),
  );
}
