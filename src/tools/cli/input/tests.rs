use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use super::read_text;
use crate::games::judges::{Cases, Layout};
use crate::tools::cli::analyse::MatchFile;

const COUNTED: Layout = Layout { needs_count: true, is_ring: true, limit: 100_000 };
const OPEN: Layout = Layout { needs_count: false, is_ring: false, limit: u64::MAX };
const MATCH: &str = r#"{"game":{"kind":"paint_chain","beads":23,"paint":2},
"seats":[{"name":"Ada"},null],"moves":[{"start":22},{"start":7},{"start":13}],"result":null}"#;

fn pairs(bytes: &[u8], layout: Layout) -> anyhow::Result<Vec<[u64; 2]>> {
    Ok(Cases::parse(&read_text(bytes)?, layout)?.pairs)
}

fn encode(text: &str, encoding: &str) -> Vec<u8> {
    let marked = format!("\u{feff}{text}");
    match encoding {
        "utf-8" => text.into(),
        "utf-8 marked" => marked.into(),
        "latin-1" => text.chars().map(|character| character as u8).collect(),
        "utf-16le" => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        "utf-16be" => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        "utf-16le marked" => encode(&marked, "utf-16le"),
        _ => encode(&marked, "utf-16be"),
    }
}

fn encodings() -> impl Strategy<Value = &'static str> {
    select(&["utf-8", "utf-8 marked", "utf-16le marked", "utf-16be marked"])
}

