//! `lastmove judge`.

mod report;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::ensure;
use futures_util::{StreamExt, stream};

use super::confinement::Confinement;
use super::results::{Sheet, print};
use super::{games, hand_ins, progress, values};
use crate::games::judges::Judge;
use crate::solver::scenarios;
use crate::tools::programs::hand_in::HandIn;
use crate::tools::programs::judging::{Judgement, Paper, Verdict};

/// Test solutions written for an online judge, and show the smallest input that fails each
///
/// Each program and its compiler are confined: they read only their own hand-in, write only to a
/// temporary folder, and have no network. That takes Linux. Elsewhere the command shows how to use a
/// container.
///
/// The exit status is 0 if every program passes, 1 if any does not, and 2 if it is called wrongly.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lastmove judge poj2348 solution.cpp
  lastmove judge hdu3980 --csv marks.csv hand-ins")]
pub(super) struct Args {
    /// The problem that the programs solve
    #[arg(value_parser = games::problem(), ignore_case = true)]
    problem: &'static Judge,
    /// An executable, a source file in C, C++, Python, Java or Rust, or a folder of them
    #[arg(required = true, value_name = "PROGRAM")]
    programs: Vec<PathBuf>,
    /// The largest number in any case [default: the problem's limit]
    #[arg(long, value_name = "N")]
    up_to: Option<u64>,
    /// How long a program may take over one input file
    #[arg(long, value_name = "SECONDS", default_value = "3", value_parser = values::seconds)]
    timeout: Duration,
    /// Print the verdicts as one line of JSON
    #[arg(long)]
    json: bool,
    /// Also write the verdicts to this file, for a spreadsheet
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    confinement: Confinement,
}

/// A program's name and how it did.
type Marked = (String, Judgement);

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    Ok(super::or_wrong_call(judge(&args)))
}

fn judge(args: &Args) -> anyhow::Result<ExitCode> {
    let (judge, largest) = (args.problem, scenarios::largest(args.problem.kind));
    let up_to = args.up_to.unwrap_or(judge.limit);
    let fits = (1..=largest).contains(&up_to);
    ensure!(fits, "--up-to is at least 1, and at most {largest} for {}", judge.title);
    let programs = hand_ins::gather(&args.programs)?;
    let sheet = args.csv.as_deref().map(Sheet::reserve).transpose()?;
    let files = Vec::from_iter(programs.iter().map(|(_, hand_in)| hand_in.file.clone()));
    let call = format!("judge {}", judge.name);
    let sandbox = args.confinement.sandbox(&call, &args.programs, &files)?;
    let paper = Paper { judge, files: judge.files(up_to), limit: args.timeout, sandbox };

    let marks = super::runtime::on_one_thread()?.block_on(async {
        let interruption = super::signal::interruption()?;
        tokio::select! {
            marks = judge_all(&paper, programs) => anyhow::Ok(Ok(marks)),
            status = interruption => Ok(Err(status)),
        }
    })?;
    let marks = match marks {
        Ok(marks) => marks,
        Err(interrupted) => return Ok(interrupted),
    };
    print(&if args.json { report::json(&marks) } else { report::text(&paper, up_to, &marks) })?;
    sheet.map(|sheet| sheet.write(report::rows(&marks))).transpose()?;
    let all_pass = marks.iter().all(|(_, judged)| judged.verdict == Verdict::Accepted);
    Ok(if all_pass { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// One program to a core, so that none loses time to another.
async fn judge_all(paper: &Paper, programs: Vec<(String, HandIn)>) -> Vec<Marked> {
    let bar = progress::bar("Judging {wide_bar} {pos} of {len} in {elapsed}");
    bar.set_length(programs.len() as u64);
    bar.enable_steady_tick(Duration::from_millis(250));
    let judging =
        stream::iter(programs.into_iter().enumerate()).map(async |(place, (name, hand_in))| {
            let judged = paper.judge(&hand_in).await;
            bar.inc(1);
            (place, (name, judged))
        });
    let mut marks: Vec<_> = judging.buffer_unordered(super::runtime::cores()).collect().await;
    marks.sort_by_key(|(place, _)| *place);
    marks.into_iter().map(|(_, marked)| marked).collect()
}
