// Who did what.

/** @import { ActionTaken } from '../../protocol.js' */
/** @import { MessageOf } from '../../net/socket.js' */
/** @import { View } from '../../ui/router.js' */
import { t } from '../../locales/catalogue.js';
import { facts, isolated, moment } from '../../locales/format.js';
import { request } from '../../net/socket.js';
import { nameInText, nameOf } from '../../panels/players.js';
import { notifyFailure } from '../../ui/announce.js';
import { h } from '../../ui/dom.js';
import { button, empty } from '../../ui/parts.js';
import { keepReading } from './reading.js';

/** @param {ActionTaken} taken */
function whatWasDone({ action, name: text }) {
  const name = isolated(text ?? '');
  const sentences = {
    ban: t('action.ban'),
    unban: t('action.unban'),
    mute: t('action.mute'),
    unmute: t('action.unmute'),
    remove_name: t('action.remove_name', { name }),
    allow_name: t('action.allow_name', { name }),
    dismiss: t('action.dismiss'),
    promote: t('action.promote'),
    demote: t('action.demote'),
    reset_password: t('action.reset_password'),
  };
  return sentences[action] ?? action;
}

/** @type {View} */
export function recordTab(page) {
  const reading = keepReading(
    (/** @type {MessageOf<'actions'> | undefined} */ before) =>
      /** @type {Promise<MessageOf<'actions'>>} */ (
        request({ type: 'actions', cursor: before?.next })
      ),
    page.signal,
    10_000,
  );

  /**
   * @param {ActionTaken} taken
   * @param {number} place
   * @param {ActionTaken[]} all
   */
  function row(taken, place, all) {
    const { id, at, moderator, player, action, name, reason } = taken;
    const isInForce =
      action === 'remove_name' && all.findIndex((own) => own.name === name) === place;
    const allow = () =>
      request({ type: 'moderate', player: player.id, action: 'allow_name', name }).then(
        reading.refresh,
        notifyFailure,
      );
    const by = moderator
      ? t('action.by', { name: nameInText(moderator) })
      : t('action.by_operator');
    return h(
      'li',
      { key: id },
      h(
        'div',
        null,
        h(
          'div.who',
          null,
          h(
            'a',
            { href: `#/moderation/players?name=${player.id}` },
            h('bdi', null, nameOf(player)),
          ),
          h('span', null, whatWasDone(taken)),
        ),
        h('p.hint', null, facts(by, moment(at), reason !== null && isolated(reason))),
      ),
      isInForce && button(t('action.allow_again'), allow),
    );
  }

  return () =>
    reading.draw((pages) => {
      const all = pages.flatMap(({ actions }) => actions);
      return all.length > 0 ? h('ul.card.rows', null, all.map(row)) : empty(t('action.none'));
    });
}
