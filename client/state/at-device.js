// Who is at this tab. Work is credited only to someone who has said that they are, and has kept
// using the tab since.

/** @import { ClassSummary } from '../protocol.js' */
/** @import { Page } from '../ui/router.js' */
import { current, here, navigate } from '../ui/router.js';
import { perTab, remembered } from '../ui/storage.js';
import { knownPupils, notePupil, noteWhoIsHere } from './pupils.js';

/** A tab that has lain unused for a lesson's length may have changed hands. */
const TRUSTED_MS = 45 * 60_000;
const LOOK_MS = 30_000;

function whoIsHere() {
  const [id, at] = perTab.get('pupil')?.split('/') ?? [];
  return Date.now() - Number(at) < TRUSTED_MS ? id : undefined;
}

/** @param {ClassSummary} summary */
export const isConfirmed = ({ you }) => you !== null && you.id === whoIsHere();

/** Only a person's own touch keeps a tab theirs. News from the server does not. */
export function watchAttendance() {
  /** @param {Event} [event] */
  function look(event) {
    const id = whoIsHere();
    if (id && event && event.type !== 'visibilitychange') noteWhoIsHere(id);
    if (id || perTab.get('pupil') === null) return;
    perTab.set('pupil', null);
    current.page?.onUnattended?.();
  }
  setInterval(look, LOOK_MS);
  for (const type of ['pointerdown', 'keydown', 'visibilitychange']) {
    document.addEventListener(type, look, { capture: true });
  }
}

/**
 * The link to hand out. It always asks who has come.
 * @param {string} code The class's. With only its id, the door asks for it.
 * @param {string} [assignment]
 */
export const doorPath = (code, assignment) => `/join/${code}${assignment ? `/${assignment}` : ''}`;

/**
 * @param {ClassSummary} summary
 * @param {string} [assignment]
 */
export const doorOf = ({ class: id, code }, assignment) => doorPath(code ?? id, assignment);

/**
 * Asks who has come, and then returns to the present page.
 * @param {string} path
 */
export const andBack = (path) => `${path}?${new URLSearchParams({ next: here() })}`;

/** @type {WeakSet<Page>} */
const sent = new WeakSet();

/**
 * Once only: a page lives on while the next one loads, and its way back would then be the door.
 * @param {Page} page
 * @param {string} door
 */
function sendAway(page, door) {
  if (!page.signal.aborted && !sent.has(page)) navigate(door, { replace: true });
  sent.add(page);
}

/**
 * Lets in the teacher, and a pupil whom this tab is known to be, for as long as it is.
 * @param {Page} page
 * @param {ClassSummary} summary
 * @param {string} door Where anyone else is sent.
 */
export function admit(page, summary, door) {
  if (summary.teaching) return true;
  page.onUnattended = () => sendAway(page, door);
  notePupil(summary, isConfirmed(summary));
  if (!isConfirmed(summary)) page.onUnattended();
  return isConfirmed(summary);
}

/** Whether several people use this device, and none has said that this tab is theirs. */
export function isUnclaimed() {
  const own = remembered.get('token');
  return !whoIsHere() && knownPupils().some(({ token }) => token !== null && token !== own);
}

/**
 * Like `admit`, for a page that belongs to no class.
 * @param {Page} page
 */
export function admitOnSharedDevice(page) {
  page.onUnattended = () => isUnclaimed() && sendAway(page, andBack('/who'));
  page.onUnattended();
  return !isUnclaimed();
}
