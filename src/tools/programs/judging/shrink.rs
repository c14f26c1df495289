//! Making a failing input smaller for as long as it fails in the same way.

use std::time::{Duration, Instant};

use super::{Failure, FailureKind, Sitting};
use crate::solver::cases::Case;
use crate::tools::programs::start::SpawnError;

const MOST_RUNS: u32 = 150;
/// The search also ends after this many time limits.
const MOST_LIMITS: u32 = 3;

struct Search<'a> {
    sitting: &'a Sitting<'a>,
    /// The smallest so far.
    failure: Failure,
    /// For one run.
    limit: Duration,
    runs_left: u32,
    deadline: Instant,
}

impl Sitting<'_> {
    /// `quickest` is the shortest time in which the program has got through a file.
    pub(super) async fn shrink(
        &self,
        failure: Failure,
        quickest: Option<Duration>,
    ) -> Result<Failure, SpawnError> {
        let limit = self.paper.limit;
        if failure.kind() == FailureKind::Stopped {
            // Each further run would take as much from the machine again.
            return Ok(failure);
        }
        if failure.kind() == FailureKind::Late {
            // Waiting out the whole limit at each step would take minutes, so a fraction stands in.
            let brief = quickest.map_or(limit / 4, |quickest| 2 * quickest + limit / 20);
            return self.shrink_slow(failure, brief.min(limit)).await;
        }
        let mut search = Search::new(self, failure, limit);
        if let Some(at) = search.failure.flaw.as_ref().and_then(|flaw| flaw.case) {
            let cases = search.failure.cases.clone();
            let _ = search.try_out(&cases[at..=at]).await? || search.try_out(&cases[..=at]).await?;
        }
        search.drop_cases().await?;
        search.lower_numbers().await?;
        Ok(search.failure)
    }

    /// Finds cases that take longer than `brief`, and repeats them until they pass the real limit.
    async fn shrink_slow(&self, failure: Failure, brief: Duration) -> Result<Failure, SpawnError> {
        let (limit, whole) = (self.paper.limit, failure.cases.len());
        let mut search = Search::new(self, failure.clone(), brief);
        search.drop_cases().await?;
        let mut cases = search.failure.cases;
        for _ in 0..2 {
            if cases.len() >= whole {
                break;
            }
            match self.attempt(&cases, limit).await? {
                (_, Some(smaller)) if smaller.kind() == FailureKind::Late => return Ok(smaller),
                (took, _) => {
                    let times = (2 * limit).div_duration_f64(took).ceil() as usize;
                    cases = cases.repeat(times.min(whole));
                }
            }
        }
        Ok(failure)
    }
}

impl<'a> Search<'a> {
    fn new(sitting: &'a Sitting, failure: Failure, limit: Duration) -> Search<'a> {
        let deadline = Instant::now() + MOST_LIMITS * sitting.paper.limit;
        Search { sitting, failure, limit, runs_left: MOST_RUNS, deadline }
    }

    /// Keeps these cases if they fail alike. Once the search has run out, nothing does.
    async fn try_out(&mut self, cases: &[Case]) -> Result<bool, SpawnError> {
        let is_spent = self.runs_left == 0 || Instant::now() > self.deadline;
        if is_spent || cases.is_empty() || cases == self.failure.cases {
            return Ok(false);
        }
        self.runs_left -= 1;
        let (_, failure) = self.sitting.attempt(cases, self.limit).await?;
        let alike = failure.filter(|failure| failure.kind() == self.failure.kind());
        Ok(alike.map(|failure| self.failure = failure).is_some())
    }

    /// Drops ever shorter stretches, the last first, since the earlier cases are the smaller.
    async fn drop_cases(&mut self) -> Result<(), SpawnError> {
        let mut stretch = usize::MAX;
        while stretch > 1 {
            stretch = stretch.min(self.failure.cases.len()).div_ceil(2);
            let mut end = self.failure.cases.len();
            while end > 0 {
                let (start, cases) = (end.saturating_sub(stretch), &self.failure.cases);
                self.try_out(&[&cases[..start], &cases[end..]].concat()).await?;
                end = start;
            }
        }
        Ok(())
    }

    /// Takes ever smaller steps down: from both numbers of a case, which keeps them equal or close,
    /// and then from each.
    async fn lower_numbers(&mut self) -> Result<(), SpawnError> {
        for at in 0..self.failure.cases.len() {
            for lowered in [0..2, 0..1, 1..2] {
                let room = |search: &Self| {
                    search.failure.cases[at][lowered.clone()].iter().min().map_or(0, |n| n - 1)
                };
                let mut step = room(self);
                while step > 0 {
                    let mut cases = self.failure.cases.clone();
                    cases[at][lowered.clone()].iter_mut().for_each(|number| *number -= step);
                    step =
                        if self.try_out(&cases).await? { step.min(room(self)) } else { step / 2 };
                }
            }
        }
        Ok(())
    }
}
