/** @import { Kind } from '../protocol.js' */
/** @import { View } from '../ui/router.js' */
import { FIRST_KIND, GAMES, isKnown, KINDS } from '../games/index.js';
import { t } from '../locales/catalogue.js';
import { isolated } from '../locales/format.js';
import { session } from '../net/session.js';
import { openCustomMatch, openDuel } from '../panels/custom-match.js';
import { difficultyField } from '../panels/difficulty.js';
import { exhibitionButton } from '../panels/exhibition.js';
import { gameBox, rulesPicture } from '../panels/game-box.js';
import { itemLink } from '../panels/inbox/index.js';
import { createCodeBox } from '../panels/join-code.js';
import { climb, ladderLine, progressTiles } from '../panels/ladder.js';
import { engineList, openList, quickPairing } from '../panels/pairing.js';
import { wall } from '../panels/wall.js';
import { chosenDifficulty } from '../state/difficulty.js';
import { inboxItems, isFromBot, oneForEachMatch } from '../state/inbox.js';
import { followLobby, lobby } from '../state/lobby.js';
import { followOwnMatches } from '../state/own-matches.js';
import { followProgress, ownProgress } from '../state/progress.js';
import { keepPupilsTrue, knownPupils } from '../state/pupils.js';
import { startMatch } from '../state/starting.js';
import { h } from '../ui/dom.js';
import { button, empty, link, loading, section, stressed } from '../ui/parts.js';

const LIVE_SHOWN = 4;

/** @param {Kind} kind */
function playBox(kind) {
  const deal = { game: { kind }, difficulty: chosenDifficulty() };
  return gameBox(
    kind,
    { eyebrow: t('home.for_two'), motto: GAMES[kind].motto(), figure: rulesPicture(kind) },
    h('p', null, GAMES[kind].explanation()),
    h(
      'div.climb',
      null,
      ladderLine(ownProgress(), kind),
      button(t('home.play_the_bot'), () => climb(kind), { look: 'primary', icon: 'bot' }),
    ),
    // A form of its own keeps each box's radio buttons apart from the other's.
    h('form.deal', null, difficultyField()),
    h(
      'div.ways',
      null,
      button(t('home.invite'), () => startMatch({ ...deal, private: true }), { icon: 'link' }),
      button(t('duel.name'), () => openDuel(kind), { icon: 'clock' }),
      button(t('home.custom'), () => openCustomMatch(kind, 'friend'), {
        look: 'quiet',
        icon: 'sliders',
      }),
    ),
    h(
      'div.study-links',
      null,
      h('a', { href: `#/play/${kind}` }, t('home.choose_level')),
      h('a', { href: `#/learn/${kind}` }, t('lesson.link')),
      h('a', { href: `#/puzzles/${kind}/daily` }, t('home.daily_puzzle')),
      h('a', { href: `#/local/${kind}` }, t('home.local')),
    ),
    quickPairing(kind),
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

/** @type {View} */
export default function home(page) {
  keepPupilsTrue(page.signal);
  const own = followOwnMatches(page.signal);
  const codeBox = createCodeBox(page.signal);
  followLobby(page.signal);
  followProgress(page.signal);

  return () => {
    const due = myTurns().filter((item) => !isFromBot(item));
    const { latest } = lobby;
    const progress = ownProgress();
    const live = latest?.live.filter(isKnown);
    return [
      h(
        'div.hero',
        null,
        h('h1', null, stressed(t('home.heading'), 'em')),
        h('p.lead', null, t('home.lead')),
      ),
      due[0] &&
        !lobby.seek &&
        h('a.due', { href: `#/match/${due[0].match}` }, t('home.due', { count: due.length })),
      codeBox(classLink()),
      h('div.boxes', null, KINDS.map(playBox)),
      ownMatches(own),
      section(
        t('progress.yours'),
        link(t('learn.your_classes'), '/classes', { look: 'quiet', icon: 'people' }),
        progress ? progressTiles(progress) : h('div.attainments'),
      ),
      h(
        'div.lobby',
        null,
        section(
          t('home.open_matches'),
          button(t('home.open_one'), () => openCustomMatch(FIRST_KIND, 'anyone'), {
            look: 'quiet',
            icon: 'plus',
          }),
          latest ? openList(latest) : loading(),
        ),
        latest && engineList(latest),
        section(
          t('watch.live'),
          h('a.button.quiet', { href: '#/watch' }, t('home.watch_all')),
          !latest && loading(),
          live?.length === 0 && empty(t('watch.nobody'), exhibitionButton()),
          live && wall(live.slice(0, LIVE_SHOWN)),
        ),
      ),
      h(
        'p.hint.site-links',
        null,
        h('a', { href: '#/rules' }, t('rules.title')),
        session.isModerator && h('a', { href: '#/moderation' }, t('moderation.title')),
      ),
    ];
  };
}
