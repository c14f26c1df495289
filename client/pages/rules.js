// The house rules, and whom to turn to.

/** @import { SiteDetails } from '../protocol.js' */
/** @import { View } from '../ui/router.js' */
import { t } from '../locales/catalogue.js';
import { isolated } from '../locales/format.js';
import { api } from '../net/api.js';
import { fetched } from '../state/loading.js';
import { addStylesheet, h } from '../ui/dom.js';
import { siteName } from '../ui/icons.js';
import { pageHead, section } from '../ui/parts.js';

await addStylesheet(new URL('../styles/moderation.css', import.meta.url));

/** @param {string} contact */
function contactLink(contact) {
  const isEmail = /^[^\s@:]+@[^\s@]+$/.test(contact);
  const href = isEmail
    ? `mailto:${contact}`
    : /^(https?:\/\/|mailto:)\S+$/.test(contact) && contact;
  return href ? h('a', { href }, h('bdi', null, contact)) : contact;
}

/** @type {View} */
export default function rules(page) {
  page.title = t('rules.title');
  const loaded = fetched(() => /** @type {Promise<SiteDetails>} */ (api('site')), page.signal);
  return () => [
    pageHead(page.title, t('rules.lead', { site: isolated(siteName()) })),
    loaded(({ rules, contact }) =>
      h(
        'div.house-rules',
        null,
        h(
          'div.card',
          null,
          (rules ?? t('rules.usual')).split(/\n\s*\n/).map((text) => h('p', { dir: 'auto' }, text)),
        ),
        section(t('rules.trouble'), null, h('p', null, t('rules.how_to_report'))),
        contact && section(t('rules.contact'), null, h('p', { dir: 'auto' }, contactLink(contact))),
      ),
    ),
  ];
}
