// The pupils who share this device. Each is a player of their own. Any but the browser's own player
// lasts for one tab, so that nobody's other tabs change hands.

/** @import { ClassSummary, Request } from '../protocol.js' */
/** @import { MessageOf } from '../net/socket.js' */
import { alphabetically, plainly } from '../locales/format.js';
import { askAs } from '../net/aside.js';
import { isRefusal } from '../net/refusal.js';
import { isSecondGuest, savedToken, session, setTabPlayer } from '../net/session.js';
import { keepFresh, reconnect, request } from '../net/socket.js';
import { redraw } from '../ui/dom.js';
import { perTab, remembered } from '../ui/storage.js';

const KEPT_PUPILS = 60;
/** Stands for a person who is none of the pupils. */
export const NOBODY = 'nobody';

/**
 * An entry that an earlier release stored may have no class and no code.
 * @typedef {{ id: string, name: string, token: string | null, class?: string, title?: string, code?: string }} Known
 */

/** @returns {Known[]} The latest first. */
export function knownPupils() {
  try {
    return [...JSON.parse(remembered.get('pupils') ?? '[]')];
  } catch {
    return [];
  }
}

/** @param {Known[]} pupils */
const saveKnown = (pupils) =>
  remembered.set('pupils', JSON.stringify(pupils.slice(0, KEPT_PUPILS)));

/** @param {(pupil: Known) => boolean} isDropped */
const dropKnown = (isDropped) => saveKnown(knownPupils().filter((pupil) => !isDropped(pupil)));

/**
 * Drops the pupils who have been removed, given a new code or deleted with their class, and brings
 * the others' names up to date.
 * @returns {Promise<ClassSummary[]>} One for each who is left.
 */
export async function reviewPupils() {
  const pupils = knownPupils().flatMap(({ id, code }) => (code ? [{ id, code }] : []));
  if (pupils.length === 0) return [];
  /** @type {MessageOf<'classes'>} */
  const { classes } = await request({ type: 'recognise', pupils });
  // Another tab may have changed the list meanwhile.
  const kept = knownPupils().flatMap((pupil) => {
    if (!pupils.some(({ id, code }) => id === pupil.id && code === pupil.code)) return [pupil];
    const found = classes.find(({ you }) => you?.id === pupil.id);
    return found ? [{ ...pupil, ...found.you, title: found.title }] : [];
  });
  saveKnown(kept);
  redraw();
  return classes;
}

/**
 * Reviews them now, and whenever the device may have missed a change.
 * @param {AbortSignal} signal
 */
export function keepPupilsTrue(signal) {
  keepFresh(() => reviewPupils().catch(() => null), signal);
}

/**
 * Keeps the list true to what the server has told this tab's player of a class.
 * @param {ClassSummary} summary
 * @param {boolean} [isHere] Whether the pupil has just said so, and is now the latest.
 */
export function notePupil({ class: id, title, you }, isHere = false) {
  const token = savedToken();
  const isOld = (/** @type {Known} */ pupil) =>
    pupil.id === you?.id || (pupil.class === id && pupil.token === token);
  const place = isHere ? 0 : knownPupils().findIndex(isOld);
  const kept = knownPupils().filter((pupil) => !isOld(pupil));
  if (you && !session.me?.account) {
    const pupil = { id: you.id, name: you.name, code: you.code, class: id, title, token };
    kept.splice(place < 0 ? kept.length : place, 0, pupil);
  }
  saveKnown(kept);
}

/**
 * Records that the person at this tab is the pupil whom its player acts as.
 * @param {ClassSummary} summary
 */
export function confirmPupil(summary) {
  notePupil(summary, true);
  noteWhoIsHere(summary.you?.id ?? NOBODY);
}

/** @param {string} id A pupil's, or `NOBODY`. */
export const noteWhoIsHere = (id) => perTab.set('pupil', `${id}/${Date.now()}`);

export async function myClasses() {
  /** @type {MessageOf<'classes'>} */
  const { classes } = await request({ type: 'my_classes' });
  return classes;
}

/** Those that this teacher can set work for, by title. */
export async function taughtClasses() {
  const open = (await myClasses()).filter(({ teaching, archived }) => teaching && !archived);
  return open.sort((a, b) => alphabetically(a.title, b.title));
}

