//! Seeded ways to spoil valid input a little.

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::support::*;

const WORDS: &[&str] = &[
    "",
    " ",
    "\0",
    "\r\nSet-Cookie: a=b",
    "\u{202E}",
    "\u{200D}",
    "\u{FEFF}",
    "\u{10FFFF}",
    "a\u{301}\u{301}\u{301}\u{301}\u{301}",
    "\u{FDFA}",
    "İıẞ",
    "👨‍👩‍👧",
    "محمد",
    "<script>",
    "'); --",
    "\"\\",
    "%",
    "../..",
    "-1",
    "18446744073709551616",
    "00000000-0000-0000-0000-000000000000",
    "ffffffffffffffffffffffffffffffff",
    "euclid",
    "paint_chain",
    "perfect",
    "finished",
    "Guest 1234",
];
const FIELDS: &[&str] =
    &["type", "match", "game", "seat", "bot", "rated", "moves", "token", "kind"];
/// JSON that no serialiser writes.
const SCRAPS: &[&str] = &[
    "1e999",
    "-0",
    "NaN",
    "\\ud800",
    "\\u0000",
    "\"",
    ",",
    "{",
    "[[[[[[[[[[",
    "\"type\":1,",
    "\n",
];

pub struct Mangler {
    pub rng: StdRng,
    /// Real ids and names, which get further than invented ones.
    pub known: Vec<String>,
}

impl Mangler {
    pub fn new(seed: u64) -> Self {
        Self { rng: StdRng::seed_from_u64(seed), known: Vec::new() }
    }

    pub fn one_in(&mut self, odds: u32) -> bool {
        self.rng.random_ratio(1, odds)
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items.choose(&mut self.rng).unwrap().clone()
    }

    pub fn bytes(&mut self, most: usize) -> Vec<u8> {
        (0..self.rng.random_range(0..=most)).map(|_| self.rng.random()).collect()
    }

    pub fn word(&mut self, usual: &str) -> String {
        match self.rng.random_range(0..8) {
            0 | 1 if !self.known.is_empty() => self.known.choose(&mut self.rng).unwrap().clone(),
            2 => usual.to_uppercase(),
            3 => format!("{usual}{}", self.pick(WORDS)),
            4 => self.pick(WORDS).repeat(self.pick(&[13, 25, 65])),
            5 => (0..6).map(|_| self.rng.random_range('\0'..'\u{3000}')).collect(),
            _ => self.pick(WORDS).into(),
        }
    }

    fn number(&mut self) -> Value {
        let edges = [0, 3, 255, 1_000, 5_000, 600_000, 1 << 31, 1 << 32, 10_u64.pow(15), 1 << 63];
        match self.rng.random_range(0..5) {
            0 => self.pick(&[json!(-1), json!(i64::MIN), json!(u64::MAX)]),
            1 => json!(self.pick(&[0.5, -0.0, 2.0, 1e19, 1e308, 5e-324])),
            _ => json!((self.pick(&edges) + self.rng.random_range(0..3)).saturating_sub(1)),
        }
    }

    pub fn anything(&mut self) -> Value {
        match self.rng.random_range(0..7) {
            0 => Value::Null,
            1 => json!(self.one_in(2)),
            2 => self.number(),
            3 => json!(self.word("")),
            4 => (0..self.rng.random_range(0..3)).map(|_| self.anything()).collect(),
            5 => json!({self.pick(FIELDS): self.anything()}),
            _ => (0..self.pick(&[7, 9, 130])).fold(json!(0), |inner, _| json!([inner])),
        }
    }

    /// Changes one thing, most often keeping its type.
    pub fn value(&mut self, value: &mut Value) {
        if self.one_in(12) {
            return *value = self.anything();
        }
        match value {
            Value::Object(fields) if fields.is_empty() || self.one_in(8) => {
                fields.insert(self.pick(FIELDS).into(), self.anything());
            }
            Value::Object(fields) => {
                let keys: Vec<_> = fields.keys().cloned().collect();
                let key = self.pick(&keys);
                if self.one_in(6) {
                    fields.remove(&key);
                } else {
                    self.value(&mut fields[&key]);
                }
            }
            Value::Array(items) if items.is_empty() || self.one_in(4) => {
                let length = self.pick(&[0, 1, 3, 2_001]);
                let small = items.iter().filter(|item| item.to_string().len() < 16);
                *items = small.cycle().take(length).cloned().collect();
            }
            Value::Array(items) => {
                let index = self.rng.random_range(0..items.len());
                self.value(&mut items[index]);
            }
            Value::String(text) => *text = self.word(text),
            Value::Number(_) => *value = self.number(),
            Value::Bool(flag) => *flag = !*flag,
            Value::Null => *value = self.anything(),
        }
    }

    /// Cuts, overwrites or adds to encoded input.
    pub fn encoded(&mut self, bytes: &mut Vec<u8>) {
        let at = self.rng.random_range(0..=bytes.len());
        let end = (at + self.rng.random_range(0..3)).min(bytes.len());
        match self.rng.random_range(0..4) {
            0 => bytes.truncate(at),
            1 => drop(bytes.splice(at..end, self.bytes(3))),
            _ => drop(bytes.splice(at..end, self.pick(SCRAPS).bytes())),
        }
    }
}
