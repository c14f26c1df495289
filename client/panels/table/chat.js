/** @import { ChatLine } from '../../protocol.js' */
/** @import { Panel } from './index.js' */
import { t } from '../../locales/catalogue.js';
import { session } from '../../net/session.js';
import { request } from '../../net/socket.js';
import { messageOf } from '../../ui/announce.js';
import { h } from '../../ui/dom.js';
import { icon } from '../../ui/icons.js';
import { button } from '../../ui/parts.js';
import { remembered } from '../../ui/storage.js';
import { playerName } from '../players.js';

const LONGEST_LINE = 200;

/**
 * @param {ChatLine} line
 * @param {boolean} isPlayer Whether the reader is, so that spectators' lines need marking.
 */
function chatLine({ line, from, room, text }, isPlayer) {
  return h(
    'p',
    { key: line },
    playerName(from),
    isPlayer && room === 'spectators' && h('span.tag', null, t('chat.spectator')),
    ' ',
    h('bdi.said', null, text),
  );
}

/** @type {Panel} */
export function chatPanel({ followed }) {
  /** @type {string | null} */
  let problem = null;
  /** @type {string | undefined} */
  let scrolledTo;

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    const input = /** @type {HTMLFormElement} */ (event.currentTarget).querySelector('input');
    const text = input?.value.trim();
    if (!input || !text) return;
    input.value = '';
    problem = null;
    try {
      await request({ type: 'chat', match: followed.id, text });
    } catch (error) {
      problem = messageOf(error);
      input.value ||= text;
    }
  }

  /**
   * @param {HTMLElement} log
   * @param {boolean} isNew
   */
  function showNewest(log, isNew) {
    const newest = followed.chat.at(-1)?.line;
    if (isNew || newest !== scrolledTo) log.scrollTop = log.scrollHeight;
    scrolledTo = newest;
  }

  return ({ you, seats, status }) => {
    const isPlayer = you !== null;
    const isAlone =
      isPlayer && seats.some((seat) => !seat || seat.bot) && followed.chat.length === 0;
    if (!session.chatIsAllowed || status === 'waiting' || isAlone) return null;
    const isMuted = remembered.get('chat') === 'muted';
    const title = isPlayer ? t('chat.title') : t('chat.spectators_title');
    const toggle = () => remembered.set('chat', isMuted ? null : 'muted');
    return h(
      'section.card.chat',
      { 'aria-label': title },
      h(
        'div.card-head',
        null,
        h('h2', null, title),
        button(isMuted ? t('chat.unmute') : t('chat.mute'), toggle, { look: 'quiet' }),
      ),
      isMuted
        ? h('p.hint', null, t('chat.is_muted'))
        : [
            h(
              'div.lines',
              { role: 'log', 'aria-label': t('chat.messages'), tabindex: 0, drawn: showNewest },
              followed.chat.map((line) => chatLine(line, isPlayer)),
            ),
            problem && h('p.problem', { role: 'alert' }, problem),
            h(
              'form',
              { onsubmit },
              h('input', {
                'aria-label': t('chat.message'),
                placeholder: isPlayer ? t('chat.player_prompt') : t('chat.spectator_prompt'),
                maxlength: LONGEST_LINE,
                autocomplete: 'off',
                dir: 'auto',
              }),
              h(
                'button.button.square',
                { type: 'submit', 'aria-label': t('chat.send') },
                icon('send'),
              ),
            ),
          ],
    );
  };
}
