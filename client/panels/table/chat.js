/** @import { ChatLine, MatchView } from '../../protocol.js' */
/** @import { Table } from './index.js' */
import { t } from '../../locales/catalogue.js';
import { isBlocked, session } from '../../net/session.js';
import { say } from '../../state/matches.js';
import { randomKey } from '../../state/starting.js';
import { messageOf, notify } from '../../ui/announce.js';
import { h, redraw } from '../../ui/dom.js';
import { icon } from '../../ui/icons.js';
import { button } from '../../ui/parts.js';
import { perTab, remembered } from '../../ui/storage.js';
import { blockButton, openReport } from '../conduct.js';
import { nameInText, playerName } from '../players.js';

const LONGEST_LINE = 200;
const MOST_UNSENT = 5;
const KEPT_MARKS = 50;

/** @typedef {{ text: string, key: string }} Unsent */

/**
 * @param {ChatLine} said
 * @param {MatchView} match
 */
function chatLine(said, { match, you }) {
  const { line, from, room, text } = said;
  return h(
    'p',
    { key: line },
    from.id !== session.me?.id &&
      h(
        'button.report',
        {
          type: 'button',
          title: t('report.line', { name: nameInText(from) }),
          onclick: () => openReport(from, { ...said, match }),
        },
        icon('alert'),
      ),
    playerName(from),
    you !== null && room === 'spectators' && h('span.tag', null, t('chat.spectator')),
    ' ',
    h('bdi.said', null, text),
  );
}

/** @param {Unsent} line */
function unsentLine({ key, text }) {
  return h('p.unsent', { key }, h('span.tag', null, t('chat.sending')), ' ', h('bdi', null, text));
}

/**
 * What stands in place of the form, if the reader cannot be heard.
 * @param {MatchView} match
 */
function whySilent({ you, seats }) {
  const other = you === null ? null : seats[1 - you];
  if (session.isMuted) {
    return h(
      'div.silent',
      null,
      h('p.hint', null, t('error.muted')),
      h('a', { href: '#/rules', target: '_blank' }, t('rules.title')),
    );
  }
  return (
    other?.id &&
    isBlocked(other.id) &&
    h(
      'div.silent',
      null,
      h('p.hint', null, t('block.done')),
      blockButton({ ...other, id: other.id }),
    )
  );
}

/** The last line read in each of the latest matches, as `MATCH/LINE`. */
const readMarks = () => perTab.get('chat_read')?.split(' ') ?? [];

/**
 * @param {string} match
 * @param {string} line
 */
function setReadMark(match, line) {
  const [mark, marks] = [`${match}/${line}`, readMarks()];
  if (marks[0] === mark) return;
  const others = marks.filter((each) => !each.startsWith(`${match}/`));
  perTab.set('chat_read', [mark, ...others].slice(0, KEPT_MARKS).join(' '));
}

/**
 * This tab's half-typed line. It comes along to the second leg, to a rematch, and through a reload.
 * @param {MatchView} match
 */
function draftFor({ match, duel, previous }) {
  const [, of, text = ''] = /^(\S+) (.*)/s.exec(perTab.get('chat_draft') ?? '') ?? [];
  return of && [match, duel?.id, previous].includes(of) ? text : '';
}

/** Whether the field had the focus when its table went, so that the next may take it. */
let wasTyping = false;

const isMuted = () => remembered.get('chat') === 'muted';

/**
 * The chat's panel, and the sign that others have written while it was out of view.
 * @param {Table} table
 */
