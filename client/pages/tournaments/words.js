// How a tournament's terms and progress are put. Every page here needs it, so it brings the styles.

/** @import { Seated, TournamentSummary, TournamentView } from '../../protocol.js' */
/** @import { Contest } from '../../state/tournaments.js' */
/** @import { Child } from '../../ui/dom.js' */
import { GAMES } from '../../games/index.js';
import { t } from '../../locales/catalogue.js';
import { facts } from '../../locales/format.js';
import { nameOf, terms } from '../../panels/players.js';
import { countdown } from '../../panels/tournament.js';
import { addStylesheet, h } from '../../ui/dom.js';

await addStylesheet(new URL('../../styles/tournaments.css', import.meta.url));

/** @param {TournamentSummary} tournament */
export function termsOf(tournament) {
  const { title, kind, format, difficulty, clock, rated, duration_ms, meetings } = tournament;
  return facts(
    title !== null && GAMES[kind].name(),
    format === 'arena'
      ? t('tournament.arena_length', { count: Math.round((duration_ms ?? 0) / 6000) / 10 })
      : t('tournament.round_robin_length', { count: meetings ?? 1 }),
    !tournament.has_exam && terms(clock, rated),
    difficulty !== null && t('difficulty.name', { difficulty }),
  );
}

/**
 * A code in two halves, as it is read out.
 * @param {string} code
 */
export function shownCode(code) {
  return h('strong.code', { dir: 'ltr' }, `${code.slice(0, 3)} ${code.slice(3)}`);
}

/**
 * A name that tells the styles its length, so that a long one can be set smaller.
 * @param {Seated} player
 */
export function sizedName(player) {
  const name = nameOf(player);
  const longestWord = Math.max(...name.split(/[ -]/).map((word) => word.length));
  return h('bdi', { style: { '--letters': name.length, '--word': longestWord } }, name);
}

/** @param {TournamentView} view */
export function takesEntries({ status, format, pairing }) {
  return status === 'waiting' || (status === 'playing' && format === 'arena' && pairing);
}

/**
 * How far it has got, as a label and a figure.
 * @param {Contest} contest
 * @param {TournamentView} view
 */
export function progress(contest, { status, starts_in_ms, remaining_ms, duels_left, ...view }) {
  /** @type {(label: string, figure: Child) => Child} */
  const shown = (label, figure) =>
    h('p.how-far', null, h('span', null, label), h('strong', null, figure));
  if (status === 'finished') return null;
  if (status === 'waiting') {
    return starts_in_ms !== null && shown(t('tournament.starts_in'), countdown(contest));
  }
  if (!view.pairing && !remaining_ms) return shown(t('tournament.last_duels'), view.playing);
  if (remaining_ms === null) return shown(t('tournament.duels_left'), duels_left);
  return shown(
    view.outage ? t('tournament.stopped') : t('tournament.time_left'),
    countdown(contest),
  );
}
