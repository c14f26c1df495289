//! Why a program cannot be started. The system's own error seldom names the cause: a script with
//! Windows line ends gets "No such file or directory".

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use super::building::Language;
use super::process::Program;
use crate::text::excerpt;

const ELF: &[u8] = b"\x7fELF";
const MACH_O: [&[u8]; 2] = [b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];
const WINDOWS: &[u8] = b"MZ";
const SCRIPT: &[u8] = b"#!";
const MARKED_SCRIPTS: [&[u8]; 2] = [b"\xef\xbb\xbf#!", b"\xff\xfe#\0!"];
/// The errors with which each system refuses a file as a program.
const BAD_FORMAT: &[i32] = if cfg!(windows) { &[193, 216] } else { &[8, 40, 80, 86] };
const LINE_ENDS: &str = "Save it with Unix line ends (LF), or run dos2unix on it.";

#[derive(Clone, Debug, thiserror::Error)]
#[error("{cause}")]
pub struct SpawnError {
    /// A clause, such as "it is a folder".
    pub cause: String,
    /// A sentence.
    pub advice: Option<String>,
    /// Whether the fault is this machine's, and none of the program's.
    pub is_ours: bool,
}

impl SpawnError {
    fn new(cause: impl Into<String>, advice: impl Into<String>) -> SpawnError {
        SpawnError { cause: cause.into(), advice: Some(advice.into()), is_ours: false }
    }

    pub fn sentences(&self) -> String {
        let advice = self.advice.as_ref().map(|advice| format!(" {advice}")).unwrap_or_default();
        format!("It cannot be started: {}.{advice}", self.cause)
    }

    /// A fault of this machine, such as a full disk.
    pub(super) fn ours(cause: &io::Error) -> SpawnError {
        SpawnError { cause: cause.to_string(), advice: None, is_ours: true }
    }

