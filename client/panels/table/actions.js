// Ways out of a match, challenges, the rules, and taking a match away with you.

/** @import { MatchView } from '../../protocol.js' */
/** @import { IconName } from '../../ui/icons.js' */
/** @import { Panel, Table } from './index.js' */
import { GAMES } from '../../games/index.js';
import { t } from '../../locales/catalogue.js';
import { isRefusal } from '../../net/refusal.js';
import { session } from '../../net/session.js';
import { request } from '../../net/socket.js';
import { isBetweenLegs, isOpening, isSecret } from '../../state/duels.js';
import { notifyFailure } from '../../ui/announce.js';
import { closeDialog, openDialog } from '../../ui/dialog.js';
import { h } from '../../ui/dom.js';
import { icon } from '../../ui/icons.js';
import { button } from '../../ui/parts.js';
import { navigate } from '../../ui/router.js';
import { oneAtATime } from '../../ui/taps.js';
import { rulesPicture } from '../game-box.js';
import { cannotAnswer, isKnown, nameInText } from '../players.js';
import { shareButton } from '../share.js';

/**
 * @param {'resign' | 'abort'} type
 * @param {string} id
 */
async function giveUp(type, id) {
  closeDialog();
  try {
    await request({ type, match: id });
  } catch (error) {
    if (!isRefusal(error, 'match_over')) notifyFailure(error);
  }
}

/**
 * Whether giving up now would void the duel, and not lose a leg of it.
 * @param {MatchView | null} match
 */
const wouldBeVoid = (match) =>
  Boolean(match?.duel?.leg === 1 && !match.duel.tournament && isOpening(match));

/** @param {Table} table */
function confirmResigning({ followed, signal }) {
  const isVoid = wouldBeVoid(followed.match);
  const leave = () => giveUp(isVoid ? 'abort' : 'resign', followed.id);
  const draw = () => [
    isVoid && h('p', null, t('duel.would_be_void')),
    h(
      'div.row',
      null,
      button(isVoid ? t('duel.call_off') : t('actions.resign'), leave, {
        look: 'danger',
        icon: 'flag',
      }),
      button(t('actions.keep_playing'), closeDialog),
    ),
  ];
  const isWanted = () => {
    const { match } = followed;
    const isPlaying = !signal.aborted && match?.status === 'playing' && match.you !== null;
    return isPlaying && wouldBeVoid(match) === isVoid;
  };
  const title = followed.match?.duel ? t('duel.confirm_resigning') : t('actions.confirm_resigning');
  openDialog(isVoid ? t('duel.confirm_calling_off') : title, draw, isWanted);
}

/** @param {Table} table */
async function cancel({ followed, signal }) {
  try {
    await request({ type: 'cancel', match: followed.id });
  } catch (error) {
    if (!isRefusal(error, 'match_over')) return notifyFailure(error);
  }
  if (!signal.aborted) navigate('/');
}

/**
 * While the match waits for an opponent who has yet to come, it can be aborted at no cost.
 * @param {MatchView} match
 */
function isStoodUp(match) {
  if (match.duel) return isSecret(match);
  return match.clock?.waiting_ms !== undefined && match.turn !== match.you && isOpening(match);
}

/** @param {MatchView} match */
function challengeLinks({ seats, game, cause, result, private: isPrivate }) {
  return seats.map((player, seat) => {
    if (!player || !isKnown(player) || player.engine || player.id === session.me?.id) return null;
    if (cannotAnswer(player) || (cause === 'player_gone' && result?.winner !== seat)) return null;
    return h(
      'a.button.quiet.challenge-link',
      { href: `#/challenge/${player.id}?game=${game.kind}${isPrivate ? '&private' : ''}` },
      icon('people'),
      h('span', null, t('actions.challenge', { name: nameInText(player) })),
    );
  });
}

/** @param {MatchView} match */
function showRules({ game: { kind } }) {
  openDialog(GAMES[kind].name(), () => [
    h('div.felt.lid', { class: kind }, rulesPicture(kind)),
    h('p', null, GAMES[kind].explanation()),
  ]);
}

/**
 * @param {string} label
 * @param {() => unknown} act
 * @param {IconName} name
 */
function action(label, act, name) {
  return button(label, act, { key: label, look: 'quiet', icon: name });
}

/** @type {Panel} */
export function actionsPanel(table) {
  const { id } = table.followed;
  const withdraw = oneAtATime(() => cancel(table));
  const abort = oneAtATime(() => giveUp('abort', id));
  return (match) => {
    const { status, you } = match;
    const isOver = status === 'finished' && !isBetweenLegs(match);

    return h(
      'div.row.actions',
      null,
      you !== null && status === 'waiting' && action(t('actions.cancel'), withdraw, 'close'),
      you !== null &&
        status === 'playing' &&
        (isStoodUp(match)
          ? action(t('actions.abort'), abort, 'close')
          : action(t('actions.resign'), () => confirmResigning(table), 'flag')),
      action(t('actions.rules'), () => showRules(match), 'book'),
      status !== 'waiting' &&
        shareButton(
          isOver ? t('actions.replay_link') : t('actions.spectator_link'),
          `/match/${id}`,
        ),
      isOver &&
        !isSecret(match) &&
        h(
          'a.button.quiet',
          { href: `api/matches/${id}?download`, download: `lastmove-${id}.json` },
          icon('download'),
          t('actions.download'),
        ),
      isOver && !match.duel?.tournament && !match.attempt && challengeLinks(match),
    );
  };
}
