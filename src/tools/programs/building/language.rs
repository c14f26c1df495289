//! The languages that are built, and the flags that fix their standards.

use std::path::Path;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    C,
    Java,
    JavaScript,
    Python,
    Rust,
}

pub struct Language {
    pub name: &'static str,
    /// In `--tool` and `--flags`.
    pub key: &'static str,
    pub family: Family,
    pub(super) endings: &'static [&'static str],
    /// The first that works is used.
    pub(super) tools: &'static [&'static str],
    /// Another tool that it needs, to link or to run.
    pub(super) partner: Option<&'static str>,
    /// A compiler's, or an interpreter's as it runs.
    pub(super) flags: &'static [&'static str],
    /// It prints `ok`.
    pub(super) trial: &'static str,
}

pub const LANGUAGES: [Language; 6] = [
    Language {
        name: "C",
        key: "c",
        family: Family::C,
        endings: &["c"],
        tools: &["gcc", "cc", "clang"],
        partner: None,
        flags: &["-std=gnu17", "-O2", "-DONLINE_JUDGE"],
        trial: "#include <stdio.h>\n#include <math.h>\nint main(void) { puts(\"ok\"); }\n",
    },
    Language {
        name: "C++",
        key: "cpp",
        family: Family::C,
        endings: &["cpp", "cc", "cxx", "c++"],
        tools: &["g++", "c++", "clang++"],
        partner: None,
        flags: &["-std=gnu++17", "-O2", "-DONLINE_JUDGE"],
        trial: "#include <iostream>\nint main() { std::cout << \"ok\"; }\n",
    },
    Language {
        name: "Java",
        key: "java",
        family: Family::Java,
        endings: &["java"],
        tools: &["javac"],
        partner: Some("java"),
        flags: &["-encoding", "UTF-8"],
        trial: "class Main { public static void main(String[] a) { System.out.print(\"ok\"); } }\n",
    },
    Language {
        name: "JavaScript",
        key: "js",
        family: Family::JavaScript,
        endings: &["js", "mjs", "cjs"],
        tools: &["node", "nodejs"],
        partner: None,
        flags: &[],
        trial: "console.log('ok');\n",
    },
    Language {
        name: "Python",
        key: "python",
        family: Family::Python,
        endings: &["py", "ipynb"],
        // Windows keeps a stub of the first name, which only offers to install it.
        tools: &["python3", "python", "py"],
        partner: None,
        flags: &["-X", "utf8"],
        trial: "print('o', 'k', sep='')\n",
    },
    Language {
        name: "Rust",
        key: "rust",
        family: Family::Rust,
        endings: &["rs"],
        tools: &["rustc"],
        partner: Some("cc"),
        flags: &["-O", "--edition=2021"],
        trial: "fn main() { print!(\"ok\"); }\n",
    },
];

impl Language {
    pub fn of(file: &Path) -> Option<&'static Language> {
        let ending = ending(file)?;
        LANGUAGES.iter().find(|language| language.endings.contains(&&*ending))
    }

    pub fn listed() -> String {
        let [others @ .., last] = LANGUAGES.each_ref().map(|own| own.name);
        format!("{} or {last}", others.join(", "))
    }

    /// For someone who has tried to run a source file itself.
    pub fn advice(&self, file: &str) -> String {
        match (self.family, self.tools[0]) {
            (Family::C | Family::Rust, tool) => {
                format!("Build it with {tool}, and name the result.")
            }
            (Family::Java, _) => format!("Run it with Java: -- java {file}"),
            (_, tool) => format!("Name its interpreter: -- {tool} {file}"),
        }
    }
}

/// In lower case, and from behind the `.txt` that Notepad adds.
pub(super) fn ending(file: &Path) -> Option<String> {
    let name = file.file_name()?.to_string_lossy().to_lowercase();
    name.trim_end_matches(".txt").rsplit_once('.').map(|(_, ending)| ending.into())
}