    /// `#!/usr/bin/env name` starts well even when there is no such name, and then only exits. So
    /// does an interpreter whose script is not there.
    pub(super) fn foresee(program: &Program) -> Result<(), SpawnError> {
        if let Some(script) = script_of(program).filter(|script| !script.exists()) {
            let cause = format!("there is no file {}", script.display());
            return Err(SpawnError::new(cause, "Check its name and folder."));
        }
        let line = locate(&program.words()[0]).and_then(|file| first_line(&head(&file)));
        match line.as_deref().and_then(|line| line.split_once("/env ")) {
            Some((_, name))
                if !name.contains(['-', '=']) && locate(name.trim_matches(' ')).is_none() =>
            {
                Err(of_interpreter(name.trim_matches(' ')))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn explain(program: &Program, error: &io::Error) -> SpawnError {
        let name = program.name();
        let kinds = [ErrorKind::NotFound, ErrorKind::PermissionDenied, ErrorKind::InvalidData];
        let is_its_own = kinds.contains(&error.kind())
            || error.raw_os_error().is_some_and(|own| BAD_FORMAT.contains(&own));
        match locate(&program.words()[0]) {
            _ if !is_its_own => SpawnError::ours(error),
            Some(file) => of_file(&file, &name, error)
                .unwrap_or_else(|| SpawnError { is_ours: false, ..SpawnError::ours(error) }),
            None if error.kind() == ErrorKind::NotFound => of_name(&name),
            None => SpawnError::ours(error),
        }
    }

    /// What may have made an interpreter exit at once: the script that it was given.
    pub fn suspect(program: &Program) -> Option<String> {
        let mut files = program.words()[1..].iter().map(Path::new);
        files.find_map(|file| {
            let is_shell = file.extension().is_some_and(|ending| ending == "sh");
            let is_script = is_shell || Language::of(file).is_some();
            let is_one_word = !file.to_string_lossy().contains(char::is_whitespace);
            if is_script && is_one_word && !file.exists() {
                return Some(format!(
                    "There is no file {}. Check its name and folder.",
                    file.display()
                ));
            }
            (is_shell && head(file).windows(2).any(|pair| pair == b"\r\n"))
                .then(|| format!("{} has Windows line ends. {LINE_ENDS}", file.display()))
        })
    }
}

/// The script in a command such as `python3 -u bot.py` or `sh bot.sh`.
fn script_of(program: &Program) -> Option<&Path> {
    let (first, rest) = program.words().split_first()?;
    let ending = match Path::new(first).file_stem()?.to_str()? {
        "python" | "python3" => "py",
        "sh" | "bash" => "sh",
        _ => return None,
    };
    let word = rest.iter().find(|word| *word != "-u")?;
    let is_script = !word.as_encoded_bytes().starts_with(b"-");
    Some(Path::new(word)).filter(|file| is_script && file.extension().is_some_and(|e| e == ending))
}

fn of_name(name: &str) -> SpawnError {
    let first_word = name.split_whitespace().next().unwrap_or_default();
    if let Some(language) = Language::of(name.as_ref()).filter(|_| Path::new(name).is_file()) {
        of_source(language, name)
    } else if Path::new(name).is_file() {
        SpawnError::new("it is in this folder, not on the PATH", format!("Write it as ./{name}"))
    } else if first_word != name && locate(first_word).is_some() {
        SpawnError::new(
            "the whole command was given as one word",
            "Leave out the quotes, so that each argument is a word of its own.",
        )
    } else if name.contains(std::path::is_separator) {
        SpawnError::new("there is no such file", "Check its name and folder.")
    } else if name == "python" && locate("python3").is_some() {
        SpawnError::new("there is no such command on the PATH", "Here it is called python3.")
    } else {
        SpawnError::new(
            "there is no such command on the PATH",
            "Check its name, or install it. A program in this folder is written ./name",
        )
    }
}

fn of_file(file: &Path, name: &str, error: &io::Error) -> Option<SpawnError> {
    let head = head(file);
    let is_forbidden = error.kind() == ErrorKind::PermissionDenied;
    Some(if file.is_dir() {
        SpawnError::new("it is a folder", "Name the program inside it.")
    } else if is_foreign(&head) {
        SpawnError::new("it was built for another system", "Build it on this one, from its source.")
    } else if MARKED_SCRIPTS.iter().any(|mark| head.starts_with(mark)) {
        SpawnError::new(
            "a byte-order mark hides its #! line",
            "Save it as UTF-8 without a byte-order mark (BOM).",
        )
    } else if let Some(language) = Language::of(file).filter(|_| !is_program(&head)) {
        of_source(language, name)
    } else if is_forbidden && !is_executable(file) {
        SpawnError::new("it is not executable", format!("If it is a program, run: chmod +x {name}"))
    } else if let Some(line) = first_line(&head) {
        let interpreter = line.split([' ', '\t']).find(|word| !word.is_empty()).unwrap_or_default();
        match locate(interpreter) {
            None => of_interpreter(interpreter),
            Some(_) if is_forbidden => SpawnError::new(
                format!("its #! line names {}, which it may not run", excerpt(interpreter)),
                "Name an interpreter on the PATH, as in: #!/usr/bin/env python3",
            ),
            Some(_) => return None,
        }
    } else if is_forbidden {
        SpawnError::new("programs may not be run from its disk", "Copy it to your home folder.")
    } else if is_program(&head) {
        // Its loader is missing, or the processor is another.
        SpawnError::new("it was built for another system", "Build it on this one, from its source.")
    } else if file.metadata().is_ok_and(|about| about.len() == 0) {
        SpawnError::new("it is empty", "Save or build it again.")
    } else {
        SpawnError::new(
            "it has no #! line to name its interpreter",
            "Begin it with one, such as #!/bin/sh, or put the interpreter before its name.",
        )
    })
}

fn of_source(language: &Language, name: &str) -> SpawnError {
    SpawnError::new(format!("it is {} source", language.name), language.advice(name))
}

fn of_interpreter(name: &str) -> SpawnError {
    if name.ends_with('\r') {
        SpawnError::new("it has Windows line ends, which spoil its #! line", LINE_ENDS)
    } else {
        SpawnError::new(
            format!("its #! line names {}, which is not there", excerpt(name)),
            "Install that, or mend the line, as in: #!/usr/bin/env python3",
        )
    }
}

/// The file that a command's first word names: a path, or else one on the PATH.
pub(super) fn locate(name: impl AsRef<Path>) -> Option<PathBuf> {
    let name = name.as_ref();
    if name.to_string_lossy().contains(std::path::is_separator) {
        return name.exists().then(|| name.into());
    }
    which::which(name).ok()
}

/// The first bytes of a plain file, or none.
pub(super) fn head(file: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    if file.is_file() {
        let _ = File::open(file).and_then(|file| file.take(256).read_to_end(&mut bytes));
    }
    bytes
}

/// Whether a file begins as a script does, or a program built for any system.
pub(super) fn is_program(head: &[u8]) -> bool {
    let mut marks = [ELF, WINDOWS, SCRIPT].into_iter().chain(MACH_O).chain(MARKED_SCRIPTS);
    marks.any(|mark| head.starts_with(mark))
}

pub(super) fn is_script(file: &Path) -> bool {
    head(file).starts_with(SCRIPT)
}

pub(super) fn is_foreign(head: &[u8]) -> bool {
    (head.starts_with(WINDOWS) && !cfg!(windows))
        || (MACH_O.iter().any(|mark| head.starts_with(mark)) && !cfg!(target_os = "macos"))
        || (head.starts_with(ELF) && cfg!(any(windows, target_os = "macos")))
}

/// The `exec` that starts a confined program takes whatever it cannot run for a shell script.
pub(super) fn check_format(file: &Path) -> io::Result<()> {
    let (ours, head) = (head("/proc/self/exe".as_ref()), head(file));
    // The mark with the size of a word, and the processor.
    let is_native = [0..5, 18..20].into_iter().all(|at| head.get(at.clone()) == ours.get(at));
    match is_executable(file) && !is_native && !head.starts_with(SCRIPT) {
        true => Err(ErrorKind::InvalidData.into()),
        false => Ok(()),
    }
}

/// The name of the interpreter that a script asks for, by its path or through `env`.
pub(super) fn interpreter_of(file: &Path) -> Option<String> {
    let line = first_line(&head(file))?;
    let mut names = line.split_whitespace().filter_map(|word| word.rsplit('/').next());
    names.find(|name| *name != "env" && !name.contains(['-', '='])).map(Into::into)
}

/// What follows `#!`, as the system reads it: a carriage return is part of it.
fn first_line(head: &[u8]) -> Option<String> {
    let line = head.strip_prefix(SCRIPT)?.split(|&byte| byte == b'\n').next()?;
    Some(String::from_utf8_lossy(line).into())
}

#[cfg(unix)]
pub(super) fn is_executable(file: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;

    file.metadata().is_ok_and(|about| about.permissions().mode() & 0o111 != 0)
}

#[cfg(not(unix))]
pub(super) fn is_executable(_: &Path) -> bool {
    true
}
