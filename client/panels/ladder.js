// Each game's ladder of bots, and the rest of how far a player has got.

import { GAMES, isKnown } from '../games/index.js';
import { t } from '../locales/catalogue.js';
/** @import { Attainment, Kind, MatchView, Streak } from '../protocol.js' */
/** @import { Child } from '../ui/dom.js' */
import { andBack, isUnclaimed } from '../state/at-device.js';
import { inGame } from '../state/progress.js';
import { enter, randomKey } from '../state/starting.js';
import { notifyFailure } from '../ui/announce.js';
import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { link } from '../ui/parts.js';
import { navigate } from '../ui/router.js';
import { recall, remember } from '../ui/storage.js';
import { LEVEL_WORDS } from './levels.js';

const KEPT_RETRIES = 10;

/**
 * Starts a match on the player's next rung. It is practice, and so in no public list.
 * @param {Kind} kind
 */
export function climb(kind) {
  if (isUnclaimed()) return navigate(andBack('/who'));
  return enter({ type: 'climb', key: randomKey(), game: { kind }, private: true }).catch(
    notifyFailure,
  );
}

/** @param {string} match One that was begun from a position of a rung. */
export const noteRungRetry = (match) => remember('rung-retries', match, KEPT_RETRIES);

/** @param {MatchView} match */
export const isRungRetry = ({ match }) => recall('rung-retries').includes(match);

/**
 * @param {Attainment | null} attainment
 * @param {Kind} kind
 */
export function isTopped(attainment, kind) {
  return Boolean(attainment && (inGame(attainment, kind)?.rung ?? 0) >= attainment.ladder.length);
}

/**
 * @param {Kind} kind
 * @param {boolean} [isPrimary]
 */
export function rushLink(kind, isPrimary) {
  return link(t('rush.try'), `/rush/${kind}`, {
    look: isPrimary ? 'primary' : undefined,
    icon: 'bolt',
  });
}

/**
 * The rung that `climb` plays: the top one again, once all are climbed.
 * @param {Attainment} attainment
 * @param {Kind} kind
 */
export function nextRung(attainment, kind) {
  return Math.min(attainment.ladder.length, (inGame(attainment, kind)?.rung ?? 0) + 1);
}

/**
 * Such as "Rung 3 of 8: the medium bot, difficulty 2".
 * @param {Attainment} attainment
 * @param {number} rung
 */
function rungName({ ladder }, rung) {
  const terms = ladder[rung - 1];
  const bot = terms && LEVEL_WORDS[terms.bot]?.().opponent;
  if (!bot) return '';
  return t('ladder.rung', { rung, count: ladder.length, bot, difficulty: terms.difficulty });
}

/**
 * The rungs as beads on a thread. It keeps its height while it waits, so that nothing moves.
 * @param {Attainment | null} attainment
 * @param {Kind} kind
 * @param {number} [current] The rung being played. The default is the next.
 */
export function ladderLine(attainment, kind, current) {
  if (!attainment) return h('div.ladder');
  const climbed = inGame(attainment, kind)?.rung ?? 0;
  const { length } = attainment.ladder;
  const isDone = isTopped(attainment, kind) && !current;
  const marked = current ?? climbed + 1;
  return h(
    'div.ladder',
    null,
    h(
      'div.rungs',
      { role: 'img', 'aria-label': t('ladder.label', { climbed, count: length }) },
      attainment.ladder.map((_, index) =>
        h(
          'span',
          { class: { done: index < climbed, next: index + 1 === marked } },
          index + 1 === length ? icon('crown') : index < climbed ? icon('check') : index + 1,
        ),
      ),
    ),
    h('p', null, isDone ? t('ladder.topped') : rungName(attainment, marked)),
  );
}

/**
 * @param {string} label
 * @param {Child} value
 * @param {Child} note
 * @param {string} path
 */
const tile = (label, value, note, path) =>
  h(
    'li',
    null,
    h(
      'a.card',
      { href: `#${path}` },
      h('span.eyebrow', null, label),
      ' ',
      h('strong', null, value),
      ' ',
      note,
    ),
  );

/**
 * The streaks and the lessons, once they are begun.
 * @param {Attainment} attainment
 */
export function progressTiles({ streak, days, games }) {
  /** @type {(label: string, counts: Streak) => Child} */
  const run = (label, { current, best }) =>
    best > 0 &&
    tile(label, current, h('span.hint', null, t('progress.best', { best })), '/puzzles');
  const lessons = games
    .filter(isKnown)
    .map(
      ({ kind, steps, step_count }) =>
        steps.length > 0 &&
        tile(
          t('progress.lesson', { game: GAMES[kind].name() }),
          t('progress.steps', { done: steps.length, count: step_count }),
          h('progress', { value: steps.length, max: step_count, 'aria-hidden': true }),
          `/learn/${kind}`,
        ),
    );
  const tiles = [run(t('progress.streak'), streak), run(t('progress.days'), days), ...lessons];
  return tiles.some(Boolean) && h('ul.attainments', null, tiles);
}
