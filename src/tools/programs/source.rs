//! Making a file that was handed in ready to run, with the compilers on the PATH.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use futures_util::future::OptionFuture;
use tempfile::TempDir;
use walkdir::WalkDir;

use super::hand_in::{HandIn, interpreter};
use super::process::{Program, temporary_folder};
use super::run::{Ending, Run, run};
use super::sandbox::{Sandbox, Tool};
use super::start::{SpawnError, head, is_executable, is_program, locate};
use crate::text::tidy;

const BUILD_TIME: Duration = Duration::from_secs(60);
const MAX_SOURCE_BYTES: u64 = 16 << 20;
const EXECUTABLE: &str = if cfg!(windows) { "program.exe" } else { "program" };
/// The last two let in what the judges that run on Windows accept.
const C_FLAGS: &str = "-O2 -w -DONLINE_JUDGE -lm -Dscanf_s=scanf '-D__int64=long long'";
/// In a class file: the type of a method that takes `String[]`.
const JAVA_MAIN: &[u8] = b"([Ljava/lang/String;)V";
/// Runs a copy, and lets it import from beside the original. That folder comes last, so that a
/// classmate's `random.py` hides nothing.
const PYTHON_WITH_NEIGHBOURS: &str = "import sys; sys.path = sys.path[1:] + [sys.argv.pop()]; \
    __file__ = sys.argv[0] = sys.argv.pop(); exec(compile(open(__file__, 'rb').read(), __file__, 'exec'))";
const REFUSAL: &str = " It may read only its own hand-in, write only in the folder where it runs, \
    and use no network. A hand-in of several files needs a folder of its own.";

pub struct Language {
    pub name: &'static str,
    endings: &'static [&'static str],
    /// The first that is on the PATH is used.
    tools: &'static [&'static str],
    /// Another tool that it needs, to link or to run.
    partner: Option<&'static str>,
    /// What the tool is given before the file, and after it.
    flags: [&'static str; 2],
    product: Product,
}

#[derive(PartialEq)]
enum Product {
    Executable,
    /// The tool only checks it, and later runs it.
    Script,
    Classes,
}

const LANGUAGES: &[Language] = &[
    Language {
        name: "C++",
        endings: &["cpp", "cc", "cxx", "c++"],
        tools: &["g++", "c++", "clang++"],
        partner: None,
        flags: ["", C_FLAGS],
        product: Product::Executable,
    },
    Language {
        name: "C",
        endings: &["c"],
        tools: &["gcc", "cc", "clang"],
        partner: None,
        flags: ["", C_FLAGS],
        product: Product::Executable,
    },
    Language {
        name: "Rust",
        endings: &["rs"],
        tools: &["rustc"],
        partner: Some("cc"),
        flags: ["-O --edition 2021 -A warnings", ""],
        product: Product::Executable,
    },
    Language {
        name: "Python",
        endings: &["py"],
        tools: &["python3", "python"],
        partner: None,
        flags: ["-m py_compile", ""],
        product: Product::Script,
    },
    Language {
        name: "Java",
        endings: &["java"],
        tools: &["javac"],
        partner: Some("java"),
        flags: ["-J-Xmx1g -encoding UTF-8 -nowarn -d .", ""],
        product: Product::Classes,
    },
];

impl Language {
    /// By the file's ending, in either case, and behind the `.txt` that Notepad adds.
    pub fn of(file: &Path) -> Option<&'static Language> {
        let name = file.file_name()?.to_string_lossy().to_lowercase();
        let (_, ending) = name.trim_end_matches(".txt").rsplit_once('.')?;
        LANGUAGES.iter().find(|language| language.endings.contains(&ending))
    }

    /// For someone who has tried to run a source file itself.
    pub(super) fn advice(&self, file: &str) -> String {
        match self.product {
            Product::Executable => format!("Build it with {}, and name the result.", self.tools[0]),
            Product::Script => format!("Name its interpreter: -- {} {file}", self.tools[0]),
            Product::Classes => format!("Run it with Java: -- java {file}"),
        }
    }
}

