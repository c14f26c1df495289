// Resigning, the rules, and taking a match away with you.

/** @import { MatchView } from '../../protocol.js' */
/** @import { IconName } from '../../ui/icons.js' */
/** @import { Panel, Table } from './index.js' */
import { GAMES } from '../../games/index.js';
import { t } from '../../locales/catalogue.js';
import { isRefusal } from '../../net/refusal.js';
import { request } from '../../net/socket.js';
import { notifyFailure } from '../../ui/announce.js';
import { closeDialog, openDialog } from '../../ui/dialog.js';
import { h } from '../../ui/dom.js';
import { icon } from '../../ui/icons.js';
import { button } from '../../ui/parts.js';
import { navigate } from '../../ui/router.js';
import { rulesPicture } from '../game-box.js';
import { shareButton } from '../share.js';

/** @param {string} id */
async function resign(id) {
  closeDialog();
  try {
    await request({ type: 'resign', match: id });
  } catch (error) {
    if (!isRefusal(error, 'match_over')) notifyFailure(error);
  }
}

/** @param {Table} table */
function confirmResigning({ followed, signal }) {
  const draw = () =>
    h(
      'div.row',
      null,
      button(t('actions.resign'), () => resign(followed.id), { look: 'danger', icon: 'flag' }),
      button(t('actions.keep_playing'), closeDialog),
    );
  const isPlaying = () =>
    !signal.aborted && followed.match?.status === 'playing' && followed.match.you !== null;
  openDialog(t('actions.confirm_resigning'), draw, isPlaying);
}

/** @param {Table} table */
async function cancel({ followed, signal }) {
  await resign(followed.id);
  if (!signal.aborted) navigate('/');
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
  return (match) => {
    const { status, you } = match;

    return h(
      'div.row.actions',
      null,
      you !== null &&
        status === 'waiting' &&
        action(t('actions.cancel'), () => cancel(table), 'close'),
      you !== null &&
        status === 'playing' &&
        action(t('actions.resign'), () => confirmResigning(table), 'flag'),
      action(t('actions.rules'), () => showRules(match), 'book'),
      status !== 'waiting' &&
        shareButton(
          match.result ? t('actions.replay_link') : t('actions.spectator_link'),
          `/match/${id}`,
        ),
      status === 'finished' &&
        h(
          'a.button.quiet',
          { href: `api/matches/${id}?download`, download: `lastmove-${id}.json` },
          icon('download'),
          t('actions.download'),
        ),
    );
  };
}
