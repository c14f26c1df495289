//! CSV files that a spreadsheet opens as they were meant.

use axum::http::header;
use axum::response::{IntoResponse, Response};

/// Excel reads a file without it in the computer's own code page.
const BYTE_ORDER_MARK: &str = "\u{FEFF}";

/// Keeps a spreadsheet from running a user's text as a formula, or reading it as a number or a date.
pub fn text(cell: &str) -> String {
    let is_formula = cell.starts_with(['=', '+', '-', '@', '\t', '\r', '＝', '＋', '－', '＠']);
    let is_figure = |c: char| !c.is_alphabetic() || matches!(c, 'e' | 'E');
    let is_number = cell.contains(|c: char| c.is_ascii_digit()) && cell.chars().all(is_figure);
    format!("{}{cell}", if is_formula || is_number { "'" } else { "" })
}

/// `file` goes into a header, and must not be a user's text.
pub fn download<const N: usize>(file: &str, rows: impl Iterator<Item = [String; N]>) -> Response {
    let mut builder = csv::WriterBuilder::new();
    let mut writer =
        builder.terminator(csv::Terminator::CRLF).from_writer(Vec::from(BYTE_ORDER_MARK));
    rows.for_each(|row| writer.write_record(row).expect("the rows are alike, and go to memory"));
    let headers = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8".into()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{file}.csv\"")),
    ];
    (headers, writer.into_inner().expect("it goes to memory")).into_response()
}