/// Why a file could not be built.
#[derive(Debug)]
pub struct Unbuilt {
    /// A sentence.
    pub reason: String,
    /// What the compiler said.
    pub said: String,
}

impl From<io::Error> for Unbuilt {
    fn from(cause: io::Error) -> Unbuilt {
        Unbuilt::because(format!("It could not be built: {cause}."))
    }
}

impl Unbuilt {
    fn because(reason: impl Into<String>) -> Unbuilt {
        Unbuilt { reason: reason.into(), said: String::new() }
    }
}

/// A program and a folder of its own, which goes when this is dropped.
pub struct Built {
    pub program: Program,
    folder: TempDir,
    /// The copy's name and the original's.
    names: Option<[String; 2]>,
    /// Whether the sandbox keeps it from a module beside it that it imports.
    lacks_a_module: bool,
}

impl Built {
    /// Any file that is not source is taken to be a program already.
    pub async fn new(hand_in: &HandIn, sandbox: Option<&Sandbox>) -> Result<Built, Unbuilt> {
        let (mut file, folder) = (std::path::absolute(&hand_in.file)?, temporary_folder()?);
        if file.is_dir() {
            return Err(Unbuilt::because("The folder holds no program."));
        }
        let mut own = Vec::new();
        if sandbox.is_some() {
            if file.is_symlink() {
                return Err(Unbuilt::because("It is a link. Hand in the file itself."));
            }
            (file, own) = (file.canonicalize()?, hand_in.own());
            own.push(folder.path().into());
        }
        let access = |tools: &[Tool]| sandbox.map(|sandbox| sandbox.access(tools, &own));
        let Some(language) = Language::of(&file) else {
            let tool = OptionFuture::from(sandbox.map(|sandbox| interpreter(&file, sandbox))).await;
            let program = Program::new([runnable(&file, folder.path())?]);
            let program = program.confined(access(tool.flatten().as_slice()));
            return Ok(Built { program, folder, names: None, lacks_a_module: false });
        };
        let mut tools = Vec::new();
        let tool = find(language.tools, sandbox, &mut tools).await.ok_or_else(|| {
            let (name, tool) = (language.name, language.tools[0]);
            Unbuilt::because(format!("It is {name}, and this machine has no {tool} on its PATH."))
        })?;
        let partner = find(language.partner.as_slice(), sandbox, &mut tools).await;
        let access = access(&tools);
        let (text, is_whole) = read_source(&file)?;
        let (copy, here) = (write_copy(&text, language, folder.path())?, folder.path());
        let beside = file.parent().unwrap_or(here).to_owned();

        let [before, after] =
            language.flags.map(|flags| shlex::split(flags).expect("they are ours"));
        let mut words = vec![OsString::from(&tool)];
        words.extend(before.into_iter().chain([copy.clone()]).chain(after).map(Into::into));
        if language.product == Product::Executable {
            words.extend(["-o", EXECUTABLE].map(Into::into));
        }
        if language.flags[1] == C_FLAGS {
            // For a header beside the original.
            words.extend(["-iquote".into(), beside.clone().into()]);
        }
        let ran = run(&Program::new(words).confined(access.clone()), here, "", BUILD_TIME).await;
        let ran =
            ran.map_err(|cause| Unbuilt::because(format!("Its compiler cannot start: {cause}.")))?;

        let original = file.file_name().unwrap_or_default().to_string_lossy().into();
        let program = Program::new([here.join(EXECUTABLE)]).confined(access.clone());
        let is_open =
            |path: &Path| sandbox.is_none() || own.iter().any(|own| path.starts_with(own));
        let lacks_a_module = imported(&file).iter().any(|module| !is_open(module));
        let names = Some([copy.clone(), original]);
        let mut built = Built { program, folder, names, lacks_a_module };
        let said = built.in_own_names(&(ran.err + &ran.out));
        match ran.ending {
            Ending::Exited(status) if status.success() => {}
            Ending::Stopped(excess) => {
                return Err(Unbuilt::because(format!("Its compiler {excess}.")));
            }
            Ending::Late => {
                return Err(Unbuilt::because(format!("It was not built within {BUILD_TIME:?}.")));
            }
            _ if is_whole => {
                let reason = format!("It does not compile.{}", built.refusal(&said));
                return Err(Unbuilt { reason, said });
            }
            _ => {
                let reason = "It does not compile. Text that is not UTF-8 was read as question \
                              marks: if they are the cause, save it as UTF-8.";
                return Err(Unbuilt { reason: reason.into(), said });
            }
        }
        match language.product {
            // A confined linker cannot change a file's mode.
            Product::Executable => let_run(&built.folder().join(EXECUTABLE))?,
            Product::Script if imported(&file).is_empty() => {
                built.program = Program::new([tool, built.folder().join(copy)]);
            }
            Product::Script => {
                let flags = ["-B", "-c", PYTHON_WITH_NEIGHBOURS].map(PathBuf::from);
                let beside = if is_open(&beside) { beside } else { gather(&own, built.folder())? };
                let paths = [built.folder().join(copy), beside];
                built.program = Program::new([tool].into_iter().chain(flags).chain(paths));
            }
            Product::Classes => {
                built.program = java(partner.unwrap_or("java".into()), built.folder(), &copy)?;
            }
        }
        built.program = built.program.confined(access);
        Ok(built)
    }

