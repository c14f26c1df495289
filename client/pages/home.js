/** @import { Kind } from '../protocol.js' */
/** @import { Child } from '../ui/dom.js' */
/** @import { View } from '../ui/router.js' */
import { GAMES, isKnown, KINDS } from '../games/index.js';
import { t } from '../locales/catalogue.js';
import { isolated } from '../locales/format.js';
import { session } from '../net/session.js';
import { rulesPicture } from '../panels/game-box.js';
import { itemLink } from '../panels/inbox/index.js';
import { createCodeBox, tournamentLinks } from '../panels/join-code.js';
import { climb, isTopped, nextRung, progressTiles } from '../panels/ladder.js';
import { openMatchDialog } from '../panels/match-form.js';
import { engineList, openList } from '../panels/pairing.js';
import { isSeatedAt } from '../panels/players.js';
import { wall } from '../panels/wall.js';
import { inboxItems, isFromBot, oneForEachMatch } from '../state/inbox.js';
import { followLobby, lobby } from '../state/lobby.js';
import { followOwnMatches } from '../state/own-matches.js';
import { bestRush, followProgress, ownProgress } from '../state/progress.js';
import { keepPupilsTrue, knownPupils } from '../state/pupils.js';
import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { button, link, section, stressed } from '../ui/parts.js';

const LIVE_SHOWN = 4;

/**
 * One of a game's four buttons. Its name stays the same, whatever its note says.
 * @param {Parameters<typeof icon>[0]} name
 * @param {string} label
 * @param {string | (() => unknown)} act A path, or what to do.
 * @param {{ note?: Child, isPrimary?: boolean }} [options]
 */
function way(name, label, act, { note, isPrimary } = {}) {
  const props = { class: { primary: isPrimary }, 'aria-label': label, title: note || null };
  const content = [icon(name), h('span', null, label, note && h('small', null, ' ', note))];
  return typeof act === 'string'
    ? h('a.button', { ...props, href: `#${act}` }, content)
    : h('button.button', { ...props, type: 'button', onclick: act }, content);
}

/** @param {Kind} kind */
function playBox(kind) {
  const own = ownProgress();
  const [rung, best, isDone] = [own ? nextRung(own, kind) : 1, bestRush(kind), isTopped(own, kind)];
  const name = GAMES[kind].name();
  return h(
    'section.box.play-box',
    { 'aria-label': name },
    h(
      'div.felt.lid',
      { class: kind },
      h('div', null, h('h2.game-name', null, name), h('p.rule', null, GAMES[kind].rule())),
      rulesPicture(kind),
    ),
    h(
      'div.ways-to-play',
      null,
      way('bot', t('home.play'), () => climb(kind), {
        note: rung > 1 && t('home.rung', { rung }),
        isPrimary: !isDone,
      }),
      way('people', t('home.play_someone'), () => openMatchDialog(kind)),
      way('book', t('shell.learn'), `/learn/${kind}`),
      way('bolt', t('rush.title'), `/rush/${kind}`, {
        note: best > 0 && t('progress.best', { best }),
        isPrimary: isDone,
      }),
    ),
  );
}

const myTurns = () => oneForEachMatch(inboxItems().filter(({ kind }) => kind === 'your_turn'));

/** @param {ReturnType<typeof followOwnMatches>} own */
function ownMatches(own) {
  const matches = own.list().filter(isKnown);
  const isUnread = (/** @type {string} */ id) => !matches.some(({ match }) => match === id);
  const older = own.hasMore() ? myTurns().filter(({ match }) => isUnread(match)) : [];
  return (
    (matches.length > 0 || own.hasMore()) &&
    section(
      t('home.your_matches'),
      null,
      older.length > 0 &&
        h(
          'ul.card.rows',
          null,
          older.map((item) => h('li', { key: item.match }, itemLink(item))),
        ),
      wall(matches),
      own.hasMore() && button(t('home.more'), own.readMore, { class: 'older' }),
    )
  );
}

/** The way back to the class that was last used on this device. */
function classLink() {
  const { class: id, title } = knownPupils().find((pupil) => pupil.class) ?? {};
  return (
    title && link(t('code.back_to', { title: isolated(title) }), `/class/${id}`, { icon: 'people' })
  );
}

/** It has one line whichever it says, so that no button moves when a turn comes. */
function lead() {
  const due = myTurns().filter((item) => !isFromBot(item));
  return due[0]
    ? h('a.lead.due', { href: `#/match/${due[0].match}` }, t('home.due', { count: due.length }))
    : h('p.lead', null, t('home.lead'));
}

/** @type {View} */
export default function home(page) {
  keepPupilsTrue(page.signal);
  const own = followOwnMatches(page.signal);
  const codeBox = createCodeBox(page.signal);
  followLobby(page.signal);
  followProgress(page.signal);

  return () => {
    const { latest } = lobby;
    const progress = ownProgress();
    const tiles = progress && progressTiles(progress);
    const live = latest?.live.filter(isKnown).filter((match) => !isSeatedAt(match)) ?? [];
    return [
      h('div.hero', null, h('h1', null, stressed(t('home.heading'), 'em')), lead()),
      h('div.row.ways-back', null, tournamentLinks(), classLink()),
      h('div.boxes.play-boxes', null, KINDS.map(playBox)),
      codeBox(false),
      ownMatches(own),
      h(
        'div.lobby',
        null,
        latest && [openList(latest), engineList(latest)],
        live.length > 0 &&
          section(
            t('watch.live'),
            h('a.button.quiet', { href: '#/watch' }, t('home.watch_all')),
            wall(live.slice(0, LIVE_SHOWN)),
          ),
      ),
      tiles && section(t('progress.yours'), null, tiles),
      h(
        'p.hint.site-links',
        null,
        h('a', { href: '#/classes' }, t('home.for_teachers')),
        h('a', { href: '#/rules' }, t('rules.title')),
        session.isModerator && h('a', { href: '#/moderation' }, t('moderation.title')),
      ),
    ];
  };
}
