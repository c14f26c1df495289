//! Sentences. Code names one by its key and gives the facts; the words are in the page's catalogue,
//! from which the server also writes its own English.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

/// A [`Sentence`], as in `say!("illegal.painted", bead)` or `say!("illegal.painted", bead = 4)`.
/// The key is always a literal, so that a test can hold every call against the catalogue.
macro_rules! say {
    ($key:literal $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        $crate::catalogue::Sentence::new($key, [$(
            (stringify!($name), $crate::catalogue::say!(@ $name $($value)?).into())
        ),*])
    };
    (@ $name:ident) => { $name };
    (@ $name:ident $value:expr) => { $value };
}
pub(crate) use say;

#[derive(rust_embed::Embed)]
#[folder = "client/locales"]
struct Locales;

static ENGLISH: LazyLock<Language> =
    LazyLock::new(|| Language::read(include_bytes!("../client/locales/en.json")));

/// By the name of each one's file.
pub static LANGUAGES: LazyLock<BTreeMap<String, Language>> = LazyLock::new(|| {
    let read = |file: Cow<str>| {
        Some((file.strip_suffix(".json")?.into(), Language::read(&Locales::get(&file)?.data)))
    };
    Locales::iter().filter_map(read).collect()
});

/// One catalogue. The server knows only English's plurals, which do for the few
/// sentences that it writes in other languages.
pub struct Language(HashMap<String, Entry>);

#[derive(Deserialize)]
#[serde(untagged)]
enum Entry {
    Plain(String),
    /// By the `count` argument: the number itself, or else its plural category.
    Counted(HashMap<String, String>),
}

/// A sentence in no language: its key in the page's catalogues, and its arguments.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
pub struct Sentence {
    key: &'static str,
    args: BTreeMap<&'static str, Argument>,
}

/// A number, a list of numbers, or text that is shown as it is.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(untagged)]
pub enum Argument {
    Number(u64),
    List(Vec<u64>),
    Text(String),
}

macro_rules! arguments {
    ($($type:ty: |$value:ident| $argument:expr;)*) => {$(
        impl From<$type> for Argument {
            fn from($value: $type) -> Self {
                $argument
            }
        }
    )*};
}

arguments! {
    u64: |number| Self::Number(number);
    u32: |number| Self::Number(number.into());
    usize: |number| Self::Number(number as u64);
    Vec<u64>: |numbers| Self::List(numbers);
    String: |text| Self::Text(text);
    &str: |text| Self::Text(text.into());
}

impl Sentence {
    pub fn new<const N: usize>(key: &'static str, args: [(&'static str, Argument); N]) -> Self {
        Self { key, args: args.into() }
    }
}

impl Language {
    fn read(json: &[u8]) -> Self {
        Self(serde_json::from_slice(json).expect("the catalogue is sound"))
    }

    /// English, unless there is a catalogue for that tag or for its language.
    pub fn named(name: Option<&str>) -> &'static Self {
        let find = |name: &str| LANGUAGES.get(name).or(LANGUAGES.get(name.split('-').next()?));
        name.and_then(find).unwrap_or(&ENGLISH)
    }

    /// An entry without arguments, such as a game's name, whose key the page spells out.
    pub fn entry(&self, key: &str) -> String {
        self.template(key, None).unwrap_or(key).into()
    }

    pub fn say(&self, Sentence { key, args }: &Sentence) -> String {
        let (mut said, mut rest) =
            (String::new(), self.template(key, args.get("count")).unwrap_or(key));
        while let Some((before, after)) = rest.split_once('{')
            && let Some((name, after)) = after.split_once('}')
            && let Some(argument) = args.get(name)
        {
            said += before;
            said += &self.written(argument);
            rest = after;
        }
        said + rest
    }

    fn written(&self, argument: &Argument) -> String {
        match argument {
            Argument::Number(number) => number.to_string(),
            Argument::Text(text) => text.clone(),
            Argument::List(numbers) => {
                match &Vec::from_iter(numbers.iter().map(u64::to_string))[..] {
                    [most @ .., last] if !most.is_empty() => {
                        self.say(&say!("format.and", most = most.join(", "), last = &**last))
                    }
                    few => few.concat(),
                }
            }
        }
    }

    fn template(&self, key: &str, count: Option<&Argument>) -> Option<&str> {
        let template = match (self.0.get(key)?, count) {
            (Entry::Plain(template), _) => template,
            (Entry::Counted(forms), Some(&Argument::Number(count))) => {
                let category = if count == 1 { "one" } else { "other" };
                [&count.to_string(), category, "other"].iter().find_map(|form| forms.get(*form))?
            }
            _ => return None,
        };
        Some(template)
    }
}

/// In English.
impl fmt::Display for Sentence {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&ENGLISH.say(self))
    }
}

/// Several sentences, as one English text.
pub fn english(sentences: &[Sentence]) -> String {
    sentences.iter().map(Sentence::to_string).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_chooses_its_own_form_before_its_plural() {
        let said = [1u64, 2, 3]
            .map(|count| say!("illegal.too_many", count, smaller = 7u64, larger = 25u64));
        assert_eq!(
            english(&said),
            "You can take 7 at most once from 25. You can take 7 at most twice from 25. \
             You can take 7 at most 3 times from 25."
        );
    }

    #[test]
    fn lists_are_joined_as_the_page_joins_them() {
        let lists =
            [vec![7], vec![7, 9], vec![4, 7, 9]].map(|l| ENGLISH.written(&Argument::List(l)));
        assert_eq!(lists, ["7", "7 and 9", "4, 7 and 9"]);
    }

    #[test]
    fn an_argument_is_never_read_as_a_template() {
        let said = say!("error.bad_field", path = "{cause}", cause = "{path}");
        assert_eq!(said.to_string(), "In {cause}: {path}.");
    }
}
