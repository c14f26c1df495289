//! Telling a title or a header above the cases from a first case that was mistyped.

/// Letters that are typed or scanned in place of 1 and 0.
const LOOK_ALIKES: [char; 4] = ['l', 'I', 'O', 'o'];

/// Whether a line that is not all numbers is surely no attempt at a case either.
pub fn is_heading(text: &str, words: &[&str]) -> bool {
    if text.trim_start_matches([' ', '"']).starts_with("# ") {
        return true;
    }
    let (names, numbers) = (runs(text, char::is_alphabetic), runs(text, char::is_numeric));
    if names.iter().all(|name| name.chars().all(|letter| LOOK_ALIKES.contains(&letter))) {
        // Only a rule, such as a row of dashes.
        return names.is_empty() && numbers.is_empty() && words.len() == 1 && text.len() > 2;
    }
    if numbers.is_empty() {
        return true;
    }
    if !text.chars().find(|c| c.is_alphanumeric()).is_some_and(char::is_alphabetic) {
        return false;
    }
    let numbers_its_columns = numbers == ["1", "2"] && names.len() >= 2;
    let is_year = |number: &&str| number.len() == 4 && ("1990".."2100").contains(number);
    let is_dated = numbers.iter().any(is_year) && text.trim().contains(' ');
    let is_half_a_pair = words.len() == 2 && words[1].chars().all(char::is_numeric);
    let has_a_word = names.iter().any(|name| name.len() >= 3);
    numbers_its_columns || has_a_word && (is_dated || numbers.len() == 1 && !is_half_a_pair)
}

/// Whether a header shows that a comma parts two columns.
pub fn has_two_columns(text: &str) -> bool {
    text.split(',').filter(|cell| !cell.trim().is_empty()).count() == 2 && !text.contains(", ")
}

/// Whether a header has Paint Chain's columns the wrong way round. The judge calls them N and M.
pub fn puts_paint_first(text: &str) -> bool {
    let text = text.to_lowercase().replace("paint chain", "");
    let names = runs(&text, char::is_alphabetic);
    let last = |word: &str, letter: &str| {
        names.iter().rposition(|name| name.starts_with(word) || *name == letter)
    };
    matches!((last("paint", "m"), last("bead", "n")), (Some(paint), Some(beads)) if paint < beads)
}

fn runs(text: &str, belongs: fn(char) -> bool) -> Vec<&str> {
    text.split(|c| !belongs(c)).filter(|run| !run.is_empty()).collect()
}
