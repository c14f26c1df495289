//! Names, titles and chat. Any script is welcome, and stray invisible characters are dropped. Text
//! that is blank, reads backwards or spills over its neighbours is refused.

use std::sync::LazyLock;

use icu_properties::props::{
    BinaryProperty, DefaultIgnorableCodePoint, EnumeratedProperty, ExtendedPictographic,
    GeneralCategory, GeneralCategoryGroup, LineBreak, PrependedConcatenationMark, Script,
    VariationSelector,
};
use unicode_normalization::UnicodeNormalization;

use super::CheckedName;
use crate::catalogue::{LANGUAGES, Language, say};
use crate::server::protocol::{Code, Problem};
use crate::solver::Level;

const MAX_NAME: usize = 24;
/// A class's register has whole names.
const MAX_LISTED_NAME: usize = 48;
const MAX_TITLE: usize = 60;
const MAX_INSTRUCTIONS: usize = 2000;
const MAX_CHAT: usize = 200;
const MAX_NOTE: usize = 500;
/// Enough for any name but one of ligatures, which can unfold to twenty times its length.
const MAX_SKELETON_BYTES: usize = 256;
/// Tibetan and pointed Hebrew put up to four marks above and below a letter.
const MAX_STACKED: usize = 4;
/// Burmese puts more beside it. No line can break among them.
const MAX_MARKS: usize = 8;
/// With variation selectors, these choose shapes in Persian, Indic scripts, Mongolian and emoji.
const SHAPERS: [char; 3] = ['\u{200C}', '\u{200D}', '\u{180E}'];
/// An emoji may need a selector and then a joiner.
const MAX_SHAPERS: usize = 2;
/// These reverse letters, so that text is not what it seems.
const OVERRIDES: [char; 2] = ['\u{202D}', '\u{202E}'];
/// What leaves a gap, though Unicode does not class it as a space.
const BLANKS: [char; 3] = ['\t', '\u{2800}', '\u{1D159}'];
const ZERO_WIDTH_SPACE: char = '\u{200B}';
const NARROW_SPACE: char = '\u{202F}';

/// The skeletons of the names that the server gives.
static RESERVED: LazyLock<Vec<String>> = LazyLock::new(|| {
    let in_one = |words: &'static Language| {
        let bots =
            Level::ALL.iter().map(|level| words.entry(&format!("name.bot.{}", level.name())));
        bots.chain([words.say(&say!("name.deleted"))])
    };
    LANGUAGES.values().flat_map(in_one).map(|name| skeleton(&name)).collect()
});
static GUESTS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let guest = say!("name.guest", number = "0");
    LANGUAGES.values().map(|words| unnumbered(&words.say(&guest))).collect()
});

pub fn name(text: &str) -> Result<CheckedName, Problem> {
    let name = clean_name(text, MAX_NAME)?;
    Ok(CheckedName { skeleton: skeleton(&name), name })
}

/// One that a teacher gives a pupil.
pub fn listed_name(text: &str) -> Result<CheckedName, Problem> {
    Ok(in_class(clean_name(text, MAX_LISTED_NAME)?))
}

/// Within a class only the same [`spelling`] is the same name, so Lan and Ian are two pupils.
pub fn in_class(name: String) -> CheckedName {
    CheckedName { skeleton: spelling(&name), name }
}

fn clean_name(text: &str, most: usize) -> Result<String, Problem> {
    clean(text, most).map_err(|flaw| {
        let sentence = match flaw {
            Flaw::Invisible(code) => say!("error.name_invisible", code),
            Flaw::Stacked => say!("error.name_stacked"),
            Flaw::Empty => say!("error.name_empty"),
            Flaw::TooLong => say!("error.name_too_long", most),
        };
        Problem::new(Code::BadName, sentence)
    })
}

/// A name that an account may have: one that passes for no bot or guest, in any language.
pub fn account_name(text: &str) -> Result<CheckedName, Problem> {
    let checked = name(text)?;
    if RESERVED.contains(&checked.skeleton) || GUESTS.contains(&unnumbered(&checked.name)) {
        return Err(Problem::new(Code::NameTaken, say!("error.name_reserved")));
    }
    if !checked.name.chars().any(char::is_alphanumeric) {
        return Err(Problem::new(Code::BadName, say!("error.name_needs_letter")));
    }
    Ok(checked)
}

