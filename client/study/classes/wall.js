// The teacher's page: the link to hand out, and every pupil's latest match, live.

/** @import { MatchPage, MatchView } from '../../protocol.js' */
/** @import { Followed } from '../../state/matches.js' */
import { picture } from '../../boards/board.js';
import { createShare } from '../../match/invitation.js';
import { api } from '../../net/api.js';
import { follow } from '../../state/matches.js';
import { messageOf } from '../../ui/announce.js';
import { h, redraw } from '../../ui/dom.js';
import { checkbox } from '../../ui/forms.js';
import { icon } from '../../ui/icons.js';
import { empty, loading, pageHead, section } from '../../ui/parts.js';
import { playerName } from '../../ui/players.js';
import { plural } from '../../ui/words.js';
import { createAnalyst, retrying } from '../analyst.js';
import { lineName, panel } from '../desk.js';
import { endOf, moverOf } from '../line.js';
import { turningPoint } from '../review.js';
import { classPage, classPath } from './enrolment.js';

/** Moves arrive by the socket. New pupils are found by asking. */
const ROLL_CALL_MS = 2500;
const MOST_PAGES = 5;
/** Well within what a socket may follow. Further matches move at each roll call. */
const MOST_FOLLOWED = 60;

/**
 * @typedef {object} Pupil
 * @property {MatchView} match Their latest.
 * @property {number} tries
 * @property {{ followed: Followed, off: AbortController } | null} live
 * @property {ReturnType<typeof createAnalyst>} analyst
 */

/** @param {MatchView} match */
const pupilSeat = ({ seats }) => (seats[0]?.bot ? 1 : 0);

/** @param {Pupil} pupil */
function latestOf({ match, live }) {
  const followed = live?.followed.match;
  return followed && followed.seq >= match.seq ? followed : match;
}

/**
 * A class's matches, newest first.
 * @param {string} group
 */
async function matchesOf(group) {
  /** @type {MatchView[]} */
  const matches = [];
  /** @type {string | null} */
  let cursor = '';
  for (let pages = 0; pages < MOST_PAGES && cursor !== null; pages++) {
    /** @type {MatchPage} */
    const page = await api(
      `matches?group=${group}&limit=100${cursor && `&cursor=${encodeURIComponent(cursor)}`}`,
    );
    matches.push(...page.matches);
    cursor = page.next;
  }
  return matches;
}

/**
 * Keeps a class's pupils current until `signal` is aborted.
 * @param {string} group
 * @param {AbortSignal} signal
 */
function keepRegister(group, signal) {
  const register = {
    /** In order of arrival, so that no board jumps. @type {Map<string, Pupil>} */
    pupils: new Map(),
    isRead: false,
    /** @type {string | null} */
    problem: null,
  };

  /** @param {MatchView[]} matches */
  function enrol(matches) {
    const { pupils } = register;
    for (const pupil of pupils.values()) pupil.tries = 0;
    for (const match of matches.toReversed()) {
      const id = match.seats[pupilSeat(match)]?.id ?? match.match;
      const { tries = 0, live = null, analyst = createAnalyst() } = pupils.get(id) ?? {};
      pupils.set(id, { match, tries: tries + 1, live, analyst });
    }
    let room = MOST_FOLLOWED;
    for (const pupil of pupils.values()) {
      const wanted = !pupil.match.result && room-- > 0 ? pupil.match.match : undefined;
      if (pupil.live?.followed.id === wanted) continue;
      pupil.live?.off.abort();
      const off = new AbortController();
      pupil.live = wanted ? { followed: follow(wanted, off.signal), off } : null;
    }
  }

  async function callRoll() {
    if (signal.aborted) return;
    try {
      const matches = document.hidden && register.isRead ? null : await matchesOf(group);
      if (matches && !signal.aborted) enrol(matches);
      Object.assign(register, { isRead: true, problem: null });
    } catch (error) {
      register.problem = messageOf(error);
    }
    redraw();
    setTimeout(callRoll, ROLL_CALL_MS);
  }

  signal.addEventListener('abort', () => {
    for (const { live } of register.pupils.values()) live?.off.abort();
  });
  callRoll();
  return register;
}

/**
 * @param {Pupil} pupil
 * @param {boolean} isTelling
 */
function standing(pupil, isTelling) {
  const match = latestOf(pupil);
  const seat = pupilSeat(match);
  if (match.result?.winner === seat)
    return h('span.verdict.kept_the_win', null, icon('crown'), 'Won');
  const analysis = isTelling && pupil.analyst(match).latest;
  if (!analysis) return h('span.verdict', null, match.result ? 'Did not win' : 'Playing');
  if (analysis.winner === seat) {
    return h(
      'span.verdict.kept_the_win',
      null,
      icon('check'),
      match.result ? 'Stopped while winning' : 'Holds the win',
    );
  }
  const ply = turningPoint(match, analysis);
  return h(
    'span.verdict.gave_it_away',
    null,
    icon('close'),
    ply ? `Slipped at move ${ply}` : 'Losing seat',
  );
}

/**
 * @param {Pupil} pupil
 * @param {boolean} isTelling
 */
function pupilBoard(pupil, isTelling) {
  const match = latestOf(pupil);
  const { game, position, seats, ply, opening } = match;
  const player = seats[pupilSeat(match)];
  return h(
    'a.mini',
    { href: `#/match/${match.match}` },
    h('div.felt', { class: game.kind }, picture({ game, position })),
    player && playerName(player, { marked: false }),
    standing(pupil, isTelling),
    h('p.hint', null, plural(ply - opening, 'move'), pupil.tries > 1 && ` · try ${pupil.tries}`),
  );
}

export default classPage((page, lesson) => {
  page.title = 'Class wall';
  const { group, line, seat, bot } = lesson;
  const register = keepRegister(group, page.signal);
  const share = createShare('Link for pupils');
  const start = picture({ game: line.game, position: endOf(line).position });
  let isTelling = false;

  return () => {
    const pupils = [...register.pupils];
    const matches = pupils.map(([, pupil]) => latestOf(pupil));
    const won = matches.filter((match) => match.result?.winner === pupilSeat(match)).length;
    const playing = matches.filter(({ result }) => !result).length;
    const order = seat === moverOf(line) ? 'first' : 'second';
    return [
      pageHead('Class wall', `${lineName(line)}. Pupils move ${order}, against the ${bot} bot.`),
      h(
        'div.classroom',
        null,
        section(
          'Pupils',
          checkbox('Show who holds the win', isTelling, (isOn) => {
            isTelling = isOn;
          }),
          retrying(register.problem),
          !register.isRead && loading(),
          register.isRead &&
            pupils.length === 0 &&
            empty('Nobody has joined yet. Each pupil appears here as they start.'),
          pupils.length > 0 && [
            h(
              'p',
              { role: 'status' },
              `${plural(pupils.length, 'pupil')}: ${playing} playing, ${won} won.`,
            ),
            h(
              'ul.wall',
              null,
              pupils.map(([id, pupil]) => h('li', { key: id }, pupilBoard(pupil, isTelling))),
            ),
          ],
        ),
        panel(
          'Link for pupils',
          h('h2', null, 'Hand out this link'),
          share(classPath('/class', lesson)),
          h('div.felt.lid', { class: line.game.kind }, h('figure.example', null, start)),
          h('p.hint', null, 'Bookmark this page to come back to the wall.'),
        ),
      ),
    ];
  };
});
