// Numbers, dates and lists as the reader's language writes them.

/** @param {string} [locale] */
function formatsOf(locale) {
  return {
    locale,
    number: new Intl.NumberFormat(locale),
    plural: new Intl.PluralRules(locale),
    order: new Intl.Collator(locale, { numeric: true }),
    list: new Intl.ListFormat(locale),
    day: new Intl.DateTimeFormat(locale, { day: 'numeric', month: 'short', year: 'numeric' }),
  };
}

let formats = formatsOf();

/** @param {string} locale */
export function setLocale(locale) {
  formats = formatsOf(locale);
}

/** @param {number} value */
export function number(value) {
  return formats.number.format(value);
}

/**
 * @param {number} value
 * @param {number} places How many digits follow the point.
 */
export function decimal(value, places) {
  const digits = { minimumFractionDigits: places, maximumFractionDigits: places };
  return value.toLocaleString(formats.locale, digits);
}

/** @param {number} share From 0 to 1. */
export function percent(share) {
  return share.toLocaleString(formats.locale, { style: 'percent' });
}

/** @param {number} count */
export function pluralCategory(count) {
  return formats.plural.select(count);
}

/** @param {string[]} items */
export function list(items) {
  // Chinese sets digits off from its words, which `Intl` does not.
  return formats.list.format(items).replace(/(\d)和(?=\d)/, '$1 和 ');
}

/**
 * @param {string} one
 * @param {string} other
 */
export function alphabetically(one, other) {
  return formats.order.compare(one, other);
}

/** @param {number} unixMs */
export function day(unixMs) {
  return formats.day.format(unixMs);
}

/** @param {number} unixMs */
export function moment(unixMs) {
  return new Date(unixMs).toLocaleString(formats.locale, {
    dateStyle: 'medium',
    timeStyle: 'short',
  });
}

/**
 * Separate facts on one line, which make no sentence.
 * @param {...(string | false | undefined)} items
 */
export function facts(...items) {
  return items.filter(Boolean).join(' · ');
}

/**
 * A player's text for use inside a sentence, where right-to-left script must not reorder the rest.
 * @param {string} text
 */
export function isolated(text) {
  return `\u2068${text}\u2069`;
}

/**
 * What any keyboard typed, with ASCII digits and separators, and without invisible marks.
 * @param {string} text
 */
export function plainly(text) {
  return text
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replace(/[。٫]/g, '.')
    .replace(/[،٬]/g, ',')
    .replace(/\p{Nd}/gu, (digit) => {
      // Unicode keeps each script's digits in a run from zero to nine.
      const code = digit.codePointAt(0) ?? 0;
      let below = 0;
      while (/\p{Nd}/u.test(String.fromCodePoint(code - below - 1))) below++;
      return String(below % 10);
    });
}

/** Digits in threes, or in India's twos and then three. */
const GROUPED = /^\d{1,3}([\s,_'’]\d{2,3})*[\s,_'’]\d{3}$/;

/**
 * Reads a whole number as people type it. A separator counts only between thousands, since "1,5"
 * is one and a half to much of the world.
 * @param {string} text
 */
export function parseWhole(text) {
  const typed = plainly(text).trim();
  const digits = GROUPED.test(typed) ? typed.replace(/\D/g, '') : typed;
  return /^\d+$/.test(digits) ? Number(digits) : null;
}

/**
 * Like `parseWhole`, but allows two places after a decimal point or comma.
 * @param {string} text
 */
export function parseDecimal(text) {
  const typed = plainly(text).trim();
  return /^\d*[.,]\d{1,2}$/.test(typed) ? Number(typed.replace(',', '.')) : parseWhole(typed);
}
