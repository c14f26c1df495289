// The reader's own part in a tournament: the form to join by, and then where they stand.

/** @import { Standing, TournamentView } from '../../protocol.js' */
/** @import { Contest } from '../../state/tournaments.js' */
import { t } from '../../locales/catalogue.js';
import { isRefusal } from '../../net/refusal.js';
import { session } from '../../net/session.js';
import { accountPath } from '../../net/signed-out.js';
import { request } from '../../net/socket.js';
import { nameInText } from '../../panels/players.js';
import { act, pauseButton } from '../../panels/tournament.js';
import { h } from '../../ui/dom.js';
import { createForm, field } from '../../ui/forms.js';
import { button, card, link } from '../../ui/parts.js';
import { finalButton, isHosting } from './hosting.js';
import { takesEntries } from './words.js';

/** @param {Contest} contest */
function createJoining({ id: tournament }) {
  /** An account plays under its own name, unless that is taken here. */
  let needsAlias = false;
  /** Fixed once known, so that a change of name cannot overwrite what is being typed. */
  let suggested = /** @type {string | undefined} */ (undefined);

  const form = createForm(async (read) => {
    // Spaces satisfy `required`, and would enter a guest under a stock name.
    if (read('name') && !read('name').trim()) throw new Error(t('entry.no_name'));
    try {
      await request({ type: 'enter', tournament, name: read('name').trim() || null });
    } catch (error) {
      needsAlias ||= isRefusal(error, 'name_taken');
      throw error;
    }
  });

  return (/** @type {TournamentView} */ view) => {
    const { me } = session;
    if (!me) return null;
    if (view.rated && !me.account) {
      const signIn = link(t('entry.sign_in'), accountPath(), { look: 'primary' });
      return [h('p', null, t('entry.accounts_only')), signIn];
    }
    suggested ??= me.stock_name ? '' : me.name;
    const input = { name: 'name', value: suggested, autocomplete: 'nickname', enterkeyhint: 'go' };
    // Pupils enter under the names that they have in their class, and the muted under their own.
    const mayChoose = !view.class && !session.isMuted;
    const name = mayChoose && (!me.account || needsAlias) && field(t('entry.name'), input);
    return isHosting(view) ? form(t('entry.play_too'), name, '') : form(t('entry.join'), name);
  };
}

/**
 * @param {TournamentView} view
 * @param {Standing} you
 */
function prospect({ status, pairing, meetings, entrants }, { state, match, player, won, lost }) {
  if (status === 'waiting') return t('entry.waiting', { name: nameInText(player) });
  if (match) return t('entry.in_duel');
  if (state === 'left') return t('entry.left');
  const hasMetAll = meetings !== null && won + lost >= meetings * (entrants - 1);
  if (!pairing || hasMetAll) return t('entry.no_more');
  if (state === 'paused') return t('entry.paused');
  return state === 'away' ? t('entry.away') : t('entry.pairing');
}

/**
 * @param {TournamentView} view
 * @param {Standing} you
 */
function leaveButton({ tournament, status, format, pairing }, { state }) {
  const body = /** @type {const} */ ({ type: 'withdraw', tournament });
  if (status === 'waiting') return button(t('entry.leave'), () => act(body), { look: 'quiet' });
  const words = {
    label: t('entry.leave'),
    question: t('entry.leave_question'),
    effect: t('entry.leave_effect'),
  };
  return format === 'round_robin' && pairing && state !== 'left' && finalButton(words, body);
}

/**
 * @param {Contest} contest
 * @param {TournamentView} view
 * @param {Standing} you
 */
function ownPlace({ lastDuel }, view, you) {
  const { status, entrants } = view;
  const isOver = status === 'finished';
  const { rank, points, match } = you;
  return [
    h(
      'div.own-place',
      { role: 'status' },
      status !== 'waiting' && h('h2', null, t('entry.place', { rank, entrants, count: points })),
      !isOver &&
        lastDuel &&
        h(
          'p.last-duel',
          { class: { won: lastDuel.won } },
          lastDuel.won
            ? t('entry.won', { count: lastDuel.points })
            : t('entry.lost', { count: lastDuel.points }),
        ),
      !isOver && h('p', null, prospect(view, you)),
    ),
    !isOver &&
      h(
        'div.row',
        null,
        match && link(t('entry.to_duel'), `/match/${match}`, { look: 'primary' }),
        pauseButton(view, you),
        leaveButton(view, you),
      ),
  ];
}

/** @param {Contest} contest */
export function createEntry(contest) {
  const joining = createJoining(contest);
  return (/** @type {TournamentView} */ view) => {
    const { you, status, cancelled } = view;
    if (view.for_class && !view.class) {
      const toClasses = link(t('classes.title'), '/classes', { icon: 'people' });
      return card(t('entry.join'), h('p', null, t('entry.for_class')), toClasses);
    }
    if (cancelled || (status === 'finished' && !you)) return null;
    if (you && you.state !== 'removed') return card(t('entry.yours'), ownPlace(contest, view, you));
    if (you) return card(t('entry.yours'), h('p', { role: 'status' }, t('entry.removed')));
    if (view.has_exam) return null;
    if (view.class && takesEntries(view)) {
      const toClass = link(t('entry.to_class'), `/class/${view.class}`, { icon: 'people' });
      return isHosting(view)
        ? card(t('entry.join'), h('p', null, t('entry.from_class')), toClass)
        : card(t('entry.join'), joining(view), toClass);
    }
    if (takesEntries(view)) return card(t('entry.join'), joining(view));
    return !isHosting(view) && card(t('entry.join'), h('p', null, t('entry.closed')));
  };
}
