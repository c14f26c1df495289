//! Joins the files that are needed together, since each costs a round trip over HTTP/1.1. The sources
//! run in a browser as they are. This reads them by lines, as their formatter lays them out. A test
//! refuses any syntax that it would misread, and Biome refuses circles of imports.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};

/// Texts by their paths in the page's folder.
pub type Sources = BTreeMap<String, String>;

const SCRIPT: &str = "main.js";
const STYLES: &str = "styles/index.css";
const FIRST_SCRIPTS: [&str; 2] = ["welcome.js", SCRIPT];
/// How the keys begin that a later script may share with the server, which can name them on any page.
const SERVERS: [&str; 2] = ["error.", "name."];

/// The first stylesheet takes in what it imports, and so does each script that the page asks for by
/// name. A module may be in several of the later ones, but runs once: all find it in `packed`.
pub fn pack(sources: &mut Sources) {
    let index = sources.remove(STYLES).unwrap_or_default();
    let sheets =
        index.lines().filter_map(|line| line.strip_prefix("@import \"")?.split('"').next());
    let styles: String = sheets.filter_map(|name| sources.remove(&beside(STYLES, name))).collect();
    sources.insert(STYLES.into(), bare(&styles));

    let mut first = Script::new(SCRIPT, BTreeSet::new());
    first.text += "export const packed = {};\nexport const awaited = [];\n";
    first.take(SCRIPT, sources);
    let later = Vec::from_iter(asked_for(sources).into_iter().map(|path| {
        let mut script = Script::new(&path, first.has.clone());
        script.text += &format!("import {{ awaited, packed }} from './{}{SCRIPT}';\n", script.up);
        script.take(&path, sources);
        script.text += "await Promise.all(awaited);\n";
        for (name, is_default) in sources[&path].lines().filter_map(export) {
            script.text += &match is_default {
                true => format!("export default packed['{path}'].default;\n"),
                false => format!("export const {{ {name} }} = packed['{path}'];\n"),
            };
        }
        (path, script)
    }));
    let scripts = Vec::from_iter(later.into_iter().chain([(SCRIPT.into(), first)]));
    sources.retain(|path, _| scripts.iter().all(|(_, script)| !script.has.contains(path)));
    sources.extend(scripts.into_iter().map(|(path, script)| (path, script.text)));
}

/// Parts a catalogue into what the first script may need and what only later ones do, as JSON.
/// `packed` has been through [`pack`].
pub fn part_catalogue(catalogue: &[u8], packed: &Sources) -> [String; 2] {
    let all: BTreeMap<String, Value> = serde_json::from_slice(catalogue).expect("it is sound");
    let quoted = |is_first: bool| {
        let scripts =
            packed.iter().filter(|own| FIRST_SCRIPTS.contains(&own.0.as_str()) == is_first);
        let keys = scripts.flat_map(|own| own.1.split("t('").skip(1));
        BTreeSet::from_iter(keys.filter_map(|rest| rest.split('\'').next()))
    };
    let (first, later) = (quoted(true), quoted(false));
    let is_first = |(key, _): &(String, Value)| {
        first.contains(&**key)
            || !later.contains(&**key)
            || SERVERS.iter().any(|own| key.starts_with(own))
    };
    let parts: (Map<_, _>, Map<_, _>) = all.into_iter().partition(is_first);
    [parts.0, parts.1].map(|own| Value::from(own).to_string())
}

/// A stylesheet without its comments and its indentation.
fn bare(styles: &str) -> String {
    let mut parts = styles.split("/*");
    let first = parts.next().into_iter();
    let rules = first.chain(parts.filter_map(|part| Some(part.split_once("*/")?.1)));
    Vec::from_iter(rules.flat_map(str::lines).map(str::trim).filter(|line| !line.is_empty()))
        .join("\n")
}

/// The modules that are loaded on first use.
fn asked_for(sources: &Sources) -> BTreeSet<String> {
    let asking = sources.iter().filter(|own| own.0.ends_with(".js") && own.1.contains("import('"));
    let lines = asking.flat_map(|(path, text)| text.lines().map(move |line| (path, line)));
    let code = lines.filter(|(_, line)| !is_comment(line));
    let named = code.flat_map(|(path, line)| {
        line.split("import('")
            .skip(1)
            .filter_map(|rest| Some(beside(path, rest.split_once('\'')?.0)))
    });
    named.filter(|path| sources.contains_key(path)).collect()
}

struct Script {
    text: String,
    /// The way from its folder to the page's.
    up: String,
    /// The modules that it has, or can count on.
    has: BTreeSet<String>,
}

impl Script {
    fn new(path: &str, has: BTreeSet<String>) -> Self {
        Self { text: String::new(), up: "../".repeat(path.matches('/').count()), has }
    }

