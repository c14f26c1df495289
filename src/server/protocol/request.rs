//! What clients send over the socket.

use serde::Deserialize;

use super::*;
use crate::rules::{GameRequest, Move, Seat, Size};
use crate::solver::Level;

/// A request. Each may also carry a `ref`, a string or an integer, which its reply repeats.
// Serde reads this enum externally tagged, the only form whose errors name the field at fault.
// There is no `Debug`, so that a token or a password cannot reach a log.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema), ts(tag = "type"), schemars(tag = "type"))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Request {
    /// Says who this socket is. Reply: `welcome`.
    Hello(Hello),
    /// Makes a match and follows it. Reply: `match`.
    Create(Create),
    /// Makes a match whose free seat only one player may take, and follows it. Reply: `match`.
    Challenge(Challenge),
    /// Turns a challenge down. Reply: `state`.
    Decline(About),
    /// Withdraws a waiting match, and leaves alone one that has begun. Reply: `state`.
    Cancel(About),
    /// Takes the free seat, or returns to one's own, and follows the match. Reply: `match`.
    Join(About),
    /// Follows a match without taking a seat. Reply: `match`.
    Watch(About),
    /// Stops following a match. Reply: `unwatched`.
    Unwatch(About),
    /// Makes a move. Reply: `state`.
    Move(Play),
    /// Gives up, or cancels a waiting match. Reply: `state`.
    Resign(About),
    /// Resigns, and in a leg gives up the whole duel. Reply: `state`.
    Forfeit(About),
    /// Resigns only if that would abort the match. Reply: `state`.
    Abort(About),
    /// Offers or accepts a rematch. Reply: `rematch`.
    Rematch(About),
    /// Declines the opponent's offer or withdraws one's own. Reply: `rematch`.
    DeclineRematch(About),
    /// Says something in a followed match. Reply: `chat`.
    Chat(Say),
    /// Asks for the recent chat that one may read in a followed match. Reply: `chat_history`.
    ChatHistory(About),
    /// Starts a match between two bots and follows it. Reply: `match`.
    Exhibit(Exhibit),
    /// Asks for an opponent. Reply: `seeking`; later `paired` or `seek_ended`.
    Seek(Seek),
    /// Stops asking for an opponent. Reply: `seek_ended`.
    Unseek(Empty),
    /// Lists this engine in the lobby as taking challenges, until the socket closes.
    /// Reply: `residing`.
    Reside(Reside),
    /// Follows the lobby; needs no `hello`. Reply: `lobby`, and news whenever it changes.
    Lobby(super::FollowLobby),
    /// Stops following the lobby. Reply: `lobby_left`.
    LeaveLobby(Empty),
    /// Lists one's own matches, private ones too, newest first. Reply: `matches`.
    MyMatches(MyMatches),
    /// Follows where one is wanted. Reply: `inbox`, and its first page again whenever that changes.
    Inbox(InboxQuery),
    /// Takes an item out of the inbox. Reply: `inbox`.
    Dismiss(Dismiss),
    /// Makes a tournament and follows it. Reply: `tournament`.
    Host(Host),
    /// Follows a tournament; needs no `hello`. Reply: `tournament`, and more as it changes.
    Follow(Follow),
    /// Stops following a tournament. Reply: `unfollowed`.
    Unfollow(AboutTournament),
    /// Enters a tournament, or comes back to it, and follows it. Reply: `tournament`.
    Enter(Enter),
    /// Pauses in an arena that is playing, and otherwise leaves. Reply: `tournament`.
    Withdraw(AboutTournament),
    /// The host starts a tournament. Reply: `tournament`.
    Begin(Begin),
    /// The host ends a tournament early. Duels under way still count. Reply: `tournament`.
    End(AboutTournament),
    /// The host ends a tournament without a result. Reply: `tournament`.
    CallOff(AboutTournament),
    /// The host takes an entrant out for good. Reply: `tournament`.
    Remove(Remove),
    /// Lists those that one hosts or has entered, private ones too. Reply: `tournaments`.
    MyTournaments(MyTournaments),
    /// Makes a class, whose teacher is the caller. Reply: `class`.
    OpenClass(OpenClass),
    /// Reads a class. Reply: `class`.
    Class(ReadClass),
    /// Lists the classes that one teaches or is in. Reply: `classes`.
    MyClasses(Empty),
    /// Stops following a class and its marks. Reply: `class_unfollowed`.
    UnfollowClass(Empty),
    /// The teacher changes a class. Reply: `class`.
    ChangeClass(ChangeClass),
    /// The teacher erases a class, with its names and marks. Reply: `classes`.
    DeleteClass(AboutClass),
    /// The teacher lists pupils, all or none. Reply: `class`.
    AddPupils(AddPupils),
    /// The teacher renames a pupil, or gives them a new code. Reply: `class`.
    ChangePupil(ChangePupil),
    /// The teacher erases a pupil's name and marks. Reply: `class`.
    RemovePupil(AboutPupil),
    /// Joins a class under a name. Reply: `enrolled`.
    Enrol(Enrol),
    /// Acts as the pupil who has this personal code. Reply: `enrolled`.
    ComeBack(ComeBack),
    /// Asks which of the pupils that a device remembers still have those codes. Reply: `classes`,
    /// with one for each, who is its `you`.
    Recognise(Recognise),
    /// The teacher sets tasks. Reply: `assignment`.
    Assign(Assign),
    /// Reads an assignment, with one's own marks. Reply: `assignment`.
    Assignment(AboutAssignment),
    /// The teacher changes an assignment. Reply: `assignment`.
    ChangeAssignment(ChangeAssignment),
    /// The teacher erases an assignment and its marks. Reply: `class`.
    DeleteAssignment(AboutAssignment),
    /// A pupil begins a try at a task, or returns to one, and follows it. Reply: `match`.
    Attempt(Attempt),
    /// The teacher reads the marks. Reply: `marks`.
    Marks(ReadMarks),
    /// The teacher asks for the marks as CSV. Reply: `spreadsheet`.
    ExportMarks(ExportMarks),
    /// Reads one's own tries at a task or, for the teacher, any pupil's. Reply: `tries`.
    Tries(ReadTries),
    /// The teacher asks where pupils first slipped. Reply: `mistakes`.
    Mistakes(AboutAssignment),
    /// The teacher asks how much each pupil has solved of each assignment. Reply: `gradebook`.
    Gradebook(AboutClass),
    /// The teacher asks for all of one pupil's marks. Reply: `pupil_work`.
    PupilWork(AboutPupil),
    /// The teacher asks for the gradebook and the marks as one workbook. Reply: `workbook`.
    ExportGradebook(ExportGradebook),
    /// The teacher puts a position to the class, in place of any other. Reply: `question`.
    Ask(AskClass),
    /// A pupil answers, in place of any earlier answer. Reply: `question`.
    Answer(AnswerQuestion),
    /// The teacher ends the voting, and gets the votes. Reply: `question`.
    CountVotes(AboutQuestion),
    /// The teacher shows everyone the votes, and which moves win. Reply: `question`.
    Reveal(AboutQuestion),
    /// The teacher takes the class's question away. Reply: `no_question`.
    EndQuestion(AboutClass),
    /// Reads one's own progress. Reply: `progress`.
    Progress(Empty),
    /// Makes a match on a rung of the ladder, and follows it. Reply: `match`.
    Climb(Climb),
    /// Says that one is taking a hint in a match, which may be refused. Reply: `hinted`.
    Hint(About),
    /// Hands in a go at a puzzle or a lesson's step. Reply: `checked`.
    Solve(Solve),
    /// Hands in the answers of a rush. Reply: `rush`.
    Rush(RushAnswers),
    /// Adds the progress that a browser kept, unchecked. Reply: `progress`.
    CarryOver(CarryOver),
    /// Changes one's name. Reply: `welcome`.
    Rename(Rename),
    /// Turns this guest into an account, keeping the history. Reply: `welcome`.
    Register(Credentials),
    /// Gets an account's token, for the `hello` of a new socket; needs no `hello` itself.
    /// Reply: `signed_in`.
    SignIn(Credentials),
    /// Gives an account this guest's tournaments, and the classes that they teach.
    /// Reply: `handed_over`.
    HandOver(HandOver),
    /// Changes the password and ends every other token. Reply: `welcome`.
    ChangePassword(ChangePassword),
    /// Ends this token, or all of them. Reply: `signed_out`; then the socket closes.
    SignOut(SignOut),
    /// Erases the account's name, password and ratings. Reply: `signed_out`; then the socket
    /// closes.
    DeleteAccount(DeleteAccount),
    /// Tells the moderators of a name or a line of chat. Reply: `reported`.
    Report(MakeReport),
    /// Ends a player's chat, challenges and pairings with one, outside tournaments. Reply: `blocks`.
    Block(AboutPlayer),
    /// Reply: `blocks`.
    Unblock(AboutPlayer),
    /// Lists those whom one has blocked. Reply: `blocks`.
    Blocks(Empty),
    /// Follows what moderators change of what others see. Reply: `redactions`, and more as they do.
    Redactions(FollowRedactions),
    /// A moderator lists or searches players. Reply: `players`.
    Players(FindPlayers),
    /// A moderator acts. Reply: `players`, with that one alone.
    Moderate(Moderate),
    /// A moderator reads the record of who did what. Reply: `actions`.
    Actions(ReadActions),
    /// A moderator reads how the site is doing. Reply: `site_status`.
    SiteStatus(Empty),
    /// Checks the link. Reply: `pong`.
    Ping(Empty),
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema), ts(type = "object"), schemars(inline))]
#[serde(deny_unknown_fields)]
pub struct Empty {}

