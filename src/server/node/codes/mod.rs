//! Reading the codes that people join by, and the limits on guessing them.

mod store;

use icu_properties::props::{
    BinaryProperty, Dash, DefaultIgnorableCodePoint, EnumeratedProperty, GeneralCategory,
};
pub use store::{Shape, end_code, issue_code};
use unicode_normalization::UnicodeNormalization;
use uuid::Uuid;

use super::{Node, Payer};
use crate::server::node::limits::{OWN_WRONG_CODES, WRONG_CODES};
use crate::server::protocol::Problem;

impl Node {
    /// The id that `text` is, or is the code of.
    pub async fn resolve(&self, text: &str, payer: &Payer) -> Result<Option<Uuid>, Problem> {
        match text.parse() {
            Ok(id) => Ok(Some(id)),
            Err(_) => self.look_up(text, payer).await,
        }
    }

    /// For a code that is a secret, where an id must not do in its place. Only a wrong code counts
    /// against the limits, but past them a right one is refused too, or the refusal would tell which
    /// is which. They are applied once the answer is known, so that many at once gain nothing.
    pub async fn look_up(&self, text: &str, payer: &Payer) -> Result<Option<Uuid>, Problem> {
        let Some(code) = read(text) else { return Ok(None) };
        // A wrong code of one shape tells nothing of the others, so each has its own allowance.
        let limits = [
            (&OWN_WRONG_CODES, Uuid::nil()),
            (&WRONG_CODES, Uuid::from_u128(Shape::of(&code) as u128)),
        ];
        let subject = store::subject_of(&self.database, code).await?;
        limits.iter().try_for_each(|&(limit, about)| payer.check_on(limit, about))?;
        if subject.is_none() {
            limits.iter().try_for_each(|&(limit, about)| payer.spend_on(limit, about))?;
        }
        Ok(subject)
    }
}

/// The code as it is stored, whatever keyboard typed it, if the text has the shape of one.
fn read(text: &str) -> Option<String> {
    // The hyphen's key gives ー on a Japanese keyboard.
    let is_filler = |c: char| {
        c.is_whitespace()
            || Dash::for_char(c)
            || c == 'ー'
            || DefaultIgnorableCodePoint::for_char(c)
    };
    let signs = text.nfkc().filter(|&c| !is_filler(c)).take(9);
    let code: String = signs.map(|c| ascii_digit(c).unwrap_or(c.to_ascii_uppercase())).collect();
    let is_plain = code.bytes().all(|byte| byte.is_ascii_alphanumeric());
    (is_plain && [6, 8].contains(&code.len())).then_some(code)
}

/// Unicode keeps each script's digits in a row from 0 to 9, and one row may follow another.
fn ascii_digit(sign: char) -> Option<char> {
    let is_digit = |&c: &char| GeneralCategory::for_char(c) == GeneralCategory::DecimalNumber;
    let place = ('\0'..=sign).rev().take_while(is_digit).count().checked_sub(1)?;
    char::from_digit(place as u32 % 10, 10)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_read_from_any_keyboard() {
        for typed in [
            "120 789",
            "１２０\u{3000}７８９",
            "１２０ー７８９",
            "١٢٠٧٨٩",
            "\u{200F}۱۲۰–۷۸۹\u{200E}",
            "१२०७८९",
            "១២០\u{200B}៧៨៩",
            "၁၂၀၇၈၉",
            "๑๒๐๗๘๙",
            // Eastern Pwo Karen's row follows Pao's.
            "\u{116DB}\u{116DC}\u{116DA}\u{116E1}\u{116E2}\u{116E3}",
        ] {
            assert_eq!(read(typed).as_deref(), Some("120789"), "{typed:?}");
        }
        assert_eq!(read("ｂｃ２３－df٤٦").as_deref(), Some("BC23DF46"));
    }

    #[test]
    fn other_text_is_no_code() {
        for typed in ["", "12345", "1234567", "123456789", "١٢٣", "1234é", "12345!", "一二三四五六"]
        {
            assert_eq!(read(typed), None, "{typed:?}");
        }
    }
}
