// The bar that leads back to a timed match, on every other page for as long as it is in play.

import { t } from '../locales/catalogue.js';
import { isPlayingTimed } from '../state/on-screen.js';
import { runningElsewhere } from '../state/running.js';
import { h } from '../ui/dom.js';

export function wayBack() {
  const id = runningElsewhere();
  if (!id) return null;
  return h(
    'section.way-back',
    { key: 'way-back', 'aria-label': t('running.label') },
    h('p', { role: 'alert' }, isPlayingTimed() ? t('running.other_clock') : t('running.clock')),
    h('a', { href: `#/match/${id}` }, t('running.back')),
  );
}
