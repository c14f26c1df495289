//! Sentences. Code names one by its key and gives the facts; the words are in the page's catalogue,
//! from which the server also writes its own English.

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

static ENGLISH: LazyLock<HashMap<String, Entry>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../client/locales/en.json")).expect("the catalogue is sound")
});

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

    fn template(&self) -> Option<&'static str> {
        let template = match (ENGLISH.get(self.key)?, self.args.get("count")) {
            (Entry::Plain(template), _) => template,
            (Entry::Counted(forms), Some(&Argument::Number(count))) => {
                let category = if count == 1 { "one" } else { "other" };
                forms.get(&count.to_string()).or_else(|| forms.get(category))?
            }
            _ => return None,
        };
        Some(template)
    }
}

/// In English.
impl fmt::Display for Sentence {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut rest = self.template().unwrap_or(self.key);
        while let Some((before, after)) = rest.split_once('{')
            && let Some((name, after)) = after.split_once('}')
            && let Some(argument) = self.args.get(name)
        {
            write!(f, "{before}{argument}")?;
            rest = after;
        }
        f.write_str(rest)
    }
}

impl fmt::Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => f.write_str(text),
            Self::List(numbers) => numbers.iter().enumerate().try_for_each(|(place, number)| {
                let joint = if place + 1 == numbers.len() { " and " } else { ", " };
                write!(f, "{}{number}", if place == 0 { "" } else { joint })
            }),
        }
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
        let lists = [vec![7], vec![7, 9], vec![4, 7, 9]].map(|l| Argument::List(l).to_string());
        assert_eq!(lists, ["7", "7 and 9", "4, 7 and 9"]);
    }

    #[test]
    fn an_argument_is_never_read_as_a_template() {
        let said = say!("error.bad_field", path = "{cause}", cause = "{path}");
        assert_eq!(said.to_string(), "In {cause}: {path}.");
    }
}
