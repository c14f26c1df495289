// The bar that leads back to a timed match, on every other page for as long as it is in play.

import { t } from '../locales/catalogue.js';
import { isPlayingTimed } from '../state/on-screen.js';
import { runningElsewhere } from '../state/running.js';
import { h } from '../ui/dom.js';

export function wayBack() {
  const other = runningElsewhere();
  if (!other) return null;
  const { match, isUnderWay } = other;
  const [running, waiting] = isPlayingTimed()
    ? [t('running.other_clock'), t('running.other_waits')]
    : [t('running.clock'), t('running.waits')];
  return h(
    'section.way-back',
    { key: 'way-back', 'aria-label': t('running.label') },
    h('p', { role: 'alert' }, isUnderWay ? running : waiting),
    // Going to one that waits would start its clocks, while this one's run on.
    (isUnderWay || !isPlayingTimed()) &&
      h('a', { href: `#/match/${match}` }, isUnderWay ? t('running.back') : t('running.go')),
  );
}
