// The names in what a teacher has copied from a spreadsheet, a register or a document.

/** Headings as schools' systems write them, whatever language the page is in. */
const GIVEN =
  /^((legal |preferred )?(first|given|fore|preferred|christian) ?name|first|vorname|prénom|nombre|名|名字)$/i;
const FAMILY =
  /^((legal |preferred )?(last|family|sur) ?name|last|nachname|nom|apellidos?|姓|姓氏)$/i;
const WHOLE =
  /^(((full|pupil|student|learner|child)('?s)? ?)?names?|surname,? forename|(pupil|student|learner)s?|(学生)?姓名|学生)$/i;
/** A spreadsheet's cells are apart by tabs. A comma before a space belongs to "Smith, Ann". */
const SEPARATORS = [/\t/, /[;；]/, /,(?! )|，/];
const FOOTER = /^(totals?|count|合计|总计):?\s*\d*$/i;
const SEX = /^(m|f|male|female|boy|girl|男|女)$/i;
const UNSPACED = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]+$/u;
const NUMBERING = /^\p{Nd}+(?:[.)、．]\s*|\s+)(?=\p{L})|^[•*-]\s+/u;

/** @param {string} text */
const tidy = (text) =>
  text
    .replace(/[\uFEFF\u200B]/g, '')
    .replace(/\s+/g, ' ')
    .trim();

/**
 * Names that are the same to the server have the same.
 * @param {string} name
 */
export const spelling = (name) => tidy(name).normalize('NFKC').toUpperCase().toLowerCase();

/** @param {string} text */
function cellsOf(text) {
  // A line break within quotes is within one cell.
  const unquoted = text.replace(
    /(^|[\t,;])"((?:[^"\t]|"")*)"(?=$|[\t,;])/gm,
    (_, before, cell) => before + tidy(cell).replaceAll('""', '"').replace(/,\s*/g, ', '),
  );
  const lines = unquoted.split(/\r\n?|\n/).filter((line) => /[\p{L}\p{N}]/u.test(line));
  const hasSpacedHeadings = headedColumns(lines[0]?.split(',').map(tidy) ?? []).length > 1;
  const separator =
    SEPARATORS.find((each) => each.test(unquoted)) ?? (hasSpacedHeadings ? ',' : '\t');
  return lines.map((line) => line.split(separator).map(tidy));
}

/**
 * The columns that a row of headings says are the name, with the given name first.
 * @param {string[]} cells
 */
function headedColumns(cells) {
  const find = (/** @type {RegExp} */ words) =>
    cells.findIndex((cell) => words.test(cell.replace(/[:：*]$/, '').replace(/[_-]/g, ' ')));
  const [given, family, whole] = [find(GIVEN), find(FAMILY), find(WHOLE)];
  // "Name" beside "Surname" or "First name" is the other half.
  const columns =
    given >= 0 && family >= 0 ? [given, family] : family >= 0 ? [whole, family] : [given, whole];
  return columns.filter((column) => column >= 0);
}

/**
 * Without headings: the first column that could hold names, and the next if it is their other half.
 * @param {string[][]} rows
 */
function likelyColumns(rows) {
  const all = Array.from(
    { length: Math.max(...rows.map(({ length }) => length)) },
    (_, column) => column,
  );
  const cellsIn = (/** @type {number} */ column) => rows.flatMap((cells) => cells[column] || []);
  const filled = all.filter((column) => cellsIn(column).length > 0);
  const plain = filled.filter((column) =>
    cellsIn(column).some((cell) => !/[\p{Nd}@]/u.test(cell.replace(NUMBERING, ''))),
  );
  const names = plain.filter((column) => !cellsIn(column).every((cell) => SEX.test(cell)));
  const [first = 0, second] = names.length > 0 ? names : filled;
  const share = (/** @type {unknown[]} */ cells) => cells.length / rows.length;
  const isWhole = share(cellsIn(first).filter((cell) => cell.includes(' '))) > 0.5;
  const isHalf = second === first + 1 && !isWhole && share(cellsIn(second)) >= 0.5;
  return isHalf ? [first, second] : [first];
}

/**
 * `skipped` is the headings, with any title above them, and `samples` has each column's first cell.
 * @param {string} text
 * @param {number[]} [chosen] The columns that make a name, if they are not to be guessed.
 */
export function readNames(text, chosen) {
  // One line with more commas than one person needs is a list.
  const listed = /[\t\r\n]/.test(text.trim()) ? [] : text.split(/[,;，、；]/);
  const rows = cellsOf(listed.length > 2 ? listed.join('\n') : text);
  const heading = rows.slice(0, 3).findIndex((cells) => headedColumns(cells).length > 0);
  const body = rows.slice(heading + 1).filter((cells) => !FOOTER.test(tidy(cells.join(' '))));
  const columns =
    chosen ?? (heading >= 0 ? headedColumns(rows[heading] ?? []) : likelyColumns(body));
  /** @type {Map<number, string>} */
  const samples = new Map();
  for (const cells of [rows[heading] ?? [], ...body]) {
    for (const [column, cell] of cells.entries())
      if (cell && !samples.has(column)) samples.set(column, cell);
  }

  const names = body.map((cells) => {
    const parts = columns.flatMap((column) => cells[column]?.replace(NUMBERING, '') || []);
    if (!parts.every((part) => UNSPACED.test(part))) return parts.join(' ');
    return (heading >= 0 ? parts.reverse() : parts).join('');
  });
  return {
    names: names.filter(Boolean),
    columns,
    samples: [...samples].sort(([a], [b]) => a - b),
    skipped: rows.slice(0, heading + 1).map((cells) => tidy(cells.join(' '))),
  };
}
