// A link to hand to someone, with its copy button and QR code.

import { language, t } from '../locales/catalogue.js';
import { openDialog } from '../ui/dialog.js';
import { h, redraw } from '../ui/dom.js';
import { button, createCopyField, stressed } from '../ui/parts.js';
import { addressOf } from '../ui/router.js';

/** The most that the server will draw. */
const LONGEST_QR = 400;
const QR_RETRY_MS = 2000;

/** The pages that the server describes to a messenger, and its own paths for them. */
const UNFOLDING = { '/match/': 'm/', '/tournament/': 't/', '/puzzles/': 'p/' };

/** @param {string} path */
function linkTo(path) {
  const [page, short] = Object.entries(UNFOLDING).find(([page]) => path.startsWith(page)) ?? [];
  if (!page || path.includes('?')) return addressOf(path);
  const query = language() === 'en' ? '' : `?lang=${language()}`;
  return new URL(`${short}${path.slice(page.length)}${query}`, location.href).href;
}

/** Whether this page's address means "this computer" to whoever opens it. */
export function isLoopback() {
  return /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(location.hostname);
}

/** Makes a QR code, which asks again if its picture fails to load. */
export function createQr() {
  let failures = 0;
  // A new key makes a new image, which asks again.
  const onerror = () =>
    setTimeout(() => {
      failures++;
      redraw();
    }, QR_RETRY_MS);
  return (/** @type {string} */ address) =>
    address.length <= LONGEST_QR &&
    h('img', {
      key: failures,
      onerror,
      src: `api/qr?text=${encodeURIComponent(address)}`,
      alt: t('share.qr'),
      width: 132,
      height: 132,
    });
}

/** The flag that lets other devices in. */
export function listenCommand() {
  return h('code.command', null, `--listen 0.0.0.0:${location.port || 7070}`);
}

/** @param {string} label What the link is. */
export function createShare(label) {
  const copyField = createCopyField(label);
  const qr = createQr();
  return (/** @type {string} */ path) => {
    const address = linkTo(path);
    return [
      copyField(address),
      h(
        'div.scan',
        null,
        qr(address),
        isLoopback()
          ? h('p', null, stressed(t('share.only_here')))
          : address.length <= LONGEST_QR && h('p', null, t('share.scan')),
      ),
      isLoopback() && listenCommand(),
    ];
  };
}

/**
 * @param {string} label What the link is.
 * @param {string} path
 */
export function shareButton(label, path) {
  const share = () => {
    const draw = createShare(label);
    openDialog(label, () => draw(path));
  };
  return button(t('share.button'), share, { key: 'share', look: 'quiet', icon: 'link' });
}
