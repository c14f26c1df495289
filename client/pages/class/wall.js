// The teacher's page: the link to hand out, and every pupil's latest match, live.

/** @import { Pupil } from '../../state/pupils.js' */
import { endOf, moverOf } from '../../games/line.js';
import { plural } from '../../locales/format.js';
import { picture } from '../../panels/board.js';
import { lineName } from '../../panels/board-page.js';
import { playerName } from '../../panels/players.js';
import { createShare } from '../../panels/share.js';
import { turningPoint } from '../../panels/verdicts.js';
import { followPupils, pupilSeat } from '../../state/pupils.js';
import { h } from '../../ui/dom.js';
import { checkbox } from '../../ui/forms.js';
import { icon } from '../../ui/icons.js';
import { card, empty, loading, pageHead, retrying, section } from '../../ui/parts.js';
import { classPage, classPath } from './links.js';

/** @param {Pupil} pupil */
function pupilBadge({ match, analyst }) {
  const seat = pupilSeat(match);
  if (match.result?.winner === seat)
    return h('span.verdict.kept_the_win', null, icon('crown'), 'Won');
  const analysis = analyst.latest;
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

/** @param {Pupil} pupil */
function pupilBoard(pupil) {
  const { match } = pupil;
  const { game, position, seats, ply, opening } = match;
  const player = seats[pupilSeat(match)];
  return h(
    'a.mini',
    { href: `#/match/${match.match}` },
    h('div.felt', { class: game.kind }, picture({ game, position })),
    player && playerName(player, { marked: false }),
    pupilBadge(pupil),
    h('p.hint', null, plural(ply - opening, 'move'), pupil.tries > 1 && ` · try ${pupil.tries}`),
  );
}

export default classPage((page, lesson) => {
  page.title = 'Class wall';
  const { group, line, seat, bot } = lesson;
  const register = followPupils(group, page.signal);
  const share = createShare('Link for pupils');
  const start = picture({ game: line.game, position: endOf(line).position });

  return () => {
    const pupils = [...register.pupils];
    const matches = pupils.map(([, pupil]) => pupil.match);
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
          checkbox('Show who holds the win', register.isJudging, register.setJudging),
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
              pupils.map(([id, pupil]) => h('li', { key: id }, pupilBoard(pupil))),
            ),
          ],
        ),
        card(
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
