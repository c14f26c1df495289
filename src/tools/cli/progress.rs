//! Progress bars, which show only on a terminal and go when they are dropped.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

/// Quicker solving than this shows no bar.
const TIMEOUT: Duration = Duration::from_millis(300);

pub(super) fn bar(template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear)
}

/// To be told how much of the solver's work is done, and of what total.
pub(super) fn solving() -> impl FnMut(u64, u64) {
    let bar = bar("Solving {wide_bar} {percent}% in {elapsed}");
    bar.set_draw_target(ProgressDrawTarget::hidden());
    let mut revealed = false;
    move |done, total| {
        if bar.length().is_none() {
            bar.set_length(total);
        }
        bar.set_position(done);
        if !revealed && bar.elapsed() > TIMEOUT {
            revealed = true;
            bar.set_draw_target(ProgressDrawTarget::stderr());
        }
    }
}
