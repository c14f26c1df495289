const MINUTE_MS = 60_000;

/**
 * Has the browser save a spreadsheet.
 * @param {string} name Without the extension.
 * @param {BlobPart} bytes
 */
export function saveWorkbook(name, bytes) {
  const type = 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet';
  const href = URL.createObjectURL(new Blob([bytes], { type }));
  Object.assign(document.createElement('a'), { href, download: `${name}.xlsx` }).click();
  setTimeout(() => URL.revokeObjectURL(href), MINUTE_MS);
}
