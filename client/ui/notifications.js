// The browser's own notifications, for those who ask for them.

import { t } from '../locales/catalogue.js';
import { remembered } from './storage.js';

const MOST_SHOWN = 5;

/** By tag. @type {Map<string, Notification>} */
const shown = new Map();

/** On a plain-http address a browser may have the class, but never gives its permission. */
export function hasNotifications() {
  return isSecureContext && 'Notification' in globalThis;
}

export function notificationsAreOn() {
  return (
    hasNotifications() &&
    Notification.permission === 'granted' &&
    remembered.get('notifications') === 'on'
  );
}

/**
 * Throws if they cannot be had.
 * @param {boolean} isOn
 */
export async function setNotifications(isOn) {
  remembered.set('notifications', null);
  if (!isOn) return;
  if ((await Notification.requestPermission()) !== 'granted') {
    throw new Error(t('notifications.blocked'));
  }
  // Some phones give permission, and then show none without a service worker.
  if (!create(t('notifications.on'), { tag: 'on' })) throw new Error(t('notifications.unable'));
  remembered.set('notifications', 'on');
}

/**
 * @param {string} title
 * @param {NotificationOptions} options
 */
function create(title, options) {
  try {
    return new Notification(title, options);
  } catch {
    return null;
  }
}

/**
 * @param {string} title
 * @param {{ body: string, tag: string }} options
 * @param {() => void} open Called on a click, with this tab in front.
 */
export function showNotification(title, options, open) {
  const notification = notificationsAreOn() && shown.size < MOST_SHOWN && create(title, options);
  if (!notification) return;
  shown.set(options.tag, notification);
  notification.onclose = () => shown.delete(options.tag);
  notification.onclick = () => {
    focus();
    notification.close();
    open();
  };
}

/** @param {(tag: string) => boolean} isCurrent */
export function closeStaleNotifications(isCurrent) {
  for (const [tag, notification] of shown) {
    if (isCurrent(tag)) continue;
    notification.close();
    shown.delete(tag);
  }
}