    /// Adds a module, after those that it imports, as a function that gives its exports.
    fn take(&mut self, path: &str, sources: &Sources) {
        let Some(source) = sources.get(path).filter(|_| self.has.insert(path.into())) else {
            return;
        };
        let mut text = source
            .replace(
                "import.meta.url",
                &format!("new URL('{}{path}', import.meta.url).href", self.up),
            )
            .replace("import('.", &format!("import('./{}{}.", self.up, beside(path, "")));
        for import in imports(path, source) {
            self.take(&import.path, sources);
            text = text.replacen(import.statement, &import.binding(), 1);
        }
        let (mut body, mut exports) = (String::new(), Vec::new());
        for line in text.lines().filter(|line| !is_comment(line)) {
            let called = line.strip_prefix("export default ").filter(|rest| is_call(rest));
            let named = called.map(|call| format!("export default const byDefault = {call}"));
            let line = named.as_deref().unwrap_or(line);
            exports.extend(export(line).map(|(name, is_default)| match is_default {
                true => format!("default: {name}"),
                false => name.into(),
            }));
            // A script's stylesheets load side by side.
            match line.strip_prefix("await ").and_then(|rest| rest.strip_suffix(';')) {
                Some(promise) => body.extend(["awaited.push(", promise, ");\n"]),
                None => body.extend([declaration(line).trim_start(), "\n"]),
            }
        }
        let exports = exports.join(", ");
        self.text +=
            &format!("packed['{path}'] ??= (() => {{\n{body}return {{ {exports} }};\n}})();\n");
    }
}

fn is_call(code: &str) -> bool {
    code.split_once('(').is_some_and(|(name, _)| name.chars().all(char::is_alphanumeric))
}

/// The line without `export` or `export default`.
fn declaration(line: &str) -> &str {
    line.strip_prefix("export ").map_or(line, |rest| rest.trim_start_matches("default "))
}

/// The name that a line exports, and whether as the default.
fn export(line: &str) -> Option<(&str, bool)> {
    let name = declaration(line).trim_start_matches("async ").split([' ', '(']).nth(1)?;
    line.starts_with("export ").then_some((name, line.starts_with("export default ")))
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
                || rest.strip_prefix("default ").is_some_and(is_call)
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
            let is_sheet = line.starts_with("await addStylesheet(") && line.ends_with(");");
            let without = |known| text.replace(known, "");
            text.matches('`').count() % 2 == 1
                || text.ends_with('\\')
                || without("import.meta.url").contains("import.meta")
                || without("import('.").contains("import(")
                || line.strip_prefix("export ").is_some_and(|rest| !is_known_export(rest))
                || (line.starts_with("import ") && !is_known_import(line))
                || (text == *line
                    && text.contains("await ")
                    && !text.contains("async ")
                    && !is_sheet)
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
            "export default { a };",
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
            if later.get(path) != Some(source) {
                assert_eq!(refusal(source), None, "{path}");
                packed += 1;
            }
        }
        assert!(packed > 100);
        // Nothing would wait for a stylesheet that the first script asked for in this way.
        assert!(!later[SCRIPT].contains("awaited.push"));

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
                (
                    "a/d.js",
                    "import { one } from '../c.js';\nimport { two } from './e.js';\n\
                     export default function d() {}\nexport const three = one + two;",
                ),
                ("a/e.js", "await addStylesheet(import.meta.url);\nexport const two = 2;\nexport default f(2);"),
                ("styles/index.css", "@import \"z.css\";\n@import \"y.css\";"),
                ("styles/y.css", "/* Why. */\ny {\n  top: 0; /* So. */\n}\n"),
                ("styles/z.css", "z {}\n"),
            ]
            .map(|(path, text)| (path.into(), text.into())),
        );
        pack(&mut sources);
        assert_eq!(Vec::from_iter(sources.keys()), ["a/d.js", SCRIPT, STYLES]);
        assert_eq!(sources[STYLES], "z {}\ny {\ntop: 0;\n}");
        assert_eq!(
            sources["a/d.js"].replace('\n', " "),
            "import { awaited, packed } from './../main.js'; \
             packed['a/e.js'] ??= (() => { \
             awaited.push(addStylesheet(new URL('../a/e.js', import.meta.url).href)); \
             const two = 2; const byDefault = f(2); return { two, default: byDefault }; })(); \
             packed['a/d.js'] ??= (() => { const { one } = packed['c.js']; \
             const { two } = packed['a/e.js']; function d() {} const three = one + two; \
             return { default: d, three }; })(); \
             await Promise.all(awaited); export default packed['a/d.js'].default; \
             export const { three } = packed['a/d.js']; "
        );
        assert_eq!(
            sources[SCRIPT].replace('\n', " "),
            "export const packed = {}; export const awaited = []; \
             packed['c.js'] ??= (() => { \
             const one = /** @type {URL} */ (new URL('c.js', import.meta.url).href); \
             return { one }; })(); \
             packed['a/b.js'] ??= (() => { const { one: n, } = packed['c.js']; \
             async function go() { return import('./a/./d.js'); } return { default: go }; })(); \
             packed['main.js'] ??= (() => { const { default: go } = packed['a/b.js']; \
             const { one } = packed['c.js']; go(one); return {  }; })(); "
        );
    }
}
