// The projector view: a tournament's screen, with how to join it and the host's tools.

/** @import { TournamentView } from '../../protocol.js' */
import { t } from '../../locales/catalogue.js';
import { addressOf, createQr, isLoopback, listenCommand, typedRoot } from '../../panels/share.js';
import { pinPage } from '../../state/on-screen.js';
import { keepAwake } from '../../ui/awake.js';
import { h, redraw } from '../../ui/dom.js';
import { button, link, stressed } from '../../ui/parts.js';
import { tournamentPage } from './address.js';
import { endButton, isHosting } from './hosting.js';
import { PLACES } from './podium.js';
import { createScreen } from './screen.js';
import { shownCode, takesEntries } from './words.js';

/**
 * Why equal points have unequal places, when the room can see that they do.
 * @param {TournamentView} view
 */
function tieNote({ status, cancelled, standings }) {
  const isTied = standings.slice(0, PLACES).some(({ exam, points, rank }, index) => {
    const next = standings[index + 1];
    return points > 0 && points === next?.points && exam === next.exam && rank !== next.rank;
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
  const screen = createScreen(contest, page.signal);
  const qr = createQr();
  const site = typedRoot();
  document.addEventListener('fullscreenchange', redraw, { signal: page.signal });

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

  return (view) =>
    screen(view, {
      invitation: invitation(view),
      tools: [
        view.for_class && !view.class ? h('p', null, t('projector.outside_class')) : tieNote(view),
        isHosting(view) && endButton(view),
        fullScreenButton(),
        link(t('projector.leave'), `/tournament/${view.tournament}`, { look: 'quiet' }),
      ],
    });
});
