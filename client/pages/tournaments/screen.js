// A tournament for a whole room to read: who has joined, then the duels and the standings, then the
// podium. The projector and an embedded page both show it.

/** @import { Standing, TournamentView } from '../../protocol.js' */
/** @import { Contest } from '../../state/tournaments.js' */
/** @import { Child } from '../../ui/dom.js' */
import { t } from '../../locales/catalogue.js';
import { facts, number } from '../../locales/format.js';
import { nameOf } from '../../panels/players.js';
import { titleOf } from '../../panels/tournament.js';
import { widenStandings } from '../../state/tournaments.js';
import { addStylesheet, h, redraw } from '../../ui/dom.js';
import { cheer } from '../../ui/parts.js';
import { createHighlights } from './highlights.js';
import { askToRemove, beginButton, isHosting } from './hosting.js';
import { createBoards } from './live-boards.js';
import { namedOnPodium, PLACES, podium } from './podium.js';
import { stateTag } from './standings.js';
import { progress, sizedName, termsOf } from './words.js';

await addStylesheet(new URL('../../styles/tournament-projector.css', import.meta.url));

const ROWS = 10;
/** Under a duel that has the whole stage. */
const LEADERS_IN_A_LINE = 4;
/** In the projector's ems. */
const NAME_SIZES = [1.9, 1.6, 1.4, 1.25, 1.1, 1, 0.9, 0.8, 0.7, 0.6, 0.5];

/**
 * Sets a list in the largest type at which all of it fits.
 * @param {HTMLElement} list
 */
function fitNames(list) {
  for (const size of NAME_SIZES) {
    list.style.fontSize = `${size}em`;
    // Unlike `scrollHeight`, this leaves out the animation of a name that has just come.
    const last = /** @type {HTMLElement | null} */ (list.lastElementChild);
    if (!last || last.offsetTop + last.offsetHeight <= list.clientHeight) return;
  }
}

/**
 * Who has joined. The host can remove a name without leaving the view.
 * @param {TournamentView} view
 */
function names(view) {
  const { standings, entrants } = view;
  const chip = (/** @type {Standing} */ { player }) => {
    const name = h('bdi', null, nameOf(player));
    const removal = {
      type: 'button',
      title: t('hosting.remove'),
      onclick: () => askToRemove(view, player),
    };
    return h('li', { key: player.id }, isHosting(view) ? h('button', removal, name) : name);
  };
  const rest = entrants - standings.length;
  return h(
    'section.arrivals',
    { 'aria-label': t('standings.joined') },
    h('h2', null, t('projector.joined', { count: entrants })),
    h(
      'ul',
      { drawn: fitNames },
      standings.map(chip),
      rest > 0 && h('li.rest', null, t('projector.more', { count: rest })),
    ),
  );
}

/**
 * @param {TournamentView} view
 * @param {Standing[]} standings
 */
function leaders(view, standings) {
  return h(
    'ol.leaders',
    { 'data-shows': 'leaders', 'aria-label': t('standings.title') },
    standings.map((standing) =>
      h(
        'li',
        { key: standing.player.id },
        h('span.rank', null, standing.rank),
        h('span.player', null, sizedName(standing.player), stateTag(view, standing)),
        standing.exam !== undefined &&
          h('span.hint', null, t('standings.exam_score', { score: standing.exam })),
        h('strong', null, number(standing.points)),
      ),
    ),
  );
}

/** @param {TournamentView} view */
function subtitle(view) {
  const count = view.entrants;
  return facts(termsOf(view), view.began_at !== null && t('tournament.players', { count }));
}

/**
 * @param {Contest} contest
 * @param {AbortSignal} signal
 * @returns {(view: TournamentView, extras?: { invitation: Child, tools: Child }) => Child}
 */
export function createScreen(contest, signal) {
  widenStandings(contest);
  const boards = createBoards(contest, signal);
  const highlights = createHighlights(contest, signal);
  addEventListener('resize', redraw, { signal });

  /**
   * The last duels are seen to their end before the podium.
   * @param {TournamentView} view
   */
  const phaseOf = ({ status, cancelled }) =>
    boards.count() > 0 && !cancelled ? 'playing' : status;

  /**
   * @param {TournamentView} view
   * @param {Child} invitation
   */
  function stage(view, invitation) {
    const [{ standings }, status] = [view, phaseOf(view)];
    if (status === 'waiting') return [invitation, names(view)];
    if (status === 'playing') {
      const rows = boards.count() === 1 ? LEADERS_IN_A_LINE : ROWS;
      return [leaders(view, standings.slice(0, rows)), boards.draw(), invitation];
    }
    const named = namedOnPodium(view);
    if (named.length === 0) return podium(view);
    const others = standings.filter((each) => !named.includes(each)).slice(0, ROWS - PLACES);
    return [podium(view), others.length > 0 && leaders(view, others), highlights(), cheer()];
  }

  return (view, extras) =>
    h(
      'div.felt.projector',
      { class: view.kind, 'data-shows': 'projector' },
      h(
        'div.projector-head',
        null,
        h(
          'div',
          null,
          h('h1', { style: { '--letters': titleOf(view).length } }, h('bdi', null, titleOf(view))),
          h('p', null, subtitle(view)),
        ),
        progress(contest, view),
        isHosting(view) && beginButton(view),
      ),
      h(
        'div.projector-stage',
        {
          key: phaseOf(view),
          class: {
            [`is-${phaseOf(view)}`]: true,
            'all-engines': view.standings.every(({ engine }) => engine),
            'one-duel': phaseOf(view) === 'playing' && boards.count() === 1,
          },
        },
        stage(view, extras?.invitation),
      ),
      h('div.projector-tools', null, extras?.tools),
    );
}
