//! Joins the files that every visit needs, since each costs a round trip over HTTP/1.1. The sources
//! run in a browser as they are. This reads them by lines, as their formatter lays them out. A test
//! refuses any syntax that it would misread, and Biome refuses circles of imports.

use std::collections::BTreeMap;

/// Texts by their paths in the page's folder.
pub type Sources = BTreeMap<String, String>;

const SCRIPT: &str = "main.js";
const STYLES: &str = "styles/index.css";

/// The first stylesheet takes in what it imports. So does the first script, which exports each of
/// those modules in `packed`, where the modules that are loaded later then find them.
pub fn pack(sources: &mut Sources) {
    let index = sources.remove(STYLES).unwrap_or_default();
    let sheets =
        index.lines().filter_map(|line| line.strip_prefix("@import \"")?.split('"').next());
    let styles = sheets.filter_map(|name| sources.remove(&beside(STYLES, name))).collect();
    sources.insert(STYLES.into(), styles);

    let mut script = "export const packed = {};\n".to_owned();
    take(SCRIPT, sources, &mut script);
    let later = Vec::from_iter(sources.keys().filter(|path| path.ends_with(".js")).cloned());
    for path in later {
        let mut text = sources[&path].clone();
        for import in imports(&path, &sources[&path]) {
            if !sources.contains_key(&import.path) {
                text = text.replacen(import.statement, &import.binding(), 1);
            }
        }
        if text != sources[&path] {
            let up = "../".repeat(path.matches('/').count());
            sources.insert(path, format!("import {{ packed }} from './{up}{SCRIPT}'; {text}"));
        }
    }
    sources.insert(SCRIPT.into(), script);
}

/// Moves a module into `script`, after those that it imports, as a function that gives its exports.
fn take(path: &str, sources: &mut Sources, script: &mut String) {
    let Some(source) = sources.remove(path) else { return };
    let mut text = source
        .replace("import.meta.url", &format!("new URL('{path}', import.meta.url).href"))
        .replace("import('.", &format!("import('./{}.", beside(path, "")));
    for import in imports(path, &source) {
        take(&import.path, sources, script);
        text = text.replacen(import.statement, &import.binding(), 1);
    }
    let (mut body, mut exports) = (String::new(), Vec::new());
    for mut line in text.lines().filter(|line| !is_comment(line)) {
        if let Some(exported) = line.strip_prefix("export ") {
            line = exported.trim_start_matches("default ");
            let name =
                line.trim_start_matches("async ").split([' ', '(']).nth(1).unwrap_or_default();
            exports.push(if line == exported { name.into() } else { format!("default: {name}") });
        }
        body.extend([line.trim_start(), "\n"]);
    }
    let exports = exports.join(", ");
    *script += &format!("packed['{path}'] = (() => {{\n{body}return {{ {exports} }};\n}})();\n");
}

fn is_comment(line: &str) -> bool {
    let line = line.trim();
    let is_whole_block = line.starts_with("/**") && line.ends_with("*/");
    is_whole_block
        || ["", "/**", "*", "*/"].contains(&line)
        || line.starts_with("//")
        || line.starts_with("* ")
}

struct Import<'a> {
    statement: &'a str,
    names: &'a str,
    path: String,
}

impl Import<'_> {
    fn binding(&self) -> String {
        let names = match self.names.starts_with('{') {
            true => self.names.replace(" as ", ": "),
            false => format!("{{ default: {} }}", self.names),
        };
        format!("const {names} = packed['{}']", self.path)
    }
}

fn imports<'a>(path: &'a str, source: &'a str) -> impl Iterator<Item = Import<'a>> {
    let starts = source.match_indices("import ").map(|(start, _)| start);
    starts.filter(|&start| start == 0 || source[..start].ends_with('\n')).filter_map(|start| {
        let (statement, _) = source[start..].split_once(';')?;
        let (names, from) = statement.strip_prefix("import ")?.split_once(" from ")?;
        Some(Import { statement, names, path: beside(path, from.trim_matches('\'')) })
    })
}

