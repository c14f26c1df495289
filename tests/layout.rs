//! The server's layout is what `docs/architecture.md` says.

use std::path::{Path, PathBuf};

const PAGE: &str = include_str!("../docs/architecture.md");

/// The folders and files of `src/`, in the order of the page's table.
fn layers() -> Vec<&'static str> {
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
    vec![(path.into(), lines.filter(|line| !line.trim_start().starts_with("//")).collect())]
}

fn src() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

#[test]
fn each_part_is_listed_and_uses_only_those_above_it() {
    let layers = layers();
    for entry in src().read_dir().unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let is_listed = layers.iter().any(|layer| layer.trim_end_matches('/') == name);
        assert!(is_listed || ["lib.rs", "main.rs"].contains(&&*name), "{name} is not in the table");
    }
    let module = |layer: &'static str| layer.split(['/', '.']).next().unwrap();
    for (place, layer) in layers.iter().enumerate() {
        for (file, code) in sources(&src().join(layer)) {
            for later in layers[place + 1..].iter().copied().map(module) {
                assert!(
                    !code.contains(&format!("crate::{later}")),
                    "{} uses {later}",
                    file.display()
                );
            }
        }
    }
}

#[test]
fn only_the_games_own_places_name_one() {
    let allowed = ["rules", "solver", "judges", "cli/games.rs"].map(|path| src().join(path));
    let signs = [
        "PaintChain",
        "Euclid",
        "paint_chain::",
        "euclid::",
        "Board::",
        "Move::Paint",
        "Move::Take",
    ];
    // The command for Paint Chain's table of values is about that game alone.
    let grundy = src().join("cli/grundy.rs");
    for (file, code) in sources(&src()) {
        if file != grundy && !allowed.iter().any(|place| file.starts_with(place)) {
            let found = signs.iter().find(|sign| code.contains(**sign));
            assert_eq!(found, None, "{}", file.display());
        }
    }
}
