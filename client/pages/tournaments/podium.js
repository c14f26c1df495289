/** @import { TournamentView } from '../../protocol.js' */
import { t } from '../../locales/catalogue.js';
import { addStylesheet, h } from '../../ui/dom.js';
import { icon } from '../../ui/icons.js';
import { sizedName } from './words.js';

await addStylesheet(new URL('../../styles/tournament-podium.css', import.meta.url));

export const PLACES = 3;
/** Of those who share a step. */
const MOST_NAMED = 3;

/**
 * Those who stand on each step. Nobody gets there without having played.
 * @param {TournamentView} view
 */
function steps({ standings, cancelled }) {
  if (cancelled || !standings[0]?.points) return [];
  const placed = standings.filter(({ rank, legs_played }) => rank <= PLACES && legs_played > 0);
  const ranks = [...new Set(placed.map(({ rank }) => rank))];
  return ranks.map((rank) => ({ rank, level: placed.filter((each) => each.rank === rank) }));
}

/** @param {TournamentView} view */
export const namedOnPodium = (view) =>
  steps(view).flatMap(({ level }) => level.slice(0, MOST_NAMED));

/**
 * The first three places, or why there are none.
 * @param {TournamentView} view
 */
export function podium(view) {
  if (view.cancelled) return h('p.no-podium', null, t('podium.cancelled'));
  const all = steps(view);
  if (all.length === 0) return h('p.no-podium', null, t('podium.no_duels'));
  return h(
    'ol.podium',
    { 'aria-label': t('podium.label') },
    all.map(({ rank, level }) =>
      h(
        'li',
        { key: rank, class: { [`rank-${rank}`]: true, shared: level.length > 1 } },
        rank === 1 && icon('crown'),
        level.slice(0, MOST_NAMED).map(({ player }) => sizedName(player)),
        level.length > MOST_NAMED &&
          h('span', null, t('projector.more', { count: level.length - MOST_NAMED })),
        level[0]?.exam !== undefined &&
          h('span', null, t('standings.exam_score', { score: level[0].exam })),
        h('span', null, t('podium.points', { count: level[0]?.points ?? 0 })),
        h('strong', null, rank),
      ),
    ),
  );
}
