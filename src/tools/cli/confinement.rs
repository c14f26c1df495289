//! The sandbox of `judge` and `league`, and what to do where there is none.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail};

use crate::text::printable;
use crate::tools::programs::hand_in::unlinked;
use crate::tools::programs::sandbox::Sandbox;
use crate::tools::programs::source::Language;

#[derive(clap::Args)]
pub(super) struct Confinement {
    /// Run the programs as you, with your files and your network
    #[arg(long)]
    no_sandbox: bool,
}

impl Confinement {
    /// `given` are the paths on the command line, and `found` the programs in them. `call` is how the
    /// command begins, such as "judge poj2348".
    pub fn sandbox(
        &self,
        call: &str,
        given: &[PathBuf],
        found: &[PathBuf],
    ) -> anyhow::Result<Option<Sandbox>> {
        if self.no_sandbox {
            return Ok(None);
        }
        if let Some(link) = stray_link(given) {
            let link = printable(&link.display().to_string());
            bail!("{link} is a link, which may lead to someone else's work; name its real path");
        }
        let folders = given.iter().filter(|path| path.is_dir()).flat_map(|own| own.canonicalize());
        let hand_ins = found.iter().filter_map(|path| unlinked(path)).chain(folders);
        let sources = given.iter().filter(|path| Language::of(path).is_some());
        let nearby = sources.filter_map(|file| Some(unlinked(file)?.parent()?.into()));
        let sandbox = Sandbox::new(hand_ins.collect(), nearby.collect());
        sandbox.map(Some).map_err(|lack| refusal(&lack, call, given))
    }
}

/// A pattern such as `hand-ins/*/src` also matches a link that a student made. The part that all the
/// paths share was typed.
fn stray_link(given: &[PathBuf]) -> Option<&Path> {
    let is_typed = |folder: &Path| {
        folder.parent() == Some("/".as_ref()) || given.iter().all(|own| own.starts_with(folder))
    };
    let folders = given.iter().flat_map(|path| path.ancestors());
    folders.filter(|own| !is_typed(own)).find(|own| own.is_dir() && unlinked(own).is_none())
}

fn refusal(lack: &str, call: &str, given: &[PathBuf]) -> anyhow::Error {
    let folder = match given {
        [folder] if folder.is_dir() => folder,
        _ => Path::new("hand-ins"),
    };
    let folder = std::path::absolute(folder).unwrap_or(folder.into());
    let folder = printable(&folder.display().to_string());
    anyhow!(
        "the programs cannot be confined here, so none was run: {lack}.

A container keeps them from your files and your network. With the programs in {folder}, run these \
in the folder of Lastmove's source:

  docker build --target course --tag lastmove-course .
  docker run --rm --init --network none --pids-limit 2048 --memory 4g \
--volume \"{folder}:/hand-ins:ro\" lastmove-course {call} --no-sandbox /hand-ins

Or, if you trust every program, add --no-sandbox to run them as you."
    )
}
