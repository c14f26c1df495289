// What becomes of a guest's matches, tournaments and classes when they sign in.

/** @import { MessageOf } from '../net/socket.js' */
import { t } from '../locales/catalogue.js';
import { saveSignIn, session } from '../net/session.js';
import { reconnect, request } from '../net/socket.js';
import { titleOf } from '../panels/tournament.js';
import { myClasses } from '../state/pupils.js';
import { noteEntries } from '../state/tournaments.js';
import { notifyFailure } from '../ui/announce.js';
import { closeDialog, openDialog } from '../ui/dialog.js';
import { h } from '../ui/dom.js';
import { button } from '../ui/parts.js';
import { oneAtATime } from '../ui/taps.js';

async function belongings() {
  /** @type {MessageOf<'matches'>} */
  const { matches } = await request({ type: 'my_matches' });
  /** @type {MessageOf<'tournaments'>} */
  const { tournaments } = await request({ type: 'my_tournaments' });
  const classes = await myClasses();
  const unfinished = tournaments.filter(({ status }) => status !== 'finished');
  const movable = unfinished.filter((each) => !each.for_class || each.host.id === session.me?.id);
  return {
    hasMatches: matches.length > 0,
    isInDuel: matches.some(({ duel }) => duel?.tournament),
    isInClassTournament: movable.length < unfinished.length,
    tournaments: movable,
    titles: [
      ...classes.filter(({ teaching }) => teaching).map(({ title }) => title),
      // A class's own go with it, and are named after it.
      ...movable.filter(({ for_class }) => !for_class).map(titleOf),
    ],
  };
}

/**
 * Asks first if there is anything to lose. The guest may be someone else, on a shared device.
 * @param {MessageOf<'signed_in'>} signedIn
 * @param {() => void} onward
 */
export async function becomeAccount({ token, player }, onward) {
  const { hasMatches, isInDuel, isInClassTournament, tournaments, titles } = await belongings();

  function proceed() {
    closeDialog();
    saveSignIn(token);
    reconnect();
    onward();
  }
  const bring = oneAtATime(() =>
    request({ type: 'hand_over', token }).then(() => {
      noteEntries(
        player.id,
        tournaments.map(({ tournament }) => tournament),
      );
      proceed();
    }, notifyFailure),
  );

  const staying = () => [
    hasMatches && h('p', null, t('account.leave_guest.about')),
    isInDuel && h('p', null, t('account.leave_guest.duel')),
    isInClassTournament && h('p', null, t('account.leave_guest.pupil')),
  ];
  if (titles.length > 0) {
    openDialog(t('account.bring.title'), () => [
      h('p', null, t('account.bring.about')),
      h(
        'ul.belongings',
        null,
        titles.map((title) => h('li', null, h('bdi', null, title))),
      ),
      staying(),
      h(
        'div.either-or',
        null,
        button(t('account.bring.yes'), bring, { look: 'primary' }),
        button(t('account.bring.no'), proceed),
      ),
    ]);
  } else if (hasMatches || isInClassTournament) {
    openDialog(
      hasMatches ? t('account.leave_guest.title') : t('account.leave_guest.entered'),
      () => [
        staying(),
        h(
          'div.either-or',
          null,
          button(t('account.leave_guest.stay'), closeDialog, { look: 'primary' }),
          button(t('account.leave_guest.proceed'), proceed),
        ),
      ],
    );
  } else proceed();
}