    /// A confined program gets a new folder each time, so no run can change the next.
    pub(super) async fn run(&self, input: &str, limit: Duration) -> Result<Run, SpawnError> {
        let fresh = self.program.access.as_ref().map(|_| temporary_folder()).transpose();
        let fresh = fresh.map_err(|cause| SpawnError::ours(&cause))?;
        run(&self.program, fresh.as_ref().unwrap_or(&self.folder).path(), input, limit).await
    }

    /// Sentences to add to a reason, if what was said shows that the sandbox refused something.
    pub(super) fn refusal(&self, said: &str) -> &'static str {
        let is_refused = said.contains("Permission denied")
            || (self.lacks_a_module && said.contains("No module named"));
        if is_refused && self.program.access.is_some() { REFUSAL } else { "" }
    }

    fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// What a compiler or a crash said, as if of the file that was handed in.
    pub fn in_own_names(&self, said: &str) -> String {
        let Some([copy, original]) = &self.names else { return said.into() };
        said.replace(&*self.folder().join(copy).to_string_lossy(), copy).replace(copy, original)
    }
}

/// The first of these on the PATH. In a sandbox it is added to `tools`.
async fn find(names: &[&str], sandbox: Option<&Sandbox>, tools: &mut Vec<Tool>) -> Option<PathBuf> {
    let Some(sandbox) = sandbox else { return names.iter().find_map(locate) };
    for name in names {
        if let Some(tool) = sandbox.tool(name).await {
            tools.push(tool.clone());
            return Some(tool.file);
        }
    }
    None
}

/// Python lists a folder to import from it. So where a script may not, its modules are copied.
fn gather(own: &[PathBuf], folder: &Path) -> Result<PathBuf, Unbuilt> {
    let modules = folder.join("modules");
    fs::create_dir(&modules)?;
    for file in own.iter().filter(|file| file.extension().is_some_and(|end| end == "py")) {
        let mut copy = File::create(modules.join(file.file_name().unwrap_or_default()))?;
        io::copy(&mut File::open(file)?.take(MAX_SOURCE_BYTES), &mut copy)?;
    }
    Ok(modules)
}

/// The file itself, or a copy that may be run if an archive or an upload has lost that permission.
fn runnable(file: &Path, folder: &Path) -> io::Result<PathBuf> {
    if is_program(&head(file)) && !is_executable(file) {
        let copy = folder.join(EXECUTABLE);
        fs::copy(file, &copy)?;
        let_run(&copy)?;
        return Ok(copy);
    }
    Ok(file.into())
}

#[cfg(unix)]
fn let_run(file: &Path) -> io::Result<()> {
    fs::set_permissions(file, std::os::unix::fs::PermissionsExt::from_mode(0o700))
}

