const MINUTE_MS = 60_000;

/**
 * Has the browser save a spreadsheet.
 * @param {string} name Without the extension.
 * @param {string} text
 */
export function saveCsv(name, text) {
  // Excel needs the byte-order mark, which `fetch` takes off.
  const file = new Blob([text.replace(/^\uFEFF?/, '\uFEFF')], { type: 'text/csv' });
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: `${name}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), MINUTE_MS);
}
