// The two lists of players: those who have been reported, and a search among all.

/** @import { PlayerFilter } from '../../protocol.js' */
/** @import { MessageOf } from '../../net/socket.js' */
/** @import { View } from '../../ui/router.js' */
import { t } from '../../locales/catalogue.js';
import { request } from '../../net/socket.js';
import { h } from '../../ui/dom.js';
import { segmented } from '../../ui/forms.js';
import { empty } from '../../ui/parts.js';
import { rewriteAddress } from '../../ui/router.js';
import { playerCard } from './player-card.js';
import { keepReading } from './reading.js';

/**
 * @param {() => { only?: PlayerFilter | null, name?: string }} query
 * @param {AbortSignal} signal
 * @param {number} everyMs
 */
function createList(query, signal, everyMs) {
  const reading = keepReading(
    (/** @type {MessageOf<'players'> | undefined} */ before) =>
      /** @type {Promise<MessageOf<'players'>>} */ (
        request({ type: 'players', ...query(), cursor: before?.next })
      ),
    signal,
    everyMs,
  );
  const draw = (/** @type {string} */ whenEmpty) =>
    reading.draw((pages) => {
      // The list may have moved between two pages.
      const all = new Map(
        pages.flatMap(({ players }) => players.map((own) => [own.player.id, own])),
      );
      const cards = [...all.values()].map((own) => playerCard(own, reading.refresh));
      return cards.length > 0 ? cards : empty(whenEmpty);
    });
  return { draw, restart: reading.restart };
}

/** @type {View} */
export function reportsTab(page) {
  const list = createList(() => ({ only: 'reported' }), page.signal, 3000);
  return () => list.draw(t('moderation.no_reports'));
}

/** @type {View} */
export function playersTab(page) {
  let name = page.query.get('name') ?? '';
  /** @type {PlayerFilter | null} */
  let only = null;
  const list = createList(() => ({ only, name }), page.signal, 30_000);

  /**
   * @param {string} text
   * @param {PlayerFilter | null} filter
   */
  function search(text, filter) {
    [name, only] = [text, filter];
    rewriteAddress(`/moderation/players${name && `?${new URLSearchParams({ name })}`}`);
    list.restart();
  }

  return () => [
    h(
      'label.field',
      null,
      t('moderation.search'),
      h('input', {
        type: 'search',
        value: name,
        dir: 'auto',
        maxlength: 100,
        autocomplete: 'off',
        oninput: (/** @type {{ target: HTMLInputElement }} */ { target }) =>
          search(target.value, null),
      }),
    ),
    segmented(
      t('moderation.show'),
      /** @type {[string, PlayerFilter | null][]} */ ([
        [t('moderation.all'), null],
        [t('moderation.online'), 'online'],
        [t('moderation.restricted'), 'restricted'],
        [t('moderation.moderators'), 'moderators'],
      ]),
      only,
      (filter) => search('', filter),
    ),
    list.draw(t('moderation.nobody')),
  ];
}
