// Every sentence on the page comes from a catalogue, which is a JSON file in this folder. An entry
// is a text with `{argument}`s, or several, of which the argument `count` picks one: by its exact
// value, or else by its plural category.

/** @import { Sentence } from '../protocol.js' */
import { list, number, pluralCategory, setLocale } from './format.js';

/** @typedef {string | number | (string | number)[]} Value */
/** @typedef {Record<string, (args: Sentence['args']) => string>} Rewordings By key. */

const RETRY_MS = 2000;

/** @type {Record<string, string | Record<string, string>>} */
let catalogue = {};
let chosen = '';
/** The server sends the sentences of the code that is fetched later in a part of their own. */
let parts = ['first'];
/** By language and part. @type {Map<string, typeof catalogue>} */
const fetched = new Map();
/** @type {Promise<void>} */
let loading = Promise.resolve();

/**
 * No module may ask for a sentence as it loads, since that is before this. It keeps trying, because
 * until it succeeds the page has no words in which to say that anything is wrong.
 * @param {string} wanted The name of its file, such as `zh`.
 */
export function loadCatalogue(wanted) {
  // A switch that took no time would land in the redraw of the click that asked for it.
  if (wanted !== chosen) fetched.clear();
  chosen = wanted;
  loading = load(wanted, parts);
  return loading;
}

/** For code that is fetched on first use. */
export function loadLaterSentences() {
  if (parts.includes('later')) return loading;
  parts = [...parts, 'later'];
  return loadCatalogue(chosen);
}

/**
 * @param {string} wanted
 * @param {string[]} own The parts to fetch.
 * @returns {Promise<void>}
 */
async function load(wanted, own) {
  /** @param {string} part */
  async function fetchPart(part) {
    const response = await fetch(new URL(`${wanted}.json?${part}`, import.meta.url));
    if (!response.ok) throw new Error(response.statusText);
    fetched.set(`${wanted}?${part}`, await response.json());
  }
  for (;;) {
    const missing = own.filter((part) => !fetched.has(`${wanted}?${part}`));
    await Promise.allSettled(missing.map(fetchPart));
    if (chosen !== wanted || parts !== own) return loading;
    const loaded = own.map((part) => fetched.get(`${wanted}?${part}`));
    if (loaded.every(Boolean)) {
      catalogue = Object.assign({}, ...loaded);
      document.documentElement.lang = t('format.locale');
      return setLocale(t('format.locale'));
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

export function language() {
  return chosen;
}

/**
 * A sentence. Write its key and its arguments' names out at the call, where a test checks them.
 * @overload
 * @param {string} key
 * @param {Record<string, Value>} [args]
 * @returns {string}
 */
/**
 * A sentence with elements in it, such as a linked name, as its pieces in order.
 * @template {object} Markup
 * @overload
 * @param {string} key
 * @param {Record<string, Markup>} args
 * @returns {(string | Markup)[]}
 */
/**
 * @param {string} key
 * @param {Record<string, Value | object>} args
 */
export function t(key, args = {}) {
  const pieces = fill(key, args);
  return pieces.every((piece) => typeof piece === 'string') ? pieces.join('') : pieces;
}

/**
 * @param {string} key
 * @param {Record<string, Value | object>} args
 */
function fill(key, args) {
  const entry = catalogue[key] ?? key;
  const count = Number(args.count);
  const text =
    typeof entry === 'string'
      ? entry
      : (entry[count] ?? entry[pluralCategory(count)] ?? entry.other);
  return (text ?? key)
    .split(/\{(\w+)\}/)
    .map((piece, index) => (index % 2 === 0 ? piece : written(args[piece] ?? '')))
    .filter((piece) => piece !== '');
}

/**
 * @param {Value | object} value
 * @returns {string | object}
 */
function written(value) {
  if (Array.isArray(value)) return list(value.map((item) => String(written(item))));
  return typeof value === 'number' ? number(value) : value;
}

/**
 * Whole sentences, one after another. Not every language puts a space between them.
 * @param {...(string | false | null | undefined)} sentences
 */
export function inTurn(...sentences) {
  const [first = '', ...rest] = sentences.flatMap((sentence) => sentence || []);
  return rest.reduce((before, next) => t('format.sentences', { before, next }), first);
}

/** What stands between two sentences that are elements of their own. */
export function sentenceGap() {
  return t('format.sentences', { before: '', next: '' });
}

/**
 * What the server said, from the catalogue. A newer server may use a key that is not there.
 * @param {Sentence[] | undefined} sentences
 * @param {string} english What the server made of them.
 * @param {Rewordings} [instead]
 */
export function fromServer(sentences, english, instead = {}) {
  if (!sentences?.length || !sentences.every(({ key }) => key in catalogue)) return english;
  return inTurn(
    ...sentences.map(({ key, args }) => instead[key]?.(args) ?? fill(key, args).join('')),
  );
}
