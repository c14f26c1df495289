// A link to hand to someone, with its copy button and QR code.

import { language, t } from '../locales/catalogue.js';
import { openDialog } from '../ui/dialog.js';
import { h, redraw } from '../ui/dom.js';
import { siteName } from '../ui/icons.js';
import { button, createCopier, createCopyField, stressed } from '../ui/parts.js';

/** The most that the server will draw. */
const LONGEST_QR = 400;
const QR_RETRY_MS = 2000;

/** The pages that the server describes to a messenger, and its own paths for them. */
const UNFOLDING = { '/match/': 'm/', '/tournament/': 't/', '/puzzles/': 'p/', '/rush/': 'r/' };
/** The pages that another site can frame, each with a width and a height that suit it. */
const FRAMES = { '/match/': [420, 520], '/tournament/': [800, 470], '/channel': [420, 520] };

/** @param {string} address */
const meansThisComputer = (address) =>
  /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(new URL(address).hostname);

/** Where others find the site. The server tells a page on its own computer. */
export function sharedRoot() {
  const own = new URL('.', document.baseURI).href;
  const told = document.querySelector('meta[name="shared-at"]')?.getAttribute('content');
  return told && meansThisComputer(own) ? told : own;
}

/** @param {string} path */
export const addressOf = (path) => `${sharedRoot()}#${path}`;

/** @param {string} path */
function linkTo(path) {
  const [page, short] = Object.entries(UNFOLDING).find(([page]) => path.startsWith(page)) ?? [];
  if (!page || path.includes('?')) return addressOf(path);
  const query = language() === 'en' ? '' : `?lang=${language()}`;
  return new URL(`${short}${path.slice(page.length)}${query}`, sharedRoot()).href;
}

/** Whether a shared link would mean "this computer" to whoever opens it. */
export const isLoopback = () => meansThisComputer(sharedRoot());

/** The site's address as it is typed. */
export const typedRoot = () => sharedRoot().replace(/^https?:\/\/|\/$/g, '');

/** Whether it is a local network's address, which nobody at home can reach. */
export function isLocal() {
  return /^(10|172\.(1[6-9]|2\d|3[01])|192\.168|169\.254)(\.\d+)+$/.test(
    new URL(sharedRoot()).hostname,
  );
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
 * Makes the HTML that puts a page on another site, if it can be.
 * @param {string} path
 */
function createSnippet(path) {
  const [, [width, height] = []] =
    Object.entries(FRAMES).find(([page]) => path.startsWith(page)) ?? [];
  const copier = createCopier(t('share.code_copied'), t('share.code_selected'));
  const address = new URL(`embed${path}`, sharedRoot()).href;
  const title = siteName().replace(/[&"<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const text = `<iframe src="${address}" title="${title}" width="${width}" height="${height}" style="border: 0; max-width: 100%"></iframe>`;
  return () =>
    width &&
    h(
      'details.snippet',
      null,
      h('summary', null, t('share.embed')),
      h(
        'div.copy-field',
        null,
        h('input', { ...copier.field, value: text, 'aria-label': t('share.code') }),
        copier.button(text),
      ),
    );
}

/**
 * @param {string} label What the link is.
 * @param {string} path
 */
export function openShare(label, path) {
  const [draw, snippet] = [createShare(label), createSnippet(path)];
  openDialog(label, () => [draw(path), snippet()]);
}

/**
 * @param {string} label What the link is.
 * @param {string} path
 */
export function shareButton(label, path) {
  return button(t('share.button'), () => openShare(label, path), {
    key: 'share',
    look: 'quiet',
    icon: 'link',
  });
}
