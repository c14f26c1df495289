//! The source's layout is what `docs/architecture.md` says.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const PAGE: &str = include_str!("../docs/architecture.md");

/// The paths that begin the rows of the page's tables, below `src/` and in order.
fn parts() -> Vec<&'static str> {
    let rows = PAGE.lines().filter_map(|line| line.strip_prefix("| `src/")?.split_once('`'));
    rows.map(|(name, _)| name).collect()
}

/// Each file below a path, without its tests and comments.
fn sources(path: &Path) -> Vec<(PathBuf, String)> {
    if path.file_stem().is_some_and(|name| name == "tests" || name == "simulation") {
        return Vec::new();
    }
    if path.is_dir() {
        return path
            .read_dir()
            .unwrap()
            .flat_map(|entry| sources(&entry.unwrap().path()))
            .collect();
    }
    let text = std::fs::read_to_string(path).unwrap();
    let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
    let code = Vec::from_iter(lines.filter(|line| !line.trim_start().starts_with("//")));
    vec![(path.into(), code.join("\n"))]
}

fn src() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// Whether some code names a module, by its path or within braces after its parent's.
fn names(code: &str, part: &str) -> bool {
    let module = part.trim_end_matches('/').trim_end_matches(".rs").replace('/', "::");
    let (parent, name) = module.rsplit_once("::").unwrap();
    code.split(&format!("crate::{parent}::")).skip(1).any(|rest| match rest.strip_prefix('{') {
        Some(list) => words(list.split(';').next().unwrap()).any(|word| word == name),
        None => words(rest).next() == Some(name),
    })
}

#[test]
fn each_part_is_listed_and_uses_only_those_above_it() {
    let parts = parts();
    for wing in ["games", "server", "tools"] {
        for entry in src().join(wing).read_dir().unwrap() {
            let name = entry.unwrap().file_name().into_string().unwrap();
            let is_listed = parts.iter().any(|part| Path::new(part) == Path::new(wing).join(&name));
            assert!(is_listed || ["mod.rs", "tests.rs"].contains(&&*name), "{name} is not listed");
        }
    }
    for (place, part) in parts.iter().enumerate() {
        for (file, code) in sources(&src().join(part)) {
            let later = parts[place + 1..].iter().find(|later| names(&code, later));
            assert_eq!(later, None, "{}", file.display());
        }
    }
}

#[test]
fn the_database_folder_has_no_circle_of_imports() {
    let files = sources(&src().join("server/database"));
    // A file is known by its name and by its types. Passing an item on is not using it.
    let signs = |(path, code): &(PathBuf, String)| {
        let kinds = ["pub struct ", "pub enum ", "pub trait ", "pub type "];
        let types =
            code.lines().filter_map(|line| kinds.iter().find_map(|own| line.strip_prefix(own)));
        let name = path.file_stem().unwrap().to_str().unwrap();
        Vec::from_iter(types.flat_map(|rest| words(rest).next()).chain([name]).map(String::from))
    };
    let mut uses = BTreeMap::from_iter(files.iter().map(|(path, code)| {
        let own = ["\nuse super::", "\nuse crate::server::database::"];
        let lists = own.iter().flat_map(|start| code.split(start).skip(1));
        let named = Vec::from_iter(lists.flat_map(|rest| words(rest.split(';').next().unwrap())));
        let is_used = |other: &&_| signs(other).iter().any(|sign| named.contains(&sign.as_str()));
        (path, Vec::from_iter(files.iter().filter(is_used).map(|other| &other.0)))
    }));
    assert!(uses.values().flatten().count() > 50, "the imports were not found");
    while let Some(&leaf) = uses
        .keys()
        .find(|&own| uses[own].iter().all(|used| used == own || !uses.contains_key(used)))
    {
        uses.remove(leaf);
    }
    assert!(uses.is_empty(), "these are in a circle, or use one: {:#?}", uses.keys());
}

#[test]
fn only_the_games_own_places_name_one() {
    // The command for Paint Chain's table of values is about that game alone.
    let allowed =
        ["games", "tools/cli/games.rs", "tools/cli/grundy.rs"].map(|path| src().join(path));
    let signs = [
        "PaintChain",
        "Euclid",
        "paint_chain::",
        "euclid::",
        "Board::",
        "Move::Paint",
        "Move::Take",
    ];
    for (file, code) in sources(&src()) {
        if !allowed.iter().any(|place| file.starts_with(place)) {
            let found = signs.iter().find(|sign| code.contains(**sign));
            assert_eq!(found, None, "{}", file.display());
        }
    }
}