/// Whatever the bytes, each reader gives valid cases or a short, printable message.
fn assert_handled(bytes: &[u8]) {
    let text = match read_text(bytes) {
        Ok(text) => text,
        Err(error) => return assert!(error.to_string().contains("is not in UTF-8")),
    };
    for layout in [COUNTED, OPEN] {
        match Cases::parse(&text, layout) {
            Ok(cases) => {
                assert!(cases.pairs.as_flattened().iter().all(|n| (1..=layout.limit).contains(n)));
            }
            Err(error) => {
                let message = error.to_string();
                assert!(message.starts_with("line ") && message.len() < 600, "{message}");
                assert!(!message.contains(char::is_control), "{message:?}");
            }
        }
    }
    if let Ok(file) = MatchFile::parse(&text)
        && let Err(illegal) = crate::solver::analyse(file.game, &file.moves)
    {
        assert!(illegal.index() < file.moves.len());
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 1_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn every_way_of_saving_gives_the_same_pairs(
        expected in vec([1..=100_000u64, 1..=100_000u64], 0..8),
        gap in select(&[" ", "\t", ",", ", ", ";", "\u{a0}", "   ", "\",\"", "\n"]),
        newline in select(&["\n", "\r\n", "\r", "\n\n", " \r\n,\r\n"]),
        last_newline: bool,
        encoding in encodings(),
    ) {
        let lines = expected.iter().map(|[a, b]| format!("{newline}{a}{gap}{b}"));
        let end = if last_newline { newline } else { "" };
        let text = format!("{}{}{end}", expected.len(), lines.collect::<String>());
        for layout in [COUNTED, OPEN] {
            prop_assert_eq!(&pairs(&encode(&text, encoding), layout).unwrap(), &expected);
        }
    }

    #[test]
    fn arbitrary_bytes_are_handled(bytes in vec(any::<u8>(), 0..64)) {
        assert_handled(&bytes);
    }

    #[test]
    fn nearly_valid_files_are_handled(
        text in select(&["2\n3 1\n4 2\n", "34 12\n18446744073709551615,24\n0 0\n", MATCH]),
        encoding in encodings(),
        edits in vec((any::<Index>(), 0..3usize, vec(select(b"019-,. \n\"{[\xa0\xff\x1b"), 0..3)), 1..4),
    ) {
        let mut bytes = encode(text, encoding);
        for (place, removed, inserted) in edits {
            let at = place.index(bytes.len());
            bytes.splice(at..bytes.len().min(at + removed), inserted);
        }
        assert_handled(&bytes);
    }
}

#[test]
fn pairs_may_share_a_line() {
    assert_eq!(pairs(b"2 3 1 4 2", COUNTED).unwrap(), [[3, 1], [4, 2]]);
    assert_eq!(pairs(b"34 12 15 24 0 0", OPEN).unwrap(), [[34, 12], [15, 24]]);
}

#[test]
fn a_spreadsheets_empty_decimals_are_dropped() {
    assert_eq!(pairs(b"34.0,12.00", OPEN).unwrap(), [[34, 12]]);
}

#[test]
fn nothing_is_read_after_the_closing_zeros() {
    let cases = Cases::parse("1\n34 12\n0 0\n\nthe end, 1,000\n5 5", OPEN).unwrap();
    assert_eq!(cases, Cases { pairs: vec![[34, 12]], ignored_from: Some(5), headings: vec![] });
    assert_eq!(Cases::parse("0 0\n \n", OPEN).unwrap(), Cases::default());
}

#[test]
fn mistakes_name_the_line_and_the_cause() {
    let mistakes: [(&[u8], Layout, &str); 19] = [
        (b"3 1.000", OPEN, "line 1: \"1.000\" is not a whole number"),
        (b"1.23E+15,7", OPEN, "line 1: \"1.23E+15\" has an exponent"),
        (b"1\r\n\r\nthree 1", COUNTED, "line 3: \"three\" is not a whole number"),
        (b"3 1.5", OPEN, "line 1: \"1.5\" is not a whole number"),
        (b"3 1\r-4 2", OPEN, "line 2: \"-4\" is negative"),
        (b"3 1\n4 0", OPEN, "line 2: a pair cannot have a 0"),
        (b"1\n0 0", COUNTED, "line 2: a pair cannot have a 0"),
        (b"3 1\n0", OPEN, "line 2: 0 is left over"),
        (
            b"34\n12\n15\n24",
            OPEN,
            "line 4: 24 is left over; the numbers must come in pairs. Line 1 has only 34",
        ),
        (b"3 1\n7\n4 2\n9", OPEN, "line 2: 7 is left over"),
        (b"3 1 8\n4 2 9", OPEN, "line 1: 8 is left over"),
        (b"\n3\n3 1\n4 2", COUNTED, "line 2: the count is 3, but 2 pairs follow"),
        (b"0\n3 1\n0 0", OPEN, "line 1: the count is 0, but 1 pair follows"),
        (b"3 1\n4 2", COUNTED, "line 1: the number of cases must come first"),
        (b"", COUNTED, "line 1: it is empty"),
        (b"1\n100001 2", COUNTED, "line 2: 100001 is past the limit of 100000"),
        (b"1 18446744073709551616", OPEN, "line 1: \"18446744073709551616\" is past the limit"),
        (b"1,234 5,678", OPEN, "line 1: the numbers seem to have thousands separators"),
        (b"PK\x03\x04\0\0", OPEN, "line 1 is not in UTF-8"),
    ];
    for (bytes, layout, expected) in mistakes {
        let message = pairs(bytes, layout).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{message:?} should start with {expected:?}");
    }
}

#[test]
fn marks_between_joined_files_and_at_the_end_are_dropped() {
    for encoding in ["utf-8", "utf-8 marked", "utf-16le marked", "utf-16be marked"] {
        let bytes = encode("34 12\r\n\u{feff}15 24\r\n\u{1a}", encoding);
        assert_eq!(pairs(&bytes, OPEN).unwrap(), [[34, 12], [15, 24]], "{encoding}");
    }
}

#[track_caller]
fn assert_refused(text: impl AsRef<[u8]>, layout: Layout, line: usize, cause: &str) {
    let shown = String::from_utf8_lossy(text.as_ref());
    let message = pairs(text.as_ref(), layout).expect_err(&shown).to_string();
    let has_line = message.starts_with(&format!("line {line}"));
    assert!(has_line && message.contains(cause), "{shown:?}: {message}");
}

#[test]
fn a_file_in_another_encoding_is_refused() {
    assert_refused(b"34 \x9612", OPEN, 1, "not in UTF-8; save it");
    assert_refused(b"34 12\r\r15\xa024", OPEN, 3, "not in UTF-8");
    assert_refused(b"34 12\n3\x004 12", OPEN, 2, "not in UTF-8");
    for encoding in ["utf-16le", "utf-16be", "latin-1"] {
        assert_refused(encode("34\u{a0}12", encoding), OPEN, 1, "not in UTF-8");
    }
}

#[test]
fn a_separator_that_may_be_inside_a_number_is_refused() {
    for (text, line) in [
        ("1,234\n5,678", 1),
        ("\"1,234\"\n\"5,678\"", 1),
        ("34,12\n\"1,234\"", 2),
        ("34 12\n1,234\n5,678", 2),
        ("1\n1,234\n5,678", 2),
        ("Piles, large\n1,234\n5,678", 2),
        ("34,12\n1,050", 2),
        ("1\u{a0}234\n5\u{a0}678", 1),
        ("１，２３４\n５，６７８", 1),
        ("1 234;5 678", 1),
        ("1 234\t5 678", 1),
    ] {
        assert_refused(text, OPEN, line, "thousands separator");
    }
    assert_refused("3,5;1,5", OPEN, 1, "decimal commas");
    assert_refused("\"3,5\",\"1,5\"", OPEN, 1, "decimal commas");
    assert_refused("34\u{feff}12 15", OPEN, 1, "left over");
}

#[test]
fn the_rest_of_a_file_can_show_that_a_comma_parts_a_pair() {
    for text in ["1,234\n34,12", "a,b\n1,234", "1\n1,234", "1,234\n0,0", "1, 234", "1 234"] {
        assert_eq!(pairs(text.as_bytes(), OPEN).unwrap()[0], [1, 234], "{text:?}");
    }
}

#[test]
fn titles_and_headers_are_passed_over() {
    for above in [
        "a,b",
        "N M",
        "pile 1, pile 2",
        "\"P1\";\"P2\"",
        "Week 3 2027",
        "Test set 4",
        "Paint Chain,\n,\nbeads,paint",
        "Week 3\nfirst\tsecond",
        "2027-01-05\nfirst\tsecond\n-----",
        "HDU 3980\n2",
        "2\nbeads,paint",
        "# 7 9",
        "第３周\n堆1，堆2",
    ] {
        for layout in [COUNTED, OPEN] {
            let read = pairs(format!("{above}\n34,12\n15,24").as_bytes(), layout);
            assert_eq!(read.expect(above), [[34, 12], [15, 24]], "{above:?}");
        }
    }
    assert_refused("paint,beads\n1,3", COUNTED, 1, "put the beads first");
    assert_refused("M N\n1 3", COUNTED, 1, "put the beads first");
    assert_refused("id,week,a,b\n1,3,34,12", OPEN, 2, "4 columns");
    assert_refused("34 12\na b\n15 24", OPEN, 2, "not a whole number");
    assert_refused("no cases here", OPEN, 1, "none follows");
}

#[test]
fn a_mistyped_first_case_is_no_header() {
    let mistyped = "34 l2|l2 34|l2 l5|lO ll|3A 12|34 x|x 12|three 1|34x12|34 12 win|34 –12|? ?|\
                    #N/A,12|NaN,2000|piles 34 12|a=34 b=12|Case 1: 34 12|10² 7|٣٤ ١٢|Mar-04,12";
    for first in mistyped.split('|') {
        for layout in [COUNTED, OPEN] {
            assert_refused(format!("{first}\n15 24"), layout, 1, "\" is ");
            assert_refused(format!("a,b\n{first}\n15 24"), layout, 2, "\" is ");
            assert_refused(format!("1\n{first}\n15 24"), layout, 2, "\" is ");
        }
    }
}

#[test]
fn a_row_with_an_empty_cell_is_neither_half_a_pair_nor_a_count() {
    for text in ["34 12\n15\n7", "1\n15,\n7,", "a,b\n1,\n15,24"] {
        assert_refused(text, OPEN, 2, "left over");
    }
    assert_eq!(pairs(b"Title,\n1,\n15,24", OPEN).unwrap(), [[15, 24]]);
}

#[test]
fn full_width_digits_are_read() {
    let text = "３４\u{3000}１２\n１５，２４\n７、５";
    assert_eq!(pairs(text.as_bytes(), OPEN).unwrap(), [[34, 12], [15, 24], [7, 5]]);
    assert_refused("３４ －１２", OPEN, 1, "is negative");
}

#[test]
fn a_match_is_read_however_it_was_saved_and_whoever_played_it() {
    let expected = MatchFile::parse(MATCH).unwrap();
    let wide = ["utf-8", "utf-16le marked", "utf-16be marked"];
    let names = wide.into_iter().flat_map(|encoding| ["李雷", "محمد"].map(|name| (name, encoding)));
    for (name, encoding) in names {
        let saved = encode(&MATCH.replace("Ada", name).replace('\n', "\r\n\u{a0}"), encoding);
        let file = MatchFile::parse(&read_text(&saved[..]).unwrap()).unwrap();
        assert_eq!((file.game, &file.moves), (expected.game, &expected.moves), "{encoding}");
    }
}

#[test]
fn endless_input_is_refused() {
    let message = read_text(std::io::repeat(b'1')).err().unwrap().to_string();
    assert_eq!(message, "it is larger than 256 MiB");
}
