// A tournament for a whole room to read: how to join, then the standings, then the podium.

/** @import { Standing, TournamentView } from '../../protocol.js' */
import { t } from '../../locales/catalogue.js';
import { facts, number } from '../../locales/format.js';
import { nameOf } from '../../panels/players.js';
import { createQr, isLoopback, listenCommand } from '../../panels/share.js';
import { titleOf } from '../../panels/tournament.js';
import { pinPage } from '../../state/on-screen.js';
import { widenStandings } from '../../state/tournaments.js';
import { keepAwake } from '../../ui/awake.js';
import { addStylesheet, h, redraw } from '../../ui/dom.js';
import { button, cheer, link, stressed } from '../../ui/parts.js';
import { addressOf } from '../../ui/router.js';
import { tournamentPage } from './address.js';
import { createBoards } from './boards.js';
import { askToRemove, beginButton, endButton, isHosting } from './hosting.js';
import { namedOnPodium, PLACES, podium } from './podium.js';
import { stateTag } from './standings.js';
import { progress, shownCode, sizedName, takesEntries, termsOf } from './words.js';

await addStylesheet(new URL('../../styles/tournament-projector.css', import.meta.url));

const ROWS = 10;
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
 * Why equal points have unequal places, when the room can see that they do.
 * @param {TournamentView} view
 */
function tieNote({ status, cancelled, standings }) {
  const isTied = standings.slice(0, PLACES).some(({ points, rank }, index) => {
    const next = standings[index + 1];
    return points > 0 && points === next?.points && rank !== next.rank;
  });
  return status === 'finished' && !cancelled && isTied && h('p', null, t('projector.ties'));
}

function fullScreenButton() {
  const fill = () => document.documentElement.requestFullscreen().catch(() => null);
  const mayFill = document.fullscreenEnabled && !document.fullscreenElement;
  return mayFill && button(t('projector.full_screen'), fill, { key: 'fill', look: 'quiet' });
}

export default tournamentPage('/projector', (page, contest) => {
  pinPage(page.signal);
  // A block is the host's own business, and the room reads this page.
  page.showsBlocked = true;
  keepAwake(() => true, page.signal);
  widenStandings(contest);
  const boards = createBoards(contest, page.signal);
  const qr = createQr();
  const site = location.host + location.pathname.replace(/\/$/, '');
  document.addEventListener('fullscreenchange', redraw, { signal: page.signal });
  addEventListener('resize', redraw, { signal: page.signal });
  page.signal.addEventListener(
    'abort',
    () => document.fullscreenElement && document.exitFullscreen(),
  );

  /** @param {TournamentView} view */
  const invitation = (view) =>
    (view.code || view.class_code) &&
    takesEntries(view) &&
    h(
      'section.way-in',
      { 'aria-label': t('tournament.invite') },
      h(
        'p.site',
        { style: { '--letters': site.length } },
        view.code
          ? t('projector.go_to', { address: h('strong', { dir: 'ltr' }, site) })
          : t('projector.open_class', { address: h('strong', { dir: 'ltr' }, site) }),
      ),
      view.code ? shownCode(view.code) : h('p.then', null, t('projector.then_join')),
      qr(addressOf(view.code ? `/tournament/${view.tournament}` : `/join/${view.class_code}`)),
      view.status === 'waiting' &&
        isLoopback() &&
        h('div.only-here', null, h('p', null, stressed(t('share.only_here'))), listenCommand()),
    );

  /** @param {TournamentView} view */
  function stage(view) {
    const { status, standings } = view;
    if (status === 'waiting') return [invitation(view), names(view)];
    if (status === 'playing') {
      return [leaders(view, standings.slice(0, ROWS)), boards(), invitation(view)];
    }
    const named = namedOnPodium(view);
    if (named.length === 0) return podium(view);
    const others = standings.filter((each) => !named.includes(each)).slice(0, ROWS);
    return [podium(view), others.length > 0 && leaders(view, others), cheer()];
  }

  return (view) =>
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
      h('div.projector-stage', { key: view.status, class: `is-${view.status}` }, stage(view)),
      h(
        'div.projector-tools',
        null,
        view.for_class && !view.class ? h('p', null, t('projector.outside_class')) : tieNote(view),
        isHosting(view) && endButton(view),
        fullScreenButton(),
        link(t('projector.leave'), `/tournament/${view.tournament}`, { look: 'quiet' }),
      ),
    );
});
