// Reads a downloaded workbook as a teacher in Germany would: in LibreOffice, with a comma for a point.

import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

/** Every sheet, with tabs between cells, and quotes around those that are text. */
const FILTER = 'csv:Text - txt - csv (StarCalc):9,34,76,1,,0,true,true,false,false,false,-1';

function cellOf(field) {
  if (field.startsWith('"')) return field.slice(1, -1).replaceAll('""', '"');
  return field === '' ? null : Number(field.replace(',', '.'));
}

/** Clicks `control`, and gives the file's name and each sheet's rows by its name. */
export async function downloadWorkbook(control) {
  const downloading = control.page().waitForEvent('download');
  await control.click();
  const [file, folder] = [await downloading, await mkdtemp(join(tmpdir(), 'workbook-'))];
  try {
    await file.saveAs(join(folder, 'book.xlsx'));
    const { stdout } = await promisify(execFile)(
      'soffice',
      [`-env:UserInstallation=file://${folder}/profile`, '--convert-to', FILTER, 'book.xlsx'],
      { cwd: folder, env: { ...process.env, LANG: 'de_DE.UTF-8', LC_ALL: 'C.UTF-8' } },
    );
    const sheets = {};
    for (const [, name, path] of stdout.matchAll(/^Writing sheet (.*) -> (.*)$/gm)) {
      const lines = (await readFile(path, 'utf8')).replace(/\n$/, '').split('\n');
      sheets[name] = lines.map((line) => line.split('\t').map(cellOf));
    }
    return { name: file.suggestedFilename(), sheets };
  } finally {
    await rm(folder, { recursive: true });
  }
}
