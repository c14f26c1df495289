// Numbers, times and lists as the page writes them.

const NUMBER = new Intl.NumberFormat('en');
const LIST = new Intl.ListFormat('en-GB');
const DAY = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short', year: 'numeric' });

/** @param {number} value */
export function number(value) {
  return NUMBER.format(value);
}

/**
 * @param {number} count
 * @param {string} one
 * @param {string} [many]
 */
export function plural(count, one, many = `${one}s`) {
  return `${number(count)} ${count === 1 ? one : many}`;
}

/** @param {string[]} items */
export function list(items) {
  return LIST.format(items);
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {number} unixMs */
export function day(unixMs) {
  return DAY.format(unixMs);
}

/**
 * A player's text for use inside a sentence, where right-to-left script must not reorder the rest.
 * @param {string} text
 */
export function isolated(text) {
  return `\u2068${text}\u2069`;
}

/**
 * Reads a whole number as people type it, with or without separators.
 * @param {string} text
 */
export function parseWhole(text) {
  const digits = text.replace(/[\s,_']/g, '');
  return /^\d+$/.test(digits) ? Number(digits) : null;
}
