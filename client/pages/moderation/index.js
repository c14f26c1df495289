// The moderators' page. The server decides who may see any of it.

/** @import { View } from '../../ui/router.js' */
import { t } from '../../locales/catalogue.js';
import { session } from '../../net/session.js';
import { accountPath } from '../../net/signed-out.js';
import { deadEnd } from '../../panels/dead-end.js';
import { addStylesheet, h } from '../../ui/dom.js';
import { link, loading, pageHead } from '../../ui/parts.js';
import { playersTab, reportsTab } from './players.js';
import { recordTab } from './record.js';
import { siteTab } from './site.js';

await addStylesheet(new URL('../../styles/moderation.css', import.meta.url));

const REPORTS = { path: '', label: () => t('moderation.reports'), view: reportsTab };
const TABS = [
  REPORTS,
  { path: 'players', label: () => t('moderation.players'), view: playersTab },
  { path: 'record', label: () => t('moderation.record'), view: recordTab },
  { path: 'site', label: () => t('moderation.site'), view: siteTab },
];

/** @type {View} */
export default function moderation(page) {
  page.title = t('moderation.title');
  page.showsBlocked = true;
  const tab = TABS.find(({ path }) => path === page.params.tab) ?? REPORTS;
  const content = tab.view(page);
  const tabLink = (/** @type {typeof tab} */ own) =>
    h(
      'a',
      { href: `#/moderation/${own.path}`, 'aria-current': own === tab ? 'page' : null },
      own.label(),
    );
  return () => {
    if (!session.me) return loading();
    if (!session.isModerator) {
      const signIn = link(t('account.sign_in.title'), accountPath(), { look: 'primary' });
      return deadEnd(page.title, t('moderation.only'), session.me.account ? undefined : signIn);
    }
    return h(
      'div.moderation',
      null,
      pageHead(page.title, null),
      h('nav.tabs', { 'aria-label': page.title }, TABS.map(tabLink)),
      content(),
    );
  };
}
