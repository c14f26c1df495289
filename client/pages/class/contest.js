// A tournament for the class: the teacher's one click, and the pupils' invitation.

/** @import { ClassView, Kind } from '../../protocol.js' */
/** @import { MessageOf } from '../../net/socket.js' */
/** @import { Live } from '../../state/feed.js' */
/** @import { Contest } from '../../state/tournaments.js' */
import { GAMES, KINDS } from '../../games/index.js';
import { t } from '../../locales/catalogue.js';
import { request } from '../../net/socket.js';
import { chosenDifficulty } from '../../state/difficulty.js';
import { followTournament } from '../../state/tournaments.js';
import { notifyFailure } from '../../ui/announce.js';
import { h } from '../../ui/dom.js';
import { button, card, link } from '../../ui/parts.js';
import { navigate } from '../../ui/router.js';

const MINUTES = 15;
const CLOCK = { initial_ms: 60_000, increment_ms: 2000 };

/**
 * @param {Live<ClassView>} room
 * @param {AbortSignal} signal
 */
export function createContest(room, signal) {
  /** @type {Contest | null} */
  let contest = null;
  room.observers.add(({ tournament }) => {
    if (tournament && tournament !== contest?.id) contest = followTournament(tournament, signal);
  });
  const isOn = () => Boolean(contest?.view && contest.view.status !== 'finished');

  /** @param {Parameters<typeof request>[0]} body */
  async function goBy(body) {
    /** @type {Promise<MessageOf<'tournament'>>} */
    const asked = request(body);
    const reply = await asked.catch(notifyFailure);
    if (reply && !signal.aborted) navigate(`/tournament/${reply.tournament}`);
  }

  /**
   * @param {ClassView} view
   * @param {Kind} kind
   */
  const host = (view, kind) =>
    goBy({
      type: 'host',
      class: view.class,
      // However often it is pressed, one tournament follows the last.
      key: `${view.class}/${view.tournament}`,
      title: view.title,
      game: { kind },
      difficulty: chosenDifficulty(),
      format: 'arena',
      clock: CLOCK,
      duration_ms: MINUTES * 60_000,
    });

  return {
    invitation() {
      if (!contest?.view || !isOn()) return null;
      const { tournament, you, pairing, status } = contest.view;
      const mayEnter = room.view?.you && !you && (status === 'waiting' || pairing);
      return h(
        'div.card.class-notice.is-lit',
        { role: 'status' },
        h('p', null, t('classes.tournament_on')),
        mayEnter
          ? button(t('classes.tournament_join'), () => goBy({ type: 'enter', tournament }), {
              look: 'primary',
            })
          : link(t('classes.tournament_go'), `/tournament/${tournament}`, { look: 'primary' }),
      );
    },
    /** @param {ClassView} view */
    hosting: (view) =>
      !isOn() &&
      !view.archived &&
      card(
        t('tournament.label'),
        h('h2', null, t('tournament.label')),
        h('p.hint', null, t('classes.tournament_about', { minutes: MINUTES })),
        h(
          'div.row',
          null,
          KINDS.map((kind) =>
            button(t('tournament.arena_of', { game: GAMES[kind].name() }), () => host(view, kind)),
          ),
        ),
        view.tournament &&
          h('a', { href: `#/tournament/${view.tournament}` }, t('classes.results')),
      ),
  };
}