/**
 * Sends a request as another guest, and gives the reply with their token.
 * @param {Request} body
 * @param {string | null} [known] Their token. Without it they are new.
 */
async function askAsGuest(body, known) {
  // One new guest serves until it is granted, so a repeat is harmless and wrong codes are their own.
  let token = known ?? perTab.get('spare-token');
  const ask = () =>
    askAs(token, body, (given) => {
      token = given;
      if (given !== known) perTab.set('spare-token', given);
    });
  const reply = await ask().catch((error) => {
    if (!token || !isRefusal(error, 'bad_token', 'not_allowed')) throw error;
    token = null;
    return ask();
  });
  perTab.set('spare-token', null);
  return { view: /** @type {MessageOf<'enrolled'>} */ (reply), token };
}

/** @param {string | null} token Null for the browser's own player. */
export function switchTo(token) {
  setTabPlayer(token);
  session.me = null;
  reconnect();
}

/** Drops this tab's guest from the device, with every pupil whom they act as. */
export function forgetGuest() {
  const token = savedToken();
  dropKnown((pupil) => pupil.token === token);
  perTab.set('pupil', null);
  if (!isSecondGuest() || token === remembered.get('token')) remembered.set('token', null);
  switchTo(null);
}

/**
 * @param {Extract<Request, { type: 'enrol' | 'come_back' }>} body
 * @param {boolean} isOwn Whether this tab's player is to act as the pupil.
 * @param {string | null} [known] The token of the guest who is to, otherwise.
 */
async function takePlace(body, isOwn, known) {
  if (!isOwn) return moveIn(await askAsGuest(body, known));
  /** @type {MessageOf<'enrolled'>} */
  const view = await request(body);
  confirmPupil(view);
  return view;
}

/** @param {Awaited<ReturnType<typeof askAsGuest>>} place */
function moveIn({ view, token }) {
  switchTo(token);
  confirmPupil(view);
  return view;
}

/**
 * Who on this device a newcomer to it may be: the account, or a namesake in another class.
 * @param {ClassSummary} joined
 * @param {ClassSummary[]} classes Those of this tab's player.
 * @returns {{ name: string, title?: string, token: string | null } | undefined}
 */
function possibleSelf({ class: id, you }, classes) {
  if (session.me?.account && !classes.some((own) => own.class === id || own.teaching))
    return { name: session.me.name, token: savedToken() };
  const firstWord = (name = '') => name.toLowerCase().split(' ')[0];
  const all = knownPupils();
  return all.find(
    ({ name, token }) =>
      firstWord(name) === firstWord(you?.name) &&
      !all.some((other) => other.class === id && other.token === token),
  );
}

/**
 * @param {string} code The class's.
 * @param {string} name
 * @param {boolean} isOwn
 */
export function enrol(code, name, isOwn) {
  return takePlace({ type: 'enrol', code, name }, isOwn);
}

/**
 * A code as the server writes it.
 * @param {string} text
 */
export function readCode(text) {
  return plainly(text)
    .replace(/%20|[\s\p{P}]/gu, '')
    .toUpperCase();
}

/**
 * @param {string} code A pupil's own.
 * @param {(self: { name: string, title?: string }) => Promise<boolean>} isSame Asks them.
 */
export async function comeBack(code, isSame) {
  const classes = await myClasses();
  const isOwn =
    classes.some(({ you }) => you?.code === code) || (classes.length === 0 && !session.me?.account);
  const known = knownPupils().find((pupil) => pupil.code === code);
  const body = /** @type {const} */ ({ type: 'come_back', code });
  try {
    if (isOwn || known) return await takePlace(body, isOwn && !isElsewhere(known), known?.token);
    const place = await askAsGuest(body);
    const self = possibleSelf(place.view, classes);
    if (!self || !(await isSame(self))) return moveIn(place);
    return await takePlace(body, self.token === savedToken(), self.token);
  } catch (error) {
    if (isRefusal(error, 'no_such_pupil')) dropKnown((pupil) => pupil.code === code);
    throw error;
  }
}

/** @param {Known} [pupil] */
const isElsewhere = (pupil) => pupil !== undefined && pupil.token !== savedToken();
