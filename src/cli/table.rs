//! Building Grundy tables behind a progress bar.

use std::num::NonZeroUsize;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use crate::solver::paint_chain::Grundy;

/// Quicker work than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);

const ROWS_BETWEEN_UPDATES: usize = 2_000;

/// Builds tables, and shows on a terminal how far it is. The bar goes when this is dropped.
pub(super) struct TableBuilder {
    bar: ProgressBar,
    revealed: bool,
}

impl TableBuilder {
    /// For the tables with these paints and longest rows.
    pub fn new(tables: impl IntoIterator<Item = (NonZeroUsize, usize)>) -> TableBuilder {
        let total = tables.into_iter().map(|(paint, longest)| effort(paint, longest)).sum();
        let style = ProgressStyle::with_template("Solving {wide_bar} {percent}% in {elapsed}");
        let bar = ProgressBar::with_draw_target(Some(total), ProgressDrawTarget::hidden())
            .with_style(style.expect("the template is valid"))
            .with_finish(ProgressFinish::AndClear);
        TableBuilder { bar, revealed: false }
    }

    /// The table of rows up to `longest`.
    pub fn build(&mut self, paint: NonZeroUsize, longest: usize) -> Grundy {
        let TableBuilder { bar, revealed } = self;
        let (mut grundy, done) = (Grundy::new(paint), bar.position());
        for row in (0..longest).step_by(ROWS_BETWEEN_UPDATES).chain([longest]) {
            grundy.value(row);
            bar.set_position(done + effort(paint, row));
            if !*revealed && bar.elapsed() > PATIENCE {
                *revealed = true;
                bar.set_draw_target(ProgressDrawTarget::stderr());
            }
        }
        grundy
    }
}

/// Roughly in proportion to the time that a table takes: quadratic in its length, until a large
/// paint makes its values come in long runs.
fn effort(paint: NonZeroUsize, longest: usize) -> u64 {
    let (rows, moves) = (longest as u64, (longest / paint) as u64);
    let runs = rows.min(moves * moves / 50);
    rows + runs * runs
}
