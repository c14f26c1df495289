// How the site is doing.

/** @import { MessageOf } from '../../net/socket.js' */
/** @import { View } from '../../ui/router.js' */
import { t } from '../../locales/catalogue.js';
import { decimal, moment, number } from '../../locales/format.js';
import { request } from '../../net/socket.js';
import { h } from '../../ui/dom.js';
import { section } from '../../ui/parts.js';
import { keepReading } from './reading.js';

const DAY_MS = 86_400_000;
/** A daily backup that is this old has failed at least once. */
const STALE_MS = 2 * DAY_MS;

/**
 * @param {string} label
 * @param {string} value
 * @param {boolean} [isWorrying]
 */
function figure(label, value, isWorrying) {
  return h(
    'div.card',
    { class: { worrying: isWorrying } },
    h('dt.eyebrow', null, label),
    h('dd', null, value),
  );
}

/** @param {number[]} counts Today's first. */
function days(counts) {
  const style = /** @type {const} */ ({
    weekday: 'short',
    day: 'numeric',
    month: 'short',
    timeZone: 'UTC',
  });
  return h(
    'ul.card.days',
    null,
    counts.map((count, ago) =>
      h(
        'li',
        { style: { '--share': count / Math.max(1, ...counts) } },
        h(
          'span',
          null,
          new Date(Date.now() - ago * DAY_MS).toLocaleDateString(t('format.locale'), style),
        ),
        h('i'),
        h('b', null, number(count)),
      ),
    ),
  );
}

/** @param {MessageOf<'site_status'>} status */
function report({ online, open_reports, matches_by_day, database_bytes, backed_up_at }) {
  const isStale = backed_up_at === null || Date.now() - backed_up_at > STALE_MS;
  return [
    h(
      'dl.figures',
      null,
      figure(t('site.online'), number(online)),
      figure(t('site.open_reports'), number(open_reports)),
      figure(t('site.database'), t('site.megabytes', { size: decimal(database_bytes / 1e6, 1) })),
      figure(t('site.backup'), backed_up_at ? moment(backed_up_at) : t('site.no_backup'), isStale),
    ),
    isStale && h('p.hint', null, t('site.backup_advice')),
    section(
      t('site.matches'),
      null,
      days(matches_by_day),
      h('p.hint', null, t('site.matches_about')),
    ),
  ];
}

/** @type {View} */
export function siteTab(page) {
  /** @returns {Promise<MessageOf<'site_status'>>} */
  const ask = () => request({ type: 'site_status' });
  const reading = keepReading(ask, page.signal, 30_000);
  return () => reading.draw((pages) => pages.map(report));
}
