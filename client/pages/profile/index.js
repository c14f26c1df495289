/** @import { Attainment, GameRating, Player, Profile } from '../../protocol.js' */
/** @import { MessageOf } from '../../net/socket.js' */
/** @import { View } from '../../ui/router.js' */
import { GAMES, isKnown } from '../../games/index.js';
import { t } from '../../locales/catalogue.js';
import { day, isolated } from '../../locales/format.js';
import { api } from '../../net/api.js';
import { isBlocked, session } from '../../net/session.js';
import { request } from '../../net/socket.js';
import { blockButton, reportButton } from '../../panels/conduct.js';
import { deadEnd } from '../../panels/dead-end.js';
import { createHistory, publicPages } from '../../panels/history.js';
import { ladderLine, progressTiles } from '../../panels/ladder.js';
import { nameOf, playerName, shownRating } from '../../panels/players.js';
import { fetched, persist } from '../../state/loading.js';
import { readProgress } from '../../state/progress.js';
import { redactionOf } from '../../state/redactions.js';
import { h } from '../../ui/dom.js';
import { card, link, pageHead, section } from '../../ui/parts.js';
import { createRatingChart } from './rating-chart.js';

/**
 * One's own history includes private matches.
 * @param {string | null} cursor
 * @returns {Promise<MessageOf<'matches'>>}
 */
function ownPages(cursor) {
  return request({ type: 'my_matches', finished: true, order: 'ended', started: true, cursor });
}

/**
 * @param {string} id
 * @param {AbortSignal} signal
 */
async function load(id, signal) {
  /** @type {Profile} */
  const profile = await api(`players/${id}`);
  // The pong comes after the welcome, which says whether this profile is the reader's own.
  if (!session.me) await request({ type: 'ping' });
  const isMine = profile.player.id === session.me?.id;
  const pages = isMine ? ownPages : publicPages({ player: profile.player.id });
  const history = createHistory(
    (cursor) => persist(() => pages(cursor), signal),
    profile.player.id,
  );
  // One's own includes work that has yet to be sent.
  const progress = isMine ? await readProgress() : profile.progress;
  return {
    ...profile,
    progress,
    isMine,
    history,
    cards: profile.ratings.filter(isKnown).map(ratingCard),
  };
}

/** @param {GameRating} gameRating */
function ratingCard({ kind, rating, matches, history }) {
  const chart = createRatingChart(history, history.length === matches);
  const played = rating.provisional
    ? t('profile.provisional', { count: matches })
    : t('profile.rated_matches', { count: matches });
  return () =>
    h(
      'section.felt.rating-card',
      { class: kind, 'aria-label': t('profile.rating_in', { game: GAMES[kind].name() }) },
      h('h2.eyebrow', null, GAMES[kind].name()),
      h('p', null, shownRating(rating), ' ', played),
      chart(),
    );
}

/** @param {Attainment} progress */
function progressSection(progress) {
  const ladders = progress.games.filter(isKnown).map(({ kind }) => {
    const title = t('ladder.of_game', { game: GAMES[kind].name() });
    return card(title, h('h3.eyebrow', null, title), ladderLine(progress, kind));
  });
  return section(
    t('progress.title'),
    null,
    h('div.ladders', null, ladders),
    progressTiles(progress),
  );
}

/**
 * What the reader can do about another player.
 * @param {Player} player
 * @param {boolean} [isGone]
 */
function dealings(player, isGone) {
  const { id } = player;
  return [
    isGone && h('p.hint', null, t('profile.gone')),
    !isGone && !isBlocked(id) && link(t('challenge.link'), `/challenge/${id}`, { look: 'primary' }),
    (!isGone || isBlocked(id)) && blockButton(player),
    session.isModerator
      ? link(t('moderation.title'), `/moderation/players?name=${id}`, { look: 'quiet' })
      : reportButton(player),
  ];
}

/** @type {View} */
export default function profile(page) {
  page.showsBlocked = true;
  const loaded = fetched(() => load(page.params.id ?? '', page.signal), page.signal);
  return () =>
    loaded(
      ({ player, created_at, gone, isMine, cards, progress, history }) => {
        page.title = isolated(nameOf(player));
        return [
          pageHead(
            playerName(player),
            t('profile.since', { day: day(created_at) }),
            isMine
              ? link(t('account.title'), '/account')
              : dealings(player, redactionOf(player.id)?.banned ?? gone),
          ),
          h(
            'div.columns',
            null,
            cards.map((draw) => draw()),
          ),
          progressSection(progress),
          section(t('profile.matches'), null, history()),
        ];
      },
      (message) => deadEnd(t('profile.none'), message),
    );
}
