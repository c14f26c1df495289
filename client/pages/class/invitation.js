// What a teacher shows or sends to bring pupils in.

/** @import { Child } from '../../ui/dom.js' */
import { t } from '../../locales/catalogue.js';
import { createShare, isLocal, isLoopback, typedRoot } from '../../panels/share.js';
import { h } from '../../ui/dom.js';
import { card } from '../../ui/parts.js';
import { shownCode } from './parts.js';

/** @returns {(code: string, path: string, more?: Child) => Child} */
export function createInvitation() {
  const share = createShare(t('class.link'));
  const address = () => h('strong', { dir: 'ltr', translate: 'no' }, typedRoot());
  return (code, path, more) =>
    card(
      t('class.link'),
      h('h2', null, t('classes.code'), shownCode(code)),
      !isLoopback() && h('p.typed-address', null, t('projector.go_to', { address: address() })),
      share(path),
      isLocal() && h('p.hint', null, t('class.not_from_home')),
      more,
    );
}
