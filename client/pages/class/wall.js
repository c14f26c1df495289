// The teacher's page: the link to hand out, and every pupil's latest match, live.

/** @import { Pupil } from '../../state/pupils.js' */
import { isKnown } from '../../games/index.js';
import { endOf, moverOf } from '../../games/line.js';
import { t } from '../../locales/catalogue.js';
import { facts } from '../../locales/format.js';
import { picture } from '../../panels/board.js';
import { lineName } from '../../panels/board-page.js';
import { LEVEL_WORDS } from '../../panels/levels.js';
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
    return h('span.verdict.kept_the_win', null, icon('crown'), t('class.won'));
  const analysis = analyst.latest;
  if (!analysis)
    return h('span.verdict', null, match.result ? t('class.did_not_win') : t('class.playing'));
  if (analysis.winner === seat) {
    return h(
      'span.verdict.kept_the_win',
      null,
      icon('check'),
      match.result ? t('class.stopped_winning') : t('class.holds_the_win'),
    );
  }
  const ply = turningPoint(match, analysis);
  return h(
    'span.verdict.gave_it_away',
    null,
    icon('close'),
    ply ? t('class.slipped', { ply }) : t('class.losing_seat'),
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
    h(
      'p.hint',
      null,
      facts(
        t('match.moves', { count: ply - opening }),
        pupil.tries > 1 && t('class.try', { number: pupil.tries }),
      ),
    ),
  );
}

export default classPage((page, lesson) => {
  page.title = t('class.wall');
  const { group, line, seat, bot } = lesson;
  const register = followPupils(group, page.signal);
  const share = createShare(t('class.link'));
  const [position, { opponent }] = [lineName(line), LEVEL_WORDS[bot]()];
  const lead =
    seat === moverOf(line)
      ? t('class.pupils_move_first', { position, opponent })
      : t('class.pupils_move_second', { position, opponent });
  const start = picture({ game: line.game, position: endOf(line).position });

  return () => {
    const pupils = [...register.pupils].filter(([, { match }]) => isKnown(match));
    const matches = pupils.map(([, pupil]) => pupil.match);
    const won = matches.filter((match) => match.result?.winner === pupilSeat(match)).length;
    const playing = matches.filter(({ result }) => !result).length;

    return [
      pageHead(t('class.wall'), lead),
      h(
        'div.classroom',
        null,
        section(
          t('class.pupils'),
          checkbox(t('class.switch'), register.isJudging, register.setJudging),
          retrying(register.problem),
          !register.isRead && loading(),
          register.isRead && pupils.length === 0 && empty(t('class.nobody_yet')),
          pupils.length > 0 && [
            h('p', { role: 'status' }, t('class.tally', { count: pupils.length, playing, won })),
            h(
              'ul.wall',
              null,
              pupils.map(([id, pupil]) => h('li', { key: id }, pupilBoard(pupil))),
            ),
          ],
        ),
        card(
          t('class.link'),
          h('h2', null, t('class.hand_out')),
          share(classPath('/class', lesson)),
          h('div.felt.lid', { class: line.game.kind }, h('figure.example', null, start)),
          h('p.hint', null, t('class.bookmark')),
        ),
      ),
    ];
  };
});