/// What a list of matches is ordered by, latest first. `ended` lists only finished matches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Order {
    #[default]
    Created,
    Ended,
}

fields! {
    pub struct Hello {
        /// A name for a new guest.
        pub name: Option<String>,
        /// The token of an earlier `welcome`, to return as that player.
        pub token: Option<String>,
        /// Whether a program chooses this socket's moves. Its seats are labelled so.
        pub engine: Option<bool>,
    }

    pub struct Create {
        pub game: GameRequest,
        /// From 1 to 5, for a dealt start, which may then come with opening `moves`.
        pub difficulty: Option<Size>,
        pub seat: Option<Seat>,
        /// The opponent. Without it the match waits for a second player.
        pub bot: Option<Level>,
        pub clock: Option<ClockRequest>,
        /// Keeps the match out of every list.
        pub private: Option<bool>,
        /// Makes the request safe to repeat: a player's `key` always gives the same match.
        pub key: Option<String>,
        /// Needs an account and a dealt start. Seats are drawn when the opponent sits down.
        pub rated: Option<bool>,
        /// Opening moves, already made when the match begins.
        pub moves: Option<Vec<Move>>,
        /// Makes it the first leg of a duel. Needs a dealt start and a `clock`, and no `seat`.
        pub duel: Option<bool>,
    }

    /// The terms are those of `create`.
    pub struct Challenge {
        /// An id.
        pub player: String,
        pub game: GameRequest,
        pub difficulty: Option<Size>,
        pub seat: Option<Seat>,
        pub clock: Option<ClockRequest>,
        pub private: Option<bool>,
        pub key: Option<String>,
        pub rated: Option<bool>,
        pub moves: Option<Vec<Move>>,
        pub duel: Option<bool>,
    }

    #[derive(Clone, Copy)]
    pub struct ClockRequest {
        /// From 5,000 to 10,800,000.
        pub initial_ms: Size,
        /// Up to 600,000; 0 if left out.
        pub increment_ms: Option<Size>,
    }

    pub struct About {
        #[serde(rename = "match")]
        pub id: String,
    }

    pub struct Play {
        #[serde(rename = "match")]
        pub id: String,
        /// The number of moves made so far.
        pub ply: u64,
        #[serde(rename = "move")]
        pub made: Move,
    }

    pub struct Say {
        #[serde(rename = "match")]
        pub id: String,
        /// Up to 200 characters.
        pub text: String,
        /// Makes the request safe to repeat: a `key` always gives the same `line`.
        pub key: Option<String>,
    }

    pub struct Exhibit {
        /// Only its `kind`.
        pub game: GameRequest,
        /// As in `create`.
        pub difficulty: Option<Size>,
        /// The bots, by seat.
        pub bots: [Level; 2],
    }

    pub struct Seek {
        /// Only its `kind`.
        pub game: GameRequest,
        /// As in `create`.
        pub difficulty: Option<Size>,
        pub clock: Option<ClockRequest>,
        pub rated: Option<bool>,
        /// As in `create`.
        pub duel: Option<bool>,
    }

    pub struct Reside {
        /// Only its `kind`.
        pub game: GameRequest,
    }

    pub struct MyMatches {
        /// Lists finished matches, in place of the waiting and playing ones.
        pub finished: Option<bool>,
        /// Only those whose seats were both filled, or only the others.
        pub started: Option<bool>,
        pub order: Option<Order>,
        /// The `next` of the page before.
        pub cursor: Option<String>,
    }

    pub struct InboxQuery {
        /// Asks for `changes` in place of each later `inbox`. They leave out turns in the matches
        /// that this socket follows.
        pub changes: Option<bool>,
        /// The `next` of the page before.
        pub cursor: Option<String>,
    }

    pub struct Dismiss {
        /// An item's `id`.
        pub id: String,
    }

    pub struct Rename {
        /// Up to 24 characters.
        pub name: String,
    }

    pub struct Credentials {
        pub name: String,
        /// From 8 to 128 characters.
        pub password: String,
    }

    pub struct HandOver {
        /// The account's, from `signed_in`.
        pub token: String,
    }

    pub struct ChangePassword {
        pub password: String,
        pub new_password: String,
    }

    pub struct SignOut {
        pub everywhere: Option<bool>,
    }

    pub struct DeleteAccount {
        pub password: String,
    }
}
