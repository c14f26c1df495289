//! CSV files that a spreadsheet opens as they were meant.

/// Excel reads a file without it in the computer's own code page.
const BYTE_ORDER_MARK: &str = "\u{FEFF}";

/// Keeps a spreadsheet from running a user's text as a formula, or reading it as a number or a date.
pub fn text(cell: &str) -> String {
    let is_formula = cell.starts_with(['=', '+', '-', '@', '\t', '\r', '＝', '＋', '－', '＠']);
    let is_figure = |c: char| !c.is_alphabetic() || matches!(c, 'e' | 'E');
    let is_number = cell.contains(|c: char| c.is_ascii_digit()) && cell.chars().all(is_figure);
    format!("{}{cell}", if is_formula || is_number { "'" } else { "" })
}

/// The rows are all of one length.
pub fn file(rows: impl Iterator<Item = impl IntoIterator<Item = String>>) -> String {
    let mut builder = csv::WriterBuilder::new();
    let mut writer =
        builder.terminator(csv::Terminator::CRLF).from_writer(Vec::from(BYTE_ORDER_MARK));
    rows.for_each(|row| writer.write_record(row).expect("the rows are alike, and go to memory"));
    String::from_utf8(writer.into_inner().expect("it goes to memory")).expect("the cells are text")
}