#[cfg(not(unix))]
fn let_run(_: &Path) -> io::Result<()> {
    Ok(())
}

/// The text without the marks that editors and web pages leave, and whether all of it was read.
/// Bytes that are not UTF-8 become question marks: harmless in a comment, and seen anywhere else.
fn read_source(file: &Path) -> Result<(String, bool), Unbuilt> {
    let mut bytes = Vec::new();
    if File::open(file)?.take(MAX_SOURCE_BYTES + 1).read_to_end(&mut bytes)? as u64
        > MAX_SOURCE_BYTES
    {
        return Err(Unbuilt::because(format!("It is over {} MiB.", MAX_SOURCE_BYTES >> 20)));
    }
    let (text, _, has_gaps) = encoding_rs::UTF_8.decode(&bytes);
    let text = tidy(&text).replace('\u{fffd}', "?").replace('\u{a0}', " ");
    if text.trim().is_empty() {
        return Err(Unbuilt::because("The file is empty."));
    }
    Ok((text, !has_gaps))
}

/// The files beside a Python script that it imports.
pub(super) fn imported(file: &Path) -> Vec<PathBuf> {
    let is_script = Language::of(file).is_some_and(|own| own.product == Product::Script);
    let Some(Ok((text, _))) = is_script.then(|| read_source(file)) else { return Vec::new() };
    let lists = text.lines().filter_map(|line| match line.trim_start().split_once(' ')? {
        ("import", list) => Some(list),
        ("from", rest) => rest.split_whitespace().next(),
        _ => None,
    });
    let names =
        lists.flat_map(|list| list.split(',')).filter_map(|own| own.split_whitespace().next());
    let files = names.map(|name| file.with_file_name(format!("{name}.py")));
    files.filter(|other| other != file && other.is_file()).collect()
}

/// Whether a Python script looks like a whole solution or engine, and not like a module of one.
pub(super) fn reads_input(file: &Path) -> bool {
    let signs = ["input(", "stdin", "open(0"];
    read_source(file).is_ok_and(|(text, _)| signs.iter().any(|sign| text.contains(sign)))
}

/// The copy has a name that every tool accepts.
fn write_copy(text: &str, language: &Language, folder: &Path) -> io::Result<String> {
    let stem = public_class(text).filter(|_| language.product == Product::Classes);
    let name = format!("{}.{}", stem.unwrap_or("Main"), language.endings[0]);
    // How the judges that run on Windows read and print a 64-bit number.
    fs::write(folder.join(&name), text.replace("%I64", "%ll"))?;
    Ok(name)
}

/// Java wants a file to be named after it.
fn public_class(source: &str) -> Option<&str> {
    let code = source.lines().filter(|line| !line.trim_start().starts_with(['/', '*']));
    let words = code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'));
    let words: Vec<_> = words.filter(|word| !["", "final"].contains(word)).collect();
    words.windows(3).find(|words| words[..2] == ["public", "class"]).map(|words| words[2])
}

/// Runs the class that has a `main`, whatever its name and package.
fn java(tool: PathBuf, folder: &Path, source: &str) -> Result<Program, Unbuilt> {
    let has = |bytes: &[u8], part: &[u8]| bytes.windows(part.len()).any(|window| window == part);
    let files = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    let mut classes: Vec<_> = files.map(|entry| entry.into_path()).collect();
    classes.retain(|file| fs::read(file).is_ok_and(|it| has(&it, JAVA_MAIN) && has(&it, b"main")));
    let class = classes.iter().min_by_key(|file| file.file_stem() != Path::new(source).file_stem());
    let class = class.ok_or_else(|| Unbuilt::because("It has no main(String[]) method."))?;
    let class = class.strip_prefix(folder).expect("it was found there").with_extension("");
    let class = class.to_string_lossy().replace(std::path::is_separator, ".");
    let flags = ["-Xmx1g", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Djava.io.tmpdir=.", "-cp"];
    let words = [tool].into_iter().chain(flags.map(PathBuf::from));
    Ok(Program::new(words.chain([folder.into(), class.into()])))
}
