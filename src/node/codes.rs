//! Reading the codes that people join by, and the limits on guessing them.

use std::sync::Arc;
use std::time::Duration;

use icu_properties::props::{
    BinaryProperty, Dash, DefaultIgnorableCodePoint, EnumeratedProperty, GeneralCategory,
};
use unicode_normalization::UnicodeNormalization;
use uuid::Uuid;

use super::limits::Attempts;
use super::{Address, Limiter, Rule};
use crate::catalogue::say;
use crate::protocol::Problem;
use crate::store::Store;

pub struct Codes {
    store: Arc<Store>,
    by_address: Attempts<Address>,
    /// Lower, so that one pupil's guessing does not shut out the class.
    by_player: Attempts<Uuid>,
}

impl Codes {
    pub fn new(store: Arc<Store>, limiter: &Limiter) -> Self {
        let rule = |name, burst, seconds| Rule {
            name,
            burst,
            period: Duration::from_secs(seconds),
            reason: || say!("limit.wrong_codes"),
        };
        Self {
            store,
            by_address: limiter.attempts(rule("wrong_codes_per_address", 120, 10)),
            by_player: limiter.attempts(rule("wrong_codes_per_player", 20, 30)),
        }
    }

    /// The id that `text` is, or is the code of. Only a wrong code counts against the limits, but
    /// past them a right one is refused too, or the refusal would tell which is which.
    pub async fn resolve(
        &self,
        text: &str,
        address: Address,
        player: Option<Uuid>,
    ) -> Result<Option<Uuid>, Problem> {
        if let Ok(id) = text.parse() {
            return Ok(Some(id));
        }
        self.look_up(text, address, player).await
    }

    /// For a code that is a secret, where an id must not do in its place.
    pub async fn look_up(
        &self,
        text: &str,
        address: Address,
        player: Option<Uuid>,
    ) -> Result<Option<Uuid>, Problem> {
        let Some(code) = read(text) else { return Ok(None) };
        let own = player.map(|player| self.by_player.begin(player)).transpose()?;
        let shared = self.by_address.begin(address)?;
        let subject = self.store.subject_of(code).await?;
        if subject.is_none() {
            own.into_iter().for_each(|attempt| attempt.failed());
            shared.failed();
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
