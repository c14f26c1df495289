//! Tables that a spreadsheet opens as they were meant. A workbook does so in any locale. A CSV file
//! is for programs, but must do no harm if it is opened.

use std::collections::HashSet;

use csv::{QuoteStyle, Terminator, WriterBuilder};
use rust_xlsxwriter::{Format, FormatAlign, Workbook, XlsxError};
use unicode_width::UnicodeWidthStr;

pub const XLSX: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";
/// Excel reads a file without it in the computer's own code page.
const BYTE_ORDER_MARK: &str = "\u{FEFF}";
const FORMULA_STARTS: [char; 10] = ['=', '+', '-', '@', '\t', '\r', '＝', '＋', '－', '＠'];
/// Excel allows 31 UTF-16 units, of which a number may take six.
const LONGEST_SHEET_NAME: usize = 25;
const WIDEST_COLUMN: usize = 40;
/// Three lines, since words do not break evenly into two.
const HEADING_POINTS: u16 = 45;

#[derive(Clone)]
pub enum Cell {
    Text(String),
    Number(f64),
    Blank,
}

pub struct Sheet {
    pub name: String,
    /// The first is the headings. All are of one length.
    pub rows: Vec<Vec<Cell>>,
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<u32> for Cell {
    fn from(number: u32) -> Self {
        Self::Number(number.into())
    }
}

impl Cell {
    fn written(&self) -> String {
        match self {
            Self::Text(own) => text(own),
            Self::Number(number) => number.to_string(),
            Self::Blank => String::new(),
        }
    }
}

impl Sheet {
    pub fn csv(&self) -> String {
        file(self.rows.iter().map(|row| row.iter().map(Cell::written)))
    }
}

/// Keeps a spreadsheet from running a user's text as a formula, or reading it as a number or a date.
pub fn text(cell: &str) -> String {
    let is_figure = |c: char| !c.is_alphabetic() || matches!(c, 'e' | 'E');
    let is_number = cell.contains(|c: char| c.is_ascii_digit()) && cell.chars().all(is_figure);
    // Where the decimal mark is a comma, Excel begins a cell at each `;`, even between quotes.
    let guarded = |(place, part): (usize, &str)| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(FORMULA_STARTS);
        format!("{}{part}", if is_formula || (is_number && place == 0) { "'" } else { "" })
    };
    cell.split_inclusive([';', '\n']).enumerate().map(guarded).collect()
}

pub fn file(rows: impl Iterator<Item = impl IntoIterator<Item = String>>) -> String {
    let mut bytes = Vec::from(BYTE_ORDER_MARK);
    for row in rows.map(Vec::from_iter) {
        let has_semicolon = row.iter().any(|cell| cell.contains(';'));
        WriterBuilder::new()
            .terminator(Terminator::CRLF)
            .quote_style(if has_semicolon { QuoteStyle::NonNumeric } else { QuoteStyle::Necessary })
            .from_writer(&mut bytes)
            .write_record(row)
            .expect("it goes to memory");
    }
    String::from_utf8(bytes).expect("the cells are text")
}

/// An `.xlsx` file. The headings, and the first `frozen` columns, stay in view.
pub fn workbook(sheets: &[Sheet], frozen: u16) -> Vec<u8> {
    write_workbook(sheets, frozen).expect("the sheets are within Excel's limits, and go to memory")
}

fn write_workbook(sheets: &[Sheet], frozen: u16) -> Result<Vec<u8>, XlsxError> {
    let (mut book, mut taken) = (Workbook::new(), HashSet::new());
    let (heading, plain) = (Format::new().set_bold().set_text_wrap(), Format::new());
    let centred = [&heading, &plain].map(|own| own.clone().set_align(FormatAlign::Center));
    for Sheet { name, rows } in sheets {
        let sheet = book.add_worksheet().set_name(sheet_name(name, &mut taken))?;
        sheet.set_freeze_panes(1, frozen)?.set_landscape().set_repeat_rows(0, 0)?;
        sheet.set_repeat_columns(0, frozen.saturating_sub(1))?;
        // LibreOffice does not make a row as tall as its wrapped text.
        sheet.set_row_height(0, HEADING_POINTS)?;
        let mut widths = vec![12; rows.first().map_or(0, Vec::len)];
        for (cells, row) in rows.iter().zip(0..) {
            for ((cell, width), column) in cells.iter().zip(&mut widths).zip(0..) {
                let formats = if column < frozen { [&heading, &plain] } else { centred.each_ref() };
                let format = formats[usize::from(row > 0)];
                match cell {
                    Cell::Text(text) => {
                        // A heading may take two lines.
                        *width = (text.width() / if row == 0 { 2 } else { 1 } + 3).max(*width);
                        sheet.write_string_with_format(row, column, text, format)?
                    }
                    Cell::Number(number) => {
                        sheet.write_number_with_format(row, column, *number, format)?
                    }
                    Cell::Blank => continue,
                };
            }
        }
        for (width, column) in widths.into_iter().zip(0..) {
            sheet.set_column_width(column, width.min(WIDEST_COLUMN) as f64)?;
        }
    }
    book.save_to_buffer()
}

/// As much of a title as Excel allows, numbered if another sheet has it. Excel keeps "History".
fn sheet_name(title: &str, taken: &mut HashSet<String>) -> String {
    let allowed = title.replace(['[', ']', ':', '*', '?', '/', '\\', '\''], " ");
    let mut units = 0;
    let fits = |c: &char| {
        units += c.len_utf16();
        units <= LONGEST_SHEET_NAME
    };
    let stem = String::from_iter(allowed.trim().chars().take_while(fits));
    let numbered = (2..).map(|number| format!("{} ({number})", stem.trim_end()));
    let mut names = [stem.trim_end().to_owned()].into_iter().chain(numbered);
    let is_free = |name: &String| {
        !["", "history"].contains(&&*name.to_lowercase()) && taken.insert(name.to_lowercase())
    };
    names.find(is_free).expect("the numbers do not end")
}
