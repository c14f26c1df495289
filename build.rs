//! The page is embedded by a macro, which does not notice files that are added to it.

fn main() {
    // A debug build reads the page from disk, and need not be rebuilt for it.
    let watched =
        if std::env::var("PROFILE").as_deref() == Ok("debug") { "build.rs" } else { "client" };
    println!("cargo::rerun-if-changed={watched}");
}
