//! Glicko-2 ratings, updated after each rated match.

use skillratings::Outcomes;
use skillratings::glicko2::{Glicko2Config, Glicko2Rating, decay_deviation, glicko2};

use crate::rules::Seat;
use crate::server::time::Millis;

/// A rating grows less certain for each of these that passes without a match.
const IDLE_PERIOD: Millis = 7 * 24 * 3_600_000;
/// More than enough for any deviation to return to a newcomer's.
const MAX_IDLE_PERIODS: Millis = 2_000;
const PROVISIONAL_ABOVE: f64 = 110.0;

/// One player's strength at one game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    pub value: f64,
    pub deviation: f64,
    pub volatility: f64,
    pub matches: u32,
    /// When the last rated match ended.
    pub played_at: Millis,
}

impl Default for Rating {
    fn default() -> Self {
        Self::from_glicko(Glicko2Rating::new(), 0, 0)
    }
}

impl Rating {
    pub fn is_provisional(&self) -> bool {
        self.deviation > PROVISIONAL_ABOVE
    }

    pub fn rounded(&self) -> i32 {
        self.value.round() as i32
    }

    fn from_glicko(glicko: Glicko2Rating, matches: u32, played_at: Millis) -> Self {
        let Glicko2Rating { rating: value, deviation, volatility } = glicko;
        Self { value, deviation, volatility, matches, played_at }
    }

    fn as_of(&self, now: Millis) -> Glicko2Rating {
        let Self { value: rating, deviation, volatility, .. } = *self;
        let idle = ((now - self.played_at) / IDLE_PERIOD).min(MAX_IDLE_PERIODS);
        let stored = Glicko2Rating { rating, deviation, volatility };
        (0..idle).fold(stored, |rating, _| decay_deviation(&rating))
    }
}

/// Both seats' ratings after a match that ended at `now`.
pub fn rate([first, second]: [Rating; 2], winner: Seat, now: Millis) -> [Rating; 2] {
    let outcome = if winner == Seat::First { Outcomes::WIN } else { Outcomes::LOSS };
    let after = glicko2(&first.as_of(now), &second.as_of(now), &outcome, &Glicko2Config::new());
    [
        Rating::from_glicko(after.0, first.matches + 1, now),
        Rating::from_glicko(after.1, second.matches + 1, now),
    ]
}
