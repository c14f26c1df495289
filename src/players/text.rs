//! Names, titles and chat. Any script is welcome; text that cannot be seen, or that spills over its
//! neighbours, is not.

use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

use crate::catalogue::say;
use crate::matches::view;
use crate::protocol::{Code, Problem};
use crate::solver::Level;
use crate::store::{CheckedName, Name};

const MAX_NAME: usize = 24;
const MAX_TITLE: usize = 60;
const MAX_CHAT: usize = 200;
/// Tibetan and pointed Hebrew put up to four marks on a letter.
const MAX_MARKS: usize = 4;
/// Persian, Indic scripts and emoji need these between visible characters.
const JOINERS: [char; 2] = ['\u{200C}', '\u{200D}'];
/// Letters, marks and symbols that draw nothing.
const BLANKS: [char; 9] = [
    '\u{34F}',
    '\u{115F}',
    '\u{1160}',
    '\u{17B4}',
    '\u{17B5}',
    '\u{2800}',
    '\u{3164}',
    '\u{FFA0}',
    '\u{1D159}',
];

/// A new guest's name, which needs no skeleton.
pub fn guest(text: &str) -> Result<String, Problem> {
    clean(text, MAX_NAME).map_err(|flaw| {
        let sentence = match flaw {
            Flaw::Invisible(code) => say!("error.name_invisible", code),
            Flaw::Stacked => say!("error.name_stacked"),
            Flaw::Empty => say!("error.name_empty"),
            Flaw::TooLong => say!("error.name_too_long", most = MAX_NAME),
        };
        Problem::new(Code::BadName, sentence)
    })
}

pub fn name(text: &str) -> Result<CheckedName, Problem> {
    let name = guest(text)?;
    Ok(CheckedName { skeleton: skeleton(&name), name })
}

/// A name that an account may have: one that passes for no bot, guest or id.
pub fn account_name(text: &str) -> Result<CheckedName, Problem> {
    let checked = name(text)?;
    let unnumbered =
        |name: &str| name.trim_end_matches(|c: char| c.is_ascii_digit()).trim().to_owned();
    let guest = unnumbered(&Name::Guest(0).english());
    let bots = Level::ALL.iter().map(|&level| view::bot_name(level));
    let mut reserved = bots.chain([Name::Deleted.english(), guest.as_str().into()]);
    if unnumbered(&checked.name) == guest
        || reserved.any(|name| skeleton(&name) == checked.skeleton)
    {
        return Err(Problem::new(Code::NameTaken, say!("error.name_reserved")));
    }
    if !checked.name.chars().any(char::is_alphanumeric) {
        return Err(Problem::new(Code::BadName, say!("error.name_needs_letter")));
    }
    Ok(checked)
}

/// `None` for one that was left blank.
pub fn title(text: &str) -> Result<Option<String>, Problem> {
    let sentence = match clean(text, MAX_TITLE) {
        Ok(title) => return Ok(Some(title)),
        Err(Flaw::Empty) => return Ok(None),
        Err(Flaw::Invisible(code)) => say!("error.title_invisible", code),
        Err(Flaw::Stacked) => say!("error.title_stacked"),
        Err(Flaw::TooLong) => say!("error.title_too_long", most = MAX_TITLE),
    };
    Err(Problem::new(Code::BadName, sentence))
}

pub fn chat(text: &str) -> Result<String, Problem> {
    clean(text, MAX_CHAT).map_err(|flaw| {
        let sentence = match flaw {
            Flaw::Invisible(code) => say!("error.chat_invisible", code),
            Flaw::Stacked => say!("error.chat_stacked"),
            Flaw::Empty => say!("error.chat_empty"),
            Flaw::TooLong => say!("error.chat_too_long", most = MAX_CHAT),
        };
        Problem::new(Code::BadChat, sentence)
    })
}

enum Flaw {
    /// With the character's code, as in `U+202E`.
    Invisible(String),
    Stacked,
    Empty,
    TooLong,
}

