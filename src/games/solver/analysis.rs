//! Why a position is won or lost, and what each move did to it.

use serde::Serialize;

use super::games::{Reasons, Strategy, Teacher};
use super::{Mistake, mistake, winner, winning_moves};
use crate::catalogue::{Sentence, english, say};
use crate::rules::{Game, Illegal, MAX_MOVES, Move, Position, Seat, on_board};

/// The verdict on a position, the reasons for it, and a review of the moves that led there.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
pub struct Analysis {
    /// The position after the moves.
    pub(crate) position: Position,
    /// The seat to move, or null once the game is over.
    pub(crate) turn: Option<Seat>,
    /// The seat that wins with perfect play, or that has won.
    pub(crate) winner: Seat,
    /// Every move that wins for the seat to move, in ascending order. All other moves lose.
    pub(crate) winning_moves: Vec<Move>,
    /// How many legal moves there are.
    pub(crate) choices: u64,
    /// The numbers behind the verdict.
    pub(crate) reasons: Reasons,
    /// The verdict and its reason in plain words, for any reader. It gives away a winning move.
    pub(crate) explanation: String,
    /// The explanation, for a page that has other languages.
    pub(crate) sentences: Vec<Sentence>,
    /// Help for the seat to move, or null once the game is over.
    pub(crate) hints: Option<Hints>,
    /// An entry for each move played, in order.
    pub(crate) review: Vec<ReviewedMove>,
    /// The index in `review` of the last move that gave the win away, or null if none did.
    pub(crate) last_giveaway: Option<usize>,
}

/// Three steps of help, each telling more, addressed to the player to move.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
pub(crate) struct Hints {
    /// Who wins; the idea, without the move; and the move.
    pub steps: [String; 3],
    /// The steps, for a page that has other languages.
    pub sentences: [Vec<Sentence>; 3],
    /// The move of the last step: the clearest win or, in a lost position, the hardest trap.
    #[serde(rename = "move")]
    pub play: Move,
}

/// What one move did.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
pub(crate) struct ReviewedMove {
    /// The seat that moved.
    pub seat: Seat,
    /// The move played.
    #[serde(rename = "move")]
    pub play: Move,
    /// The mark that the move earns.
    pub verdict: Verdict,
    /// How it gave the win away. Left out if it did not.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub mistake: Option<Mistake>,
    /// The seat that held the win before the move.
    pub winner_before: Seat,
    /// The seat that held the win after it.
    pub winner_after: Seat,
    /// A move that wins: the one played if it does, and null if none does.
    pub best: Option<Move>,
    /// Why, in plain words, for any reader.
    pub reason: String,
    /// The reason, for a page that has other languages.
    pub sentences: Vec<Sentence>,
}

/// The mark that a move earns. `forced` means that it was the only legal move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Verdict {
    Forced,
    KeptTheWin,
    GaveItAway,
    AlreadyLost,
}

/// The first move in a list that cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", english(&self.sentences()))]
pub struct IllegalAt {
    pub(crate) index: usize,
    pub(crate) cause: Illegal,
}

impl IllegalAt {
    /// The move's place in the list, counted from 0.
    pub fn index(&self) -> usize {
        self.index
    }

    pub(crate) fn sentences(&self) -> [Sentence; 2] {
        [say!("illegal.at_index", index = self.index), self.cause.sentence()]
    }
}

/// What a teacher says of a move that was played.
pub(super) struct Comment {
    /// A move that wins: the one played, if it does.
    pub best: Option<Move>,
    pub sentences: Vec<Sentence>,
}

/// What a teacher says to the player to move.
pub(super) struct Advice {
    pub idea: Vec<Sentence>,
    pub action: Vec<Sentence>,
    pub play: Move,
}

/// Analyses the position that `moves` reach, and reviews each of them. The result serialises as
/// the body of the server's `POST /api/analyse`.
///
/// ```
/// use lastmove::rules::{Game, Move};
///
/// let analysis = lastmove::solver::analyse(Game::euclid([25, 7])?, &[Move::Take { multiple: 3 }])?;
/// let json = serde_json::to_value(analysis)?;
/// assert_eq!(json["review"][0]["verdict"], "gave_it_away");
/// assert_eq!(json["review"][0]["best"]["multiple"], 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// At the first move that is illegal, or that is past a match's limit of 2,000.
pub fn analyse(game: Game, moves: &[Move]) -> Result<Analysis, IllegalAt> {
    on_board!(game.start().board(), board => teach(board.teacher(), game.start(), moves))
}

fn teach(
    mut teacher: impl Teacher,
    mut position: Position,
    moves: &[Move],
) -> Result<Analysis, IllegalAt> {
    let mut review = Vec::with_capacity(moves.len().min(MAX_MOVES));
    for (index, &play) in moves.iter().enumerate() {
        let legal = if index < MAX_MOVES { position.check(play) } else { Err(Illegal::TOO_LONG) };
        legal.map_err(|cause| IllegalAt { index, cause })?;
        review.push(review_move(&mut teacher, &position, play));
        position.play(play).expect("it was checked");
    }
    let (turn, winner) = (position.turn(), winner(&position));
    let sentences = teacher.explain();
    Ok(Analysis {
        turn,
        winner,
        winning_moves: winning_moves(&position),
        choices: teacher.choices(),
        reasons: teacher.reasons(position.mover()),
        explanation: english(&sentences),
        sentences,
        hints: teacher.advise().map(|advice| hints(advice, turn == Some(winner))),
        last_giveaway: review.iter().rposition(|entry| entry.verdict == Verdict::GaveItAway),
        review,
        position,
    })
}

fn review_move(teacher: &mut impl Teacher, before: &Position, play: Move) -> ReviewedMove {
    let (seat, forced) = (before.mover(), teacher.choices() == 1);
    let Comment { best, sentences } = teacher.follow(play);
    let verdict = match best {
        _ if forced => Verdict::Forced,
        Some(best) if best == play => Verdict::KeptTheWin,
        Some(_) => Verdict::GaveItAway,
        None => Verdict::AlreadyLost,
    };
    let holder = |mover_holds: bool| if mover_holds { seat } else { seat.other() };
    let (winner_before, winner_after) = (holder(best.is_some()), holder(best == Some(play)));
    let reason = english(&sentences);
    let mistake = (verdict == Verdict::GaveItAway).then(|| mistake(before, play)).flatten();
    ReviewedMove {
        seat,
        play,
        verdict,
        mistake,
        winner_before,
        winner_after,
        best,
        reason,
        sentences,
    }
}

fn hints(Advice { idea, action, play }: Advice, mover_wins: bool) -> Hints {
    let who = if mover_wins { say!("hint.you_can_win") } else { say!("hint.opponent_can_win") };
    let sentences = [vec![who], idea, action];
    Hints { steps: sentences.each_ref().map(|step| english(step)), sentences, play }
}
