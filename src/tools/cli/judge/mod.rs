//! `lastmove judge`.

mod feedback;
mod report;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::ensure;
use futures_util::{StreamExt, TryStreamExt, stream};

use super::results::{Sheet, print};
use super::workshop::WorkshopArgs;
use super::{games, progress, values};
use crate::games::judges::Judge;
use crate::solver::scenarios;
use crate::tools::programs::hand_ins::{Class, HandIn};
use crate::tools::programs::judging::{Marked, Paper, Verdict};

/// Mark solutions written for an online judge, and show the smallest input that fails each
///
/// Each program and its compiler are confined: they read only their own hand-in, write only to a
/// temporary folder, and have no network. That takes Linux. Elsewhere the command shows how to use a
/// container.
///
/// The exit status is 0 if every program passes, 1 if any does not, and 2 if it is called wrongly or a
/// compiler does not work.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lastmove judge poj2348 solution.cpp
  lastmove judge hdu3980 --csv marks.csv --feedback feedback moodle.zip")]
pub(super) struct Args {
    /// The problem that the programs solve
    #[arg(value_parser = games::problem(), ignore_case = true)]
    problem: &'static Judge,
    /// A class's zip or folder, or one program: C, C++, Java, JavaScript, Python, a notebook, Rust or
    /// an executable
    #[arg(required = true, value_name = "PROGRAM")]
    programs: Vec<PathBuf>,
    /// The largest number in any case [default: the problem's limit]
    #[arg(long, value_name = "N")]
    up_to: Option<u64>,
    /// How much processor time a program may take over one input file
    #[arg(long, value_name = "SECONDS", default_value = "3", value_parser = values::seconds)]
    timeout: Duration,
    /// Print the marks as one line of JSON
    #[arg(long)]
    json: bool,
    /// Also write the marks to this file: CSV, or a workbook if it ends in .xlsx
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Also write a file for each student in this folder
    #[arg(long, value_name = "FOLDER")]
    feedback: Option<PathBuf>,
    #[command(flatten)]
    workshop: WorkshopArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    Ok(super::or_wrong_call(judge(&args)))
}

fn judge(args: &Args) -> anyhow::Result<ExitCode> {
    let (judge, largest) = (args.problem, scenarios::largest(args.problem.kind));
    let up_to = args.up_to.unwrap_or(judge.limit);
    let fits = (1..=largest).contains(&up_to);
    ensure!(fits, "--up-to is at least 1, and at most {largest} for {}", judge.title);
    let mut class = gather(&args.programs)?;
    let sheet = args.csv.as_deref().map(Sheet::reserve).transpose()?;
    let letters = args.feedback.as_deref().map(feedback::Folder::reserve).transpose()?;
    let workshop = args.workshop.open(&format!("judge {}", judge.name), &args.programs, &[])?;
    let paper = Paper { judge, groups: judge.groups(up_to), limit: args.timeout, workshop };

    let marks = super::runtime::on_one_thread()?.block_on(async {
        let interruption = super::signal::interruption()?;
        tokio::select! {
            marks = judge_all(&paper, std::mem::take(&mut class.hand_ins)) => marks.map(Ok),
            status = interruption => Ok(Err(status)),
        }
    })?;
    let marks = match marks {
        Ok(marks) => marks,
        Err(interrupted) => return Ok(interrupted),
    };
    print(&if args.json {
        report::json(&paper, &marks)
    } else {
        report::text(&paper, up_to, &marks)
    })?;
    sheet.map(|sheet| sheet.write("Marks", report::rows(&marks))).transpose()?;
    letters.map(|own| own.write(&paper, up_to, &marks)).transpose()?;
    let all_pass = marks.iter().all(|own| own.judged.verdict == Verdict::Accepted);
    Ok(if all_pass { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// What is named twice counts once. A lone folder's files are named from within it.
fn gather(paths: &[PathBuf]) -> anyhow::Result<Class> {
    let mut class = Class::default();
    for path in paths {
        let shown = if paths.len() == 1 && path.is_dir() { Path::new("") } else { path };
        if class.is_new(path)? {
            class.add(path, shown, paths.len() > 1)?;
        }
    }
    class.tell_apart();
    class.notes.iter().for_each(|note| super::note(note));
    Ok(class)
}

/// One program to a core.
async fn judge_all(paper: &Paper, hand_ins: Vec<HandIn>) -> anyhow::Result<Vec<Marked>> {
    let bar = progress::bar("Judging {wide_bar} {pos} of {len} in {elapsed}");
    bar.set_length(hand_ins.len() as u64);
    bar.enable_steady_tick(Duration::from_millis(250));
    let judging = stream::iter(hand_ins.into_iter().enumerate()).map(async |(place, hand_in)| {
        let marked = paper.judge(hand_in).await?;
        bar.inc(1);
        anyhow::Ok((place, marked))
    });
    let mut marks: Vec<_> = judging.buffer_unordered(super::runtime::cores()).try_collect().await?;
    marks.sort_by_key(|(place, _)| *place);
    Ok(marks.into_iter().map(|(_, marked)| marked).collect())
}