export function createChat({ followed, signal, noteUse }) {
  /** @type {string | null} */
  let problem = null;
  /** @type {string | undefined} */
  let scrolledTo;
  // The form is just under the newest line, so that line is in view when the form is.
  /** @type {HTMLElement | null} */
  let form = null;
  let isInView = false;
  /** @type {Set<Unsent>} */
  const unsent = new Set();

  const heard = () => followed.chat.filter(({ from }) => !isBlocked(from.id));

  const watcher = new IntersectionObserver((entries) => {
    isInView = Boolean(entries.at(-1)?.isIntersecting);
    redraw();
  });
  signal.addEventListener('abort', () => {
    watcher.disconnect();
    wasTyping = Boolean(form?.contains(document.activeElement));
  });

  /** @param {string} text */
  function keepDraft(text) {
    perTab.set('chat_draft', text ? `${followed.id} ${text}` : null);
    noteUse();
  }

  /**
   * @param {HTMLInputElement} input
   * @param {boolean} isNew
   */
  function restoreDraft(input, isNew) {
    const text = isNew && followed.match && draftFor(followed.match);
    if (!text) return;
    input.value = text;
    keepDraft(text);
    // After the page has taken the focus for itself. A player's board stays in view.
    if (wasTyping)
      queueMicrotask(() => input.focus({ preventScroll: followed.match?.you !== null }));
    wasTyping = false;
  }

  /** @param {HTMLElement} element */
  function markRead(element) {
    if (element !== form) {
      form = element;
      watcher.disconnect();
      watcher.observe(form);
    }
    const newest = followed.chat.at(-1)?.line;
    if (isInView && newest) setReadMark(followed.id, newest);
  }

  function unread() {
    // Any match's mark counts, since lines come along to a rematch.
    const read = new Set(readMarks().map((mark) => mark.slice(mark.indexOf('/') + 1)));
    const since = followed.chat.map(({ line }) => read.has(line)).lastIndexOf(true) + 1;
    return followed.chat
      .slice(since)
      .filter(({ from }) => from.id !== session.me?.id && !isBlocked(from.id)).length;
  }

  function goToChat() {
    const card = form?.closest('section');
    card?.scrollIntoView({ block: 'nearest' });
    // Not the field, which would raise a phone's keyboard.
    /** @type {HTMLElement | null | undefined} */ (card?.querySelector('.lines'))?.focus({
      preventScroll: true,
    });
  }

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    const input = /** @type {HTMLFormElement} */ (event.currentTarget).querySelector('input');
    const text = input?.value.trim();
    if (!input || !text || unsent.size >= MOST_UNSENT) return;
    const line = { text, key: randomKey() };
    unsent.add(line);
    input.value = '';
    keepDraft('');
    problem = null;
    try {
      await say(followed, line);
    } catch (error) {
      problem = messageOf(error);
      input.value ||= text;
      if (!signal.aborted) keepDraft(input.value);
      if (signal.aborted) notify(t('chat.not_sent'));
    }
    unsent.delete(line);
  }

  /**
   * @param {HTMLElement} log
   * @param {boolean} isNew
   */
  function showNewest(log, isNew) {
    const newest = [...unsent].at(-1)?.key ?? followed.chat.at(-1)?.line;
    if (isNew || newest !== scrolledTo) log.scrollTop = log.scrollHeight;
    scrolledTo = newest;
  }

  /** @param {MatchView} match */
  function isOffered({ you, seats, status }) {
    const isAlone =
      you !== null && seats.some((seat) => !seat || seat.bot) && followed.chat.length === 0;
    return session.chatIsAllowed && status !== 'waiting' && !isAlone;
  }

  /** @param {MatchView} match */
  function sign(match) {
    const count = isOffered(match) && !whySilent(match) && !isMuted() && !isInView ? unread() : 0;
    return (
      count > 0 &&
      button(String(count), goToChat, {
        class: 'primary chat-sign',
        icon: 'chat',
        'aria-label': t('chat.unread', { count }),
      })
    );
  }

  /** @param {MatchView} match */
  function panel(match) {
    if (!isOffered(match)) return null;
    const isPlayer = match.you !== null;
    const title = isPlayer ? t('chat.title') : t('chat.spectators_title');
    const toggle = () => remembered.set('chat', isMuted() ? null : 'muted');
    return h(
      'section.card.chat',
      { 'aria-label': title },
      h(
        'div.card-head',
        null,
        h('h2', null, title),
        button(isMuted() ? t('chat.unmute') : t('chat.mute'), toggle, { look: 'quiet' }),
      ),
      isMuted()
        ? h('p.hint', null, t('chat.is_muted'))
        : [
            h(
              'div.lines',
              { role: 'log', 'aria-label': t('chat.messages'), tabindex: 0, drawn: showNewest },
              heard().map((line) => chatLine(line, match)),
              [...unsent].map(unsentLine),
            ),
            problem && h('p.problem', { role: 'alert' }, problem),
            whySilent(match) ||
              h(
                'form',
                { onsubmit, drawn: markRead },
                h('input', {
                  'aria-label': t('chat.message'),
                  placeholder: isPlayer ? t('chat.player_prompt') : t('chat.spectator_prompt'),
                  maxlength: LONGEST_LINE,
                  autocomplete: 'off',
                  dir: 'auto',
                  drawn: restoreDraft,
                  oninput: (/** @type {{ target: HTMLInputElement }} */ { target }) =>
                    keepDraft(target.value),
                }),
                h(
                  'button.button.square',
                  { type: 'submit', 'aria-label': t('chat.send') },
                  icon('send'),
                ),
              ),
          ],
    );
  }

  function isWriting() {
    return unsent.size > 0 || Boolean(form?.isConnected && form.querySelector('input')?.value);
  }

  return { sign, panel, isWriting };
}