fn unnumbered(name: &str) -> String {
    skeleton(name.trim_end_matches(|c: char| c.is_numeric() || c == ' ' || is_invisible(c)))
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

/// What a reporter or a moderator adds. It may quote any text, so only its length is refused.
pub fn note(text: Option<&str>) -> Result<Option<String>, Problem> {
    let spaced = text.unwrap_or_default().replace(char::is_whitespace, " ");
    let note = tidy(&spaced.replace(is_refused, "\u{FFFD}"));
    if note.chars().count() > MAX_NOTE {
        return Err(Problem::bad_message(say!("error.note_too_long", most = MAX_NOTE)));
    }
    Ok(Some(note).filter(|note| !note.is_empty()))
}

/// What a teacher writes above the tasks. It keeps its lines, and is `None` if it was left blank.
pub fn instructions(text: &str) -> Result<Option<String>, Problem> {
    let line = |line: &str| tidy(&line.replace(char::is_whitespace, " ").replace(is_refused, ""));
    let lines = Vec::from_iter(text.lines().map(line)).join("\n");
    if lines.trim().chars().count() > MAX_INSTRUCTIONS {
        let sentence = say!("error.instructions_too_long", most = MAX_INSTRUCTIONS);
        return Err(Problem::bad_message(sentence));
    }
    Ok(Some(lines.trim().to_owned()).filter(|own| !own.is_empty()))
}

enum Flaw {
    /// With the character's code, as in `U+202E`.
    Invisible(String),
    Stacked,
    Empty,
    TooLong,
}

/// Tidies the text and composes its accents, or says what is wrong.
fn clean(text: &str, most: usize) -> Result<String, Flaw> {
    let invisible = |character| Flaw::Invisible(format!("U+{:04X}", u32::from(character)));
    let text: String = tidy(text).nfc().take(most + 1).collect();
    if let Some(character) = text.chars().find(|&c| is_refused(c)) {
        return Err(invisible(character));
    }
    if text.split(|c| !is_mark(c) && !is_invisible(c)).any(is_overloaded) {
        return Err(Flaw::Stacked);
    }
    let first = text.chars().next().ok_or(Flaw::Empty)?;
    if text.chars().count() > most {
        return Err(Flaw::TooLong);
    }
    if text.chars().all(|c| c == ' ' || is_mark(c) || is_invisible(c)) {
        return Err(invisible(first));
    }
    Ok(text)
}

/// Leaves one space between words, and only those invisible characters that spelling needs.
fn tidy(text: &str) -> String {
    let (mut tidied, mut gap) = (String::new(), None);
    for (place, character) in text.char_indices() {
        if character == ZERO_WIDTH_SPACE {
            gap = gap.or(Some(character));
        } else if is_space(character) {
            gap = Some(character);
        } else if !is_invisible(character) || OVERRIDES.contains(&character) {
            let before = gap.take().filter(|_| !tidied.is_empty());
            tidied.extend(before.and_then(|gap| space_before(character, gap)));
            tidied.push(character);
            if character == '🏴' {
                tidied.push_str(region_tags(&text[place + character.len_utf8()..]));
            }
        } else if gap.is_none() && shapes(&tidied, character) {
            tidied.push(character);
        }
    }
    tidied
}

/// What is kept of a gap that `next` follows.
fn space_before(next: char, gap: char) -> Option<char> {
    match gap {
        // It parts words in Khmer, Burmese, Thai and Lao, and lines break at it.
        ZERO_WIDTH_SPACE => {
            let is_unspaced = LineBreak::for_char(next) == LineBreak::ComplexContext;
            (is_unspaced && !is_mark(next)).then_some(gap)
        }
        // It gives a suffix its shape.
        NARROW_SPACE if Script::for_char(next) == Script::Mongolian => Some(gap),
        _ => Some(' '),
    }
}

/// Whether an invisible character could change how the end of `text` is drawn.
fn shapes(text: &str, character: char) -> bool {
    (SHAPERS.contains(&character) || VariationSelector::for_char(character))
        && !text.ends_with(character)
        && text.chars().rev().take(MAX_SHAPERS).any(|c| !is_invisible(c))
}

/// The invisible letters at the start of `text` that make a black flag a region's, as `gbsct` and
/// an end mark make it Scotland's.
fn region_tags(text: &str) -> &str {
    let is_tag = |c| matches!(c, '\u{E0030}'..='\u{E0039}' | '\u{E0061}'..='\u{E007A}');
    match text.char_indices().enumerate().find(|&(_, (_, c))| !is_tag(c)) {
        Some((3..=7, (place, end @ '\u{E007F}'))) => &text[..place + end.len_utf8()],
        _ => "",
    }
}

/// Whether these are too many marks for one letter.
fn is_overloaded(marks: &str) -> bool {
    let drawn = marks.chars().filter(|&c| !is_invisible(c));
    let is_stacked = |&c: &char| GeneralCategory::for_char(c) != GeneralCategory::SpacingMark;
    drawn.clone().count() > MAX_MARKS || drawn.filter(is_stacked).count() > MAX_STACKED
}

fn is_refused(character: char) -> bool {
    use GeneralCategory::*;
    match GeneralCategory::for_char(character) {
        Control | PrivateUse | LineSeparator | ParagraphSeparator => true,
        Format if is_invisible(character) => OVERRIDES.contains(&character),
        Format => !is_mark(character),
        // Unicode sets aside the places of emoji to come.
        Unassigned => !ExtendedPictographic::for_char(character),
        _ => false,
    }
}

fn is_space(character: char) -> bool {
    GeneralCategory::for_char(character) == GeneralCategory::SpaceSeparator
        || BLANKS.contains(&character)
}

fn is_invisible(character: char) -> bool {
    DefaultIgnorableCodePoint::for_char(character)
}

/// Whether it is drawn on another character: an accent, a vowel sign, or a sign that spans what
/// follows, as Urdu's for a year does.
fn is_mark(character: char) -> bool {
    GeneralCategoryGroup::Mark.contains(GeneralCategory::for_char(character))
        || PrependedConcatenationMark::for_char(character)
}

/// What a name shares with those that look like it, whatever their case, script or spacing.
/// It has no spaces. Skeletons are stored, and mended at each start if this gives others.
pub fn skeleton(name: &str) -> String {
    let unconfuse = |text: String| unicode_security::skeleton(&text).collect::<String>();
    // Case is folded first, so that it never matters when signing in, and again because the
    // skeleton of 0 is O. The skeleton of I is l, so i has to join them. ẞ reaches SS by way of ß.
    let mut folded = unconfuse(name.nfkc().collect::<String>().to_lowercase().to_uppercase());
    folded = unconfuse(folded.to_lowercase()).replace('i', "l");
    folded.retain(|c| c != ' ' && !is_invisible(c) && !PrependedConcatenationMark::for_char(c));
    folded.truncate(folded.floor_char_boundary(MAX_SKELETON_BYTES));
    folded
}

/// A name whatever its case or width. It is stored in a skeleton's place for a pupil.
pub fn spelling(name: &str) -> String {
    let folded = name.nfkc().collect::<String>().to_lowercase().to_uppercase().to_lowercase();
    let mut folded: String = folded.nfc().filter(|&c| !is_invisible(c)).collect();
    folded.truncate(folded.floor_char_boundary(MAX_SKELETON_BYTES));
    folded
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    const SCOTLAND: &str = "🏴\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}";

    #[test]
    fn ordinary_text_in_any_script_is_kept() {
        for text in [
            "Zoë",
            "Nguyễn",
            "محمد",
            "می\u{200C}خواهم",
            "ه\u{200D}\u{200C}ش",
            "\u{601}۲۰۲۴",
            "שָׁלוֹם",
            "क्षत्रिय",
            "അവന്\u{200D}",
            "ශ්\u{200D}රී",
            "សុខ\u{200B}សប្បាយ",
            "ສະບາຍ\u{200B}ດີ",
            "น้ำผึ้ง",
            "လျှော့",
            "བསྒྲུབས",
            "ᠬᠠᠷ\u{180E}ᠠ",
            "ᠨᠣᠮ\u{202F}ᠤ\u{180B}ᠨ",
            "李雷",
            "葛\u{E0100}城",
            "민준",
            "( \u{361}° \u{35C}ʖ \u{361}°)",
            "<b>&amp;",
        ] {
            assert_eq!(name(text).unwrap().name, text);
        }
    }

    #[test]
    fn emoji_of_every_build_are_kept() {
        let unassigned = "\u{1FFFD}";
        for text in ["👨‍👩‍👧", "❤️", "🏳️‍🌈", "👍🏽", "1️⃣", "🇰🇭", "🏴‍☠️", SCOTLAND, unassigned]
        {
            assert_eq!(name(text).unwrap().name, text);
            assert_eq!(chat(&text.repeat(2)).unwrap(), text.repeat(2));
        }
    }

    #[test]
    fn spaces_and_stray_invisible_characters_are_tidied() {
        for (typed, kept) in [
            ("  Zoe\u{308} \u{A0}K ", "Zoë K"),
            ("a\tb\u{2009}c\u{202F}d\u{2800}e", "a b c d e"),
            ("\u{FEFF}Al\u{200B}i\u{AD}ce\u{3164}", "Alice"),
            ("Zoe\u{2060}\u{308}", "Zoë"),
            ("\u{200F}דן\u{200E}", "דן"),
            ("\u{2068}\u{202B}علي\u{202C}\u{2069}", "علي"),
            ("\u{200B}សុខ\u{200B}\u{200B}ជា\u{200B} \u{200B}ទេ\u{200B}", "សុខ\u{200B}ជា ទេ"),
            ("က\u{200B}\u{1031}", "က\u{1031}"),
            ("\u{200C}می\u{200C}\u{200C}روم \u{200C}من", "می\u{200C}روم من"),
            ("a\u{FE00}\u{FE01}\u{FE02}\u{200D}", "a\u{FE00}\u{FE01}"),
            ("a\u{E0067}\u{E0062}\u{E0073}\u{E007F}", "a"),
            ("🏴\u{E0067}\u{E0062}\u{E0073}", "🏴"),
            (&format!("🏴{}\u{E007F}", "\u{E0067}".repeat(8)), "🏴"),
            (&format!("{}\u{200E}", "x".repeat(MAX_NAME)), &"x".repeat(MAX_NAME)),
        ] {
            assert_eq!(name(typed).unwrap().name, kept, "{typed:?}");
        }
        assert_eq!(title(" \u{200B}").unwrap(), None);
    }

    #[test]
    fn blank_reversed_overlong_and_stacked_text_is_refused() {
        let refused = |flaw: &str, texts: &[&str]| {
            for text in texts {
                assert!(chat(text).unwrap_err().message.contains(flaw), "{text:?}");
            }
        };
        refused("empty", &["", "   ", "\u{200B}", "\u{200D}", "\u{3164}", "\u{2800}", "\u{FE0F}"]);
        refused("invisible", &["\u{202E}", "a\u{202E}b", "a\u{202D}b", "a\nb", "a\u{2028}b"]);
        refused("invisible", &["a\0", "a\u{E000}", "a\u{FFF9}", "\u{301} \u{301}", "\u{70F}"]);
        refused("longer", &[&"x".repeat(201)]);
        for between in ["", "\u{200B}", "\u{200D}", "\u{34F}", "\u{3164}", "\u{600}", "\u{93E}"] {
            refused("accents", &[&format!("ก{}", format!("\u{E49}{between}").repeat(5))]);
        }
        refused("accents", &[&format!("क{}", "\u{93E}".repeat(9))]);
    }

    #[test]
    fn stored_skeletons_still_match() {
        for (text, stored) in [
            ("Alice", "allce"),
            ("Zoë K", "zoe\u{308}k"),
            ("Иван", "ᴎbah"),
            ("می\u{200C}روم", "مىروم"),
            ("അവന്\u{200D}", "അവന്"),
            ("ᠨᠣᠮ\u{202F}ᠤ\u{180B}ᠨ", "ᠨᠣᠮᠤᠨ"),
            ("葛\u{E0100}城", "葛城"),
            ("Bo ❤\u{FE0F}\u{FE0F}", "bo❤"),
        ] {
            assert_eq!(name(text).unwrap().skeleton, stored, "{text:?}");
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
            ("Bob", &["B0b", "Воb", "BOB", "B\u{200B}ob", "\u{200F}Bob\u{3164}", "Bo\u{70F}b"]),
            ("សុខជា", &["សុខ\u{200B}ជា", "សុខ ជា", "សុ\u{17B4}ខជា"]),
            ("ᠬᠠᠷᠠ", &["ᠬᠠᠷ\u{180E}ᠠ", "ᠬᠠᠷ\u{202F}ᠠ"]),
            ("Bob🏴", &[&format!("Bob{SCOTLAND}")]),
            ("modern", &["rnodern", "MODERN", "modem"]),
            ("Straße", &["STRASSE", "STRAẞE"]),
            ("Ivan", &["ivan", "lvan"]),
            ("Иван", &["иван", "ИВАН"]),
        ] {
            for fake in fakes {
                assert_eq!(skeleton(real), name(fake).unwrap().skeleton, "{fake:?}");
            }
        }
        assert_ne!(skeleton("Alice"), skeleton("Alina"));
    }

    #[test]
    fn no_account_passes_for_a_bot_or_a_guest() {
        for text in ["Perfect bot", "PERFECT B0T", "Guest 1234", "deleted player", "***"] {
            assert!(account_name(text).is_err(), "{text}");
        }
        for text in ["Guest", "Gue\u{200D}st 12\u{200C}34", "GUEST １２", "Perfect\u{200B} bot"] {
            assert!(account_name(text).is_err(), "{text:?}");
        }
        assert!(account_name("Guest star 2").is_ok());
    }

    /// Letters, and much that is not, in the pieces that the rules tell apart.
    fn typed() -> impl Strategy<Value = String> {
        let piece = prop_oneof![
            8 => "[aeកကᠠمक\u{1100}\u{1161}🏴❤]",
            3 => "[ \t\u{A0}\u{200B}\u{202F}\u{2800}]",
            3 => "[\u{180E}\u{200B}-\u{200F}\u{202A}-\u{202E}\u{2066}-\u{2069}\u{FE0F}\u{3164}]",
            2 => "[\u{301}\u{323}\u{93E}\u{1031}\u{17B6}\u{600}]",
            1 => "🏴?[\u{E0061}-\u{E007A}]{0,8}\u{E007F}?",
            1 => r"\p{Default_Ignorable_Code_Point}|\p{M}|\PC",
        ];
        prop::collection::vec(piece, 0..12).prop_map(|pieces| pieces.concat())
    }

    proptest! {
        #![proptest_config(Config {
            cases: 5_000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        })]

        #[test]
        fn accepted_text_is_settled_visible_and_in_order(text in typed()) {
            let Ok(line) = chat(&text) else { return Ok(()) };
            prop_assert_eq!(&chat(&line).unwrap(), &line);
            prop_assert!(!skeleton(&line).is_empty() && !line.starts_with(is_invisible));
            prop_assert!(line.trim() == line && !line.contains("  "));
            let directs = |c| {
                matches!(c, '\u{61C}' | '\u{200E}' | '\u{200F}')
                    || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
            };
            prop_assert!(!line.contains(directs));
        }

        #[test]
        fn invisible_characters_make_no_new_name(
            text in "A\\p{DI}{0,3}l\\p{DI}{0,3}e\\p{DI}{0,3}\u{301}\\p{DI}{0,3}"
        ) {
            match name(&text) {
                Ok(checked) => prop_assert_eq!(checked.skeleton, skeleton("Alé")),
                Err(_) => prop_assert!(text.contains(OVERRIDES)),
            }
        }
    }
}