/// The path that `relative` means in the file at `path`.
fn beside(path: &str, relative: &str) -> String {
    let mut steps = Vec::from_iter(path.split('/'));
    steps.pop();
    for step in relative.split('/').filter(|step| *step != ".") {
        if step == ".." {
            steps.pop();
        } else {
            steps.push(step);
        }
    }
    steps.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first line of a module whose meaning packing would change.
    fn refusal(source: &str) -> Option<&str> {
        const EXPORTS: [&str; 6] = [
            "const ",
            "class ",
            "function ",
            "async function ",
            "default function ",
            "default async function ",
        ];
        let is_known_import = |line: &str| {
            let at = line.as_ptr().addr() - source.as_ptr().addr();
            let statement = source[at..].split_once(';').unwrap_or_default().0;
            imports("", source).any(|import| {
                let is_default = import.names.chars().all(char::is_alphanumeric);
                let is_list = import.names.starts_with('{') && import.names.ends_with('}');
                import.statement == statement
                    && statement.ends_with(".js'")
                    && (is_default || is_list)
            })
        };
        let is_known_export = |rest: &str| {
            let declared = EXPORTS.iter().find_map(|kind| rest.strip_prefix(kind));
            let name = declared.and_then(|own| own.split([' ', '(']).next()).unwrap_or_default();
            !name.is_empty() && name.chars().all(|sign| sign.is_alphanumeric() || sign == '_')
        };
        let mut is_in_comment = false;
        source.lines().find(|line| {
            let (text, was_in_comment) = (line.trim(), is_in_comment);
            is_in_comment = (was_in_comment || text.starts_with("/*")) && !text.contains("*/");
            if is_comment(line) || was_in_comment || is_in_comment {
                // A block must go whole, and no code may go with it.
                let is_code = text.starts_with('*') && !was_in_comment;
                let has_code = text.split_once("*/").is_some_and(|(_, rest)| !rest.is_empty());
                return !is_comment(line) || is_code || has_code;
            }
            let without = |known| text.replace(known, "");
            text.matches('`').count() % 2 == 1
                || text.ends_with('\\')
                || without("import.meta.url").contains("import.meta")
                || without("import('.").contains("import(")
                || line.strip_prefix("export ").is_some_and(|rest| !is_known_export(rest))
                || (line.starts_with("import ") && !is_known_import(line))
                || (text == *line && text.contains("await ") && !text.contains("async "))
        })
    }

    #[test]
    fn syntax_that_packing_would_change_is_refused() {
        for source in [
            "export let count = 0;",
            "export var count = 0;",
            "export const { a, b } = both;",
            "export { a, b };",
            "export * from './a.js';",
            "export default make();",
            "export default function () {}",
            "export function* all() {}",
            "import './a.js';",
            "import * as all from './a.js';",
            "import a, { b } from './a.js';",
            "import a from './a.json' with { type: 'json' };",
            "const text = `one\n  // two`;",
            "const text = 'one\\\n  two';",
            "const area = width\n  * height;",
            "/** @type {A} */ go(); /* then */",
            "/* one\n * two\n */",
            "const page = import(path);",
            "const path = import.meta.resolve('./a.js');",
            "const words = await load();",
        ] {
            assert!(refusal(source).is_some(), "{source}");
        }
    }

    #[test]
    fn packing_changes_the_meaning_of_none_of_the_pages_files() {
        let all = super::super::assets::sources();
        let mut later = all.clone();
        pack(&mut later);
        let mut packed = 0;
        for (path, source) in all.iter().filter(|(path, _)| path.ends_with(".js")) {
            if path == SCRIPT || !later.contains_key(path) {
                assert_eq!(refusal(source), None, "{path}");
                packed += 1;
            }
        }
        assert!(packed > 50);

        let is_plain = |line: &str| line.starts_with("@import \"") && line.ends_with(".css\";");
        assert!(
            all[STYLES]
                .lines()
                .all(|line| is_plain(line) || line.is_empty() || line.starts_with("/*"))
        );
        for (path, sheet) in
            all.iter().filter(|(path, _)| path.ends_with(".css") && *path != STYLES)
        {
            assert!(!sheet.contains("@import"), "{path}");
        }
    }

    #[test]
    fn a_module_is_packed_once_and_later_ones_share_it() {
        let mut sources = Sources::from(
            [
                ("main.js", "import go from './a/b.js';\nimport { one } from './c.js';\ngo(one);"),
                (
                    "a/b.js",
                    "// Why.\nimport {\n  one as n,\n} from '../c.js';\n\n/**\n * @returns {X}\n */\n\
                     export default async function go() {\n  return import('./d.js');\n}",
                ),
                ("c.js", "export const one = /** @type {URL} */ (import.meta.url);"),
                ("a/d.js", "import { one } from '../c.js';\nimport { two } from './e.js';"),
                ("a/e.js", "export const two = 2;"),
                ("styles/index.css", "@import \"z.css\";\n@import \"y.css\";"),
                ("styles/y.css", "y {}"),
                ("styles/z.css", "z {}"),
            ]
            .map(|(path, text)| (path.into(), text.into())),
        );
        pack(&mut sources);
        assert_eq!(Vec::from_iter(sources.keys()), ["a/d.js", "a/e.js", SCRIPT, STYLES]);
        assert_eq!(sources[STYLES], "z {}y {}");
        assert_eq!(
            sources["a/d.js"],
            "import { packed } from './../main.js'; const { one } = packed['c.js'];\n\
             import { two } from './e.js';"
        );
        assert_eq!(
            sources[SCRIPT].replace('\n', " "),
            "export const packed = {}; \
             packed['c.js'] = (() => { \
             const one = /** @type {URL} */ (new URL('c.js', import.meta.url).href); \
             return { one }; })(); \
             packed['a/b.js'] = (() => { const { one: n, } = packed['c.js']; \
             async function go() { return import('./a/./d.js'); } return { default: go }; })(); \
             packed['main.js'] = (() => { const { default: go } = packed['a/b.js']; \
             const { one } = packed['c.js']; go(one); return {  }; })(); "
        );
    }
}