/// Composes accents and tidies spaces, or says what is wrong.
fn clean(text: &str, most: usize) -> Result<String, Flaw> {
    let words: Vec<_> =
        text.split([' ', '\u{A0}', '\u{202F}', '\u{3000}']).filter(|w| !w.is_empty()).collect();
    let text: String = words.join(" ").nfc().take(most + 1).collect();
    let (mut marks, mut previous) = (0, ' ');
    for character in text.chars() {
        let is_mark = character.general_category_group() == GeneralCategoryGroup::Mark;
        let is_joiner = JOINERS.contains(&character);
        let joins_nothing = previous == ' ' || (is_joiner && JOINERS.contains(&previous));
        if (is_hidden(character) && !is_joiner) || ((is_mark || is_joiner) && joins_nothing) {
            return Err(Flaw::Invisible(format!("U+{:04X}", u32::from(character))));
        }
        marks = if is_mark || is_joiner { marks + usize::from(is_mark) } else { 0 };
        if marks > MAX_MARKS {
            return Err(Flaw::Stacked);
        }
        previous = character;
    }
    match text.chars().count() {
        0 => Err(Flaw::Empty),
        length if length > most => Err(Flaw::TooLong),
        _ => Ok(text),
    }
}

fn is_hidden(character: char) -> bool {
    use GeneralCategory::*;
    match character.general_category() {
        Control | Format | PrivateUse | Unassigned | LineSeparator | ParagraphSeparator => true,
        SpaceSeparator => character != ' ',
        _ => BLANKS.contains(&character),
    }
}

/// What a name shares with those that look like it, whatever their case, script or spacing.
pub fn skeleton(name: &str) -> String {
    let unconfuse = |text: String| unicode_security::skeleton(&text).collect::<String>();
    // Case is folded first, so that it never matters when signing in, and again because the
    // skeleton of 0 is O. The skeleton of I is l, so i has to join them. ẞ reaches SS by way of ß.
    let mut folded = unconfuse(name.nfkc().collect::<String>().to_lowercase().to_uppercase());
    folded = unconfuse(folded.to_lowercase()).replace('i', "l");
    let is_selector = |c| matches!(c, '\u{FE00}'..='\u{FE0F}' | '\u{E0100}'..='\u{E01EF}');
    folded.retain(|c| c != ' ' && !JOINERS.contains(&c) && !is_selector(c));
    folded
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinary_text_in_any_script_is_kept() {
        let family = "👨‍👩‍👧 ❤️";
        for text in ["Zoë", "محمد", "می‌خواهم", "क्षत्रिय", "李雷", "Nguyễn", family, "<b>&amp;"]
        {
            assert_eq!(name(text).unwrap().name, text);
        }
        assert_eq!(name("  Zoe\u{308} \u{A0}K ").unwrap().name, "Zoë K");
    }

    #[test]
    fn invisible_overlong_and_stacked_text_is_refused() {
        let stacked = format!("a{}", "\u{301}".repeat(200));
        let hidden = [
            "\u{202E}",
            "a\u{202E}b",
            "\u{200B}",
            "\u{200D}",
            "\u{3164}",
            "a\nb",
            "a\0",
            "\u{FE0F}",
        ];
        for (text, flaw) in hidden.map(|text| (text, "invisible")).into_iter().chain([
            ("", "empty"),
            ("   ", "empty"),
            (&*stacked, "accents"),
            (&"x".repeat(201), "longer"),
        ]) {
            assert!(chat(text).unwrap_err().message.contains(flaw), "{text:?}");
        }
    }

    #[test]
    fn look_alikes_share_a_skeleton() {
        for (real, fakes) in [
            (
                "Alice",
                &["ALICE", "alice", "AIice", "Аlicе", "A1ice", "Ａlice", "A lice", "Al\u{200D}ice"]
                    [..],
            ),
            ("Bob", &["B0b", "Воb", "BOB"]),
            ("modern", &["rnodern", "MODERN", "modem"]),
            ("Straße", &["STRASSE", "STRAẞE"]),
            ("Ivan", &["ivan", "lvan"]),
            ("Иван", &["иван", "ИВАН"]),
        ] {
            for fake in fakes {
                assert_eq!(skeleton(real), skeleton(fake), "{fake}");
            }
        }
        assert_ne!(skeleton("Alice"), skeleton("Alina"));
    }

    #[test]
    fn no_account_passes_for_a_bot_or_a_guest() {
        for text in ["Perfect bot", "PERFECT B0T", "Guest 1234", "deleted player", "***"] {
            assert!(account_name(text).is_err(), "{text}");
        }
    }
}
