const ID = /([\da-f]{8})-?([\da-f]{4})-?([\da-f]{4})-?([\da-f]{4})-?([\da-f]{12})(?![\da-f])/;

/**
 * An id as the server writes it. On its way, a link may lose its dashes or its case, or take in the
 * punctuation around it.
 * @param {string} text
 */
export function readId(text) {
  return ID.exec(text.replace(/%[\da-f]{2}/gi, '').toLowerCase())
    ?.slice(1)
    .join('-');
}
