// One player as a moderator sees them, with the reports about them and what can be done.

/** @import { Report, PlayerRecord, Player, Request } from '../../protocol.js' */
import { t } from '../../locales/catalogue.js';
import { day, facts, isolated, list, moment } from '../../locales/format.js';
import { session } from '../../net/session.js';
import { request } from '../../net/socket.js';
import { nameInText, nameOf, playerName } from '../../panels/players.js';
import { notify, notifyFailure } from '../../ui/announce.js';
import { closeDialog, openDialog } from '../../ui/dialog.js';
import { h } from '../../ui/dom.js';
import { checkbox, createForm, field } from '../../ui/forms.js';
import { button } from '../../ui/parts.js';

/** @typedef {Omit<Extract<Request, { type: 'moderate' }>, 'type' | 'player'>} Order */

const NO_REPORT = '00000000-0000-0000-0000-000000000000';

/**
 * Only the reports that were shown are closed: more may be waiting, or have come since.
 * @param {Report[]} reports
 */
const lastOpen = (reports) => reports.findLast(({ closed }) => !closed)?.id ?? NO_REPORT;

/** @param {string[]} names */
const quoted = (names) =>
  list(names.map((name) => t('moderation.quoted', { name: isolated(name) })));

/**
 * @param {Player} player
 * @param {Report} report
 */
function reportItem(player, { id, at, reporter, closed, names, lines, note }) {
  const speaker = (/** @type {string} */ who) => {
    const known = [player, reporter].find((own) => own.id === who);
    return known ? nameOf(known) : t('moderation.someone_else');
  };
  const by = nameInText(reporter);
  return h(
    'li',
    { key: id, class: { closed } },
    h(
      'p.hint',
      null,
      facts(
        lines.length > 0
          ? t('moderation.reported_line', { name: by })
          : t('moderation.reported_name', { name: by }),
        moment(at),
        closed && t('moderation.closed'),
      ),
    ),
    lines.length > 0 &&
      h(
        'blockquote.quoted',
        null,
        lines.map((line) =>
          h(
            'p',
            null,
            h('b', null, h('bdi', null, speaker(line.player))),
            ' · ',
            h(line.reported ? 'mark' : 'span', null, h('bdi.said', null, line.text)),
          ),
        ),
      ),
    names.some((name) => lines.length === 0 || name !== player.name) &&
      h('p', null, t('moderation.names_then', { names: quoted(names) })),
    note && h('p', null, t('moderation.note', { note: isolated(note) })),
  );
}

/**
 * @param {PlayerRecord} record
 * @param {() => unknown} onDone
 */
function openMeasures({ player, banned, muted, names, reports }, onDone) {
  const wanted = { banned, muted };
  const reported = reports.filter(({ closed }) => !closed).flatMap((report) => report.names);
  /** @type {Set<string>} */
  const removed = new Set();
  const form = createForm(async (read) => {
    /** @type {Order[]} */
    const orders = [...removed].map((name) => ({ action: 'remove_name', name }));
    if (wanted.muted !== muted) orders.push({ action: muted ? 'unmute' : 'mute' });
    if (wanted.banned !== banned) orders.push({ action: banned ? 'unban' : 'ban' });
    if (orders.length === 0) throw new Error(t('moderation.nothing_chosen'));
    const common = { player: player.id, reason: read('reason'), through: lastOpen(reports) };
    // All are sent before any is answered, so that a reload cannot leave half undone.
    await Promise.all(orders.map((order) => request({ type: 'moderate', ...common, ...order })));
    if (isOpen()) closeDialog();
    notify(t('moderation.done'));
    onDone();
  });
  /**
   * @param {string} label
   * @param {string} about
   * @param {'banned' | 'muted'} flag
   */
  const choice = (label, about, flag) =>
    h(
      'div.measure',
      null,
      checkbox(label, wanted[flag], (isOn) => {
        wanted[flag] = isOn;
      }),
      h('p.hint', null, about),
    );
  const removals = () =>
    [...new Set([...names, ...reported])].map((name) =>
      checkbox(t('moderation.remove', { name: isolated(name) }), removed.has(name), (isOn) =>
        isOn ? removed.add(name) : removed.delete(name),
      ),
    );
  const isOpen = openDialog(t('moderation.act_on', { name: nameInText(player) }), () =>
    form(t('moderation.apply'), [
      choice(t('moderation.banned'), t('moderation.ban_about'), 'banned'),
      choice(t('moderation.muted'), t('moderation.mute_about'), 'muted'),
      removals().length > 0 &&
        h('div.measure', null, removals(), h('p.hint', null, t('moderation.remove_about'))),
      field(t('moderation.reason'), {
        name: 'reason',
        required: false,
        maxlength: 500,
        autocomplete: 'off',
        dir: 'auto',
      }),
    ]),
  );
}

/**
 * @param {PlayerRecord} record
 * @param {() => unknown} onDone
 */
export function playerCard(record, onDone) {
  const { player, names, reports, open_reports, moderator } = record;
  const open = reports.filter(({ closed }) => !closed);
  const others = names.filter((name) => name !== player.name);
  /** @param {MouseEvent} event */
  function dismiss({ detail }) {
    // By a double click's second, the next player's button has slid under the pointer.
    if (detail > 1) return;
    const through = lastOpen(reports);
    return request({ type: 'moderate', player: player.id, action: 'dismiss', through }).then(() => {
      notify(t('moderation.dismissed', { name: nameInText(player) }));
      onDone();
    }, notifyFailure);
  }
  return h(
    'section.card.player-card',
    { key: player.id, 'aria-label': nameOf(player) },
    h(
      'div.player-card-head',
      null,
      h(
        'div',
        null,
        h(
          'h2',
          null,
          playerName(player, { linked: true }),
          record.online && h('span.tag.online', null, t('moderation.online')),
          moderator && h('span.tag', null, t('moderation.moderator')),
          record.banned && h('span.tag.restricted', null, t('moderation.banned')),
          record.muted && h('span.tag.restricted', null, t('moderation.muted')),
        ),
        h(
          'p.hint',
          null,
          t('moderation.dates', { first: day(record.created_at), last: day(record.seen_at) }),
        ),
        others.length > 0 && h('p.hint', null, t('moderation.also', { names: quoted(others) })),
      ),
      h(
        'div.row',
        null,
        open.length > 0 && player.id !== session.me?.id && button(t('moderation.dismiss'), dismiss),
        !moderator &&
          button(t('moderation.act'), () => openMeasures(record, onDone), {
            look: open.length > 0 ? 'primary' : undefined,
            'aria-haspopup': 'dialog',
          }),
      ),
    ),
    reports.length > 0 &&
      h(
        'ul',
        null,
        reports.map((report) => reportItem(player, report)),
        open_reports > open.length &&
          h('li.hint', null, t('moderation.more_reports', { count: open_reports - open.length })),
        moderator && open.length > 0 && h('li.hint', null, t('moderation.for_operator')),
      ),
  );
}
