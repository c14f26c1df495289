// Generated from src/server/protocol. Do not edit.

export type About = { match: string, };

export type AboutAssignment = { assignment: string, };

export type AboutClass = {
/**
 * An id or a code.
 */
class: string, };

export type AboutPlayer = { player: string, };

export type AboutPupil = { class: string, pupil: string, };

export type AboutQuestion = { question: string, };

export type AboutTournament = {
/**
 * An id or a code.
 */
tournament: string, };

/**
 * The last three are the operator's alone. Later versions may add others.
 */
export type Action = "ban" | "unban" | "mute" | "unmute" | "remove_name" | "allow_name" | "dismiss" | "promote" | "demote" | "reset_password";

/**
 * One entry in the record of moderation.
 */
export type ActionTaken = { id: string, at: number,
/**
 * Null for a command of the operator's.
 */
moderator: Player | null, player: Player, action: Action,
/**
 * The name that was removed or allowed.
 */
name: string | null, reason: string | null, };

export type AddPupils = { class: string,
/**
 * Each up to 48 characters. No two pupils' may differ only in case.
 */
names: Array<string>,
/**
 * As in `create`.
 */
key?: string | null, };

export type AnalyseRequest = { game: GameRequest, moves?: Array<Move>, };

/**
 * The verdict on a position, the reasons for it, and a review of the moves that led there.
 */
export type Analysis = {
/**
 * The position after the moves.
 */
position: Position,
/**
 * The seat to move, or null once the game is over.
 */
turn: Seat | null,
/**
 * The seat that wins with perfect play, or that has won.
 */
winner: Seat,
/**
 * Every move that wins for the seat to move, in ascending order. All other moves lose.
 */
winning_moves: Array<Move>,
/**
 * How many legal moves there are.
 */
choices: number,
/**
 * The numbers behind the verdict.
 */
reasons: Reasons,
/**
 * The verdict and its reason in plain words, for any reader. It gives away a winning move.
 */
explanation: string,
/**
 * The explanation, for a page that has other languages.
 */
sentences: Array<Sentence>,
/**
 * Help for the seat to move, or null once the game is over.
 */
hints: Hints | null,
/**
 * An entry for each move played, in order.
 */
review: Array<ReviewedMove>,
/**
 * The index in `review` of the last move that gave the win away, or null if none did.
 */
last_giveaway: number | null, };

export type AnswerQuestion = { question: string, move: Move, };

/**
 * A number, a list of numbers, or text that is shown as it is.
 */
export type Argument = number | Array<number> | string;

export type AskClass = { class: string,
/**
 * A complete one.
 */
game: GameRequest, moves?: Array<Move> | null,
/**
 * As in `create`.
 */
key?: string | null, };

export type Assign = { class: string,
/**
 * Up to 60 characters.
 */
title: string,
/**
 * Up to 2,000 characters, on any number of lines.
 */
instructions?: string | null,
/**
 * From 1 to 30.
 */
tasks: Array<TaskRequest>,
/**
 * Milliseconds since 1970. Work after it counts, and is marked late.
 */
due_at?: Size | null,
/**
 * Whether pupils may take hints; true if left out.
 */
hints?: boolean | null,
/**
 * As in `create`.
 */
key?: string | null, };

export type AssignmentSummary = { assignment: string, title: string,
/**
 * Milliseconds since 1970.
 */
due_at: number | null, hints: boolean, task_count: number,
/**
 * How many of them the reader had solved, when the class was last asked for.
 */
solved: number, };

export type AssignmentView = { assignment: string, class: ClassSummary, title: string, instructions: string | null,
/**
 * Milliseconds since 1970.
 */
due_at: number | null, hints: boolean, tasks: Array<Task>,
/**
 * A pupil's own, by task. Empty for anyone else.
 */
marks: Array<Mark>, };

/**
 * What anyone may see of a player's progress.
 */
export type Attainment = {
/**
 * One for each game.
 */
games: Array<GameProgress>,
/**
 * The rungs, the lowest first. They are the same in each game.
 */
ladder: Array<Rung>,
/**
 * Puzzles in a row that were solved at once, without a hint.
 */
streak: Streak,
/**
 * Days in a row, by UTC, on which a daily puzzle was solved.
 */
days: Streak, };

export type Attempt = { assignment: string,
/**
 * An index into its `tasks`.
 */
task: Size,
/**
 * As in `create`.
 */
key?: string | null, };

export type Begin = {
/**
 * An id or a code.
 */
tournament: string,
/**
 * In a league: each entrant's score, from 0 to 100, by their id. It ranks before points.
 */
exams?: { [key in string]: number } | null, };

export type BestRush = { kind: Kind, best: number, };

export type CarryOver = { streak?: Streak | null,
/**
 * Puzzles that have counted for the streak or against it, and those that were solved.
 */
scored?: Array<PuzzleRequest> | null, solved?: Array<PuzzleRequest> | null, lessons?: Array<LessonSteps> | null, };

/**
 * Who brought about an ending that its `reason` does not explain. Later versions may add causes.
 */
export type Cause = "cancelled" | "declined" | "player_gone";

/**
 * The terms are those of `create`.
 */
export type Challenge = {
/**
 * An id.
 */
player: string, game: GameRequest, difficulty?: Size | null, seat?: Seat | null, clock?: ClockRequest | null, private?: boolean | null, key?: string | null, rated?: boolean | null, moves?: Array<Move> | null, duel?: boolean | null, };

export type ChangeAssignment = { assignment: string, title?: string | null,
/**
 * Blank takes them away.
 */
instructions?: string | null,
/**
 * All of them. One that is as it was keeps its marks, wherever it now stands.
 */
tasks?: Array<TaskRequest> | null,
/**
 * 0 takes the due date away.
 */
due_at?: Size | null, hints?: boolean | null, };

export type ChangeClass = { class: string, title?: string | null,
/**
 * Whether new pupils may enrol.
 */
open?: boolean | null,
/**
 * An archived class takes no pupils and no tries.
 */
archived?: boolean | null, };

export type ChangePassword = { password: string, new_password: string, };

export type ChangePupil = { class: string, pupil: string, name?: string | null,
/**
 * Whoever acts as the pupil must then come back by the new code.
 */
new_code?: boolean | null, };

/**
 * What turns this socket's last message about something into the next.
 */
export type Changes = {
/**
 * The type of that message: `inbox`, `class`, `marks` or `tournament`.
 */
of: string,
/**
 * The id of its player, class, assignment or tournament.
 */
id: string,
/**
 * Each replaces the field of its name.
 */
fields: { [key in string]: RawJson },
/**
 * Each replaces the list of its name, and may take parts of it.
 */
lists: { [key in string]: Array<ListPart> },
/**
 * A tournament's `you`, if that has changed. It is null if there is none any more.
 */
you?: Standing | null, };

/**
 * A grid of starts and the seat that wins each.
 */
export type Chart = {
/**
 * The game charted.
 */
kind: Kind,
/**
 * Equally long rows. In Paint Chain, `winners[y][x]` is for `x + 1` beads and paint `y + 1`,
 * and null where the paint exceeds the beads. In Euclid it is for the piles `[x + 1, y + 1]`.
 */
winners: Array<Array<Seat | null>>, };

export type ChatLine = {
/**
 * Tells one line from another.
 */
line: string, room: ChatRoom, from: Player,
/**
 * The speaker's seat, if any.
 */
seat: Seat | null, text: string, };

/**
 * Only the players read `players`. Spectators read `spectators`, as do the players once the
 * match is over.
 */
export type ChatRoom = "players" | "spectators";

export type CheckRequest = {
/**
 * What a program printed for the problem's input.
 */
output: string, };

export type CheckedOutput = {
/**
 * Null if every line is right.
 */
mistake: OutputMistake | null, };

export type ClassSummary = { class: string, title: string,
/**
 * Six letters and digits to enrol by. Null for an outsider who did not ask by it.
 */
code: string | null, open: boolean, archived: boolean,
/**
 * Whether the reader is its teacher.
 */
teaching: boolean,
/**
 * The pupil that the reader acts as.
 */
you: Pupil | null, };

export type ClassView = {
/**
 * For the teacher, in order of enrolment. Empty for anyone else.
 */
pupils: Array<Pupil>,
/**
 * For the teacher and the pupils, the newest first.
 */
assignments: Array<AssignmentSummary>,
/**
 * For the teacher and the pupils: the class's latest tournament, which may be over.
 */
tournament: string | null,
/**
 * For the teacher and the pupils: the one that is being asked.
 */
question: string | null, class: string, title: string,
/**
 * Six letters and digits to enrol by. Null for an outsider who did not ask by it.
 */
code: string | null, open: boolean, archived: boolean,
/**
 * Whether the reader is its teacher.
 */
teaching: boolean,
/**
 * The pupil that the reader acts as.
 */
you: Pupil | null, };

export type Climb = {
/**
 * Only its `kind`.
 */
game: GameRequest,
/**
 * The next if left out. Any below that may be played again.
 */
rung?: Size | null,
/**
 * As in `create`.
 */
private?: boolean | null, key?: string | null, };

export type ClockRequest = {
/**
 * From 5,000 to 10,800,000.
 */
initial_ms: Size,
/**
 * Up to 600,000; 0 if left out.
 */
increment_ms?: Size | null, };

/**
 * The clocks as of sending.
 */
export type ClockView = { remaining_ms: [number, number],
/**
 * Null after the end, during an outage or a wait, and, outside a duel, before both seats
 * have moved.
 */
running: Seat | null,
/**
 * How much longer the match waits for the seat on turn to come. Left out if it does not.
 */
waiting_ms?: number, };

/**
 * Why a request was refused. Later versions may add codes.
 */
export type Code = "bad_message" | "hello_required" | "bad_token" | "bad_name" | "bad_game" | "bad_clock" | "no_such_match" | "match_full" | "rate_limited" | "unavailable" | "not_seated" | "not_started" | "match_over" | "stale_ply" | "not_your_turn" | "illegal_move" | "match_not_over" | "no_rematch" | "cannot_be_rated" | "account_required" | "bad_chat" | "chat_off" | "not_following" | "name_taken" | "bad_password" | "wrong_password" | "already_registered" | "banned" | "no_such_player" | "not_found" | "method_not_allowed" | "too_large" | "too_slow" | "damaged_match" | "not_allowed" | "already_started" | "no_such_duel" | "no_such_tournament" | "tournament_full" | "tournament_over" | "too_few_entrants" | "no_such_class" | "no_such_assignment" | "no_such_pupil" | "no_such_question" | "class_closed" | "class_full" | "muted" | "blocked";

export type ComeBack = {
/**
 * The pupil's.
 */
code: string, };

export type CommonSlip = { game: Game,
/**
 * The line that led to it, from the start.
 */
moves: Array<Move>, move: Move,
/**
 * How many first slipped there.
 */
pupils: number, mistake: Mistake,
/**
 * How many first slipped in that way, anywhere in the task or in the lesson's step.
 */
alike: number,
/**
 * A move that wins.
 */
best: Move,
/**
 * In a lesson.
 */
step: number | null, };

/**
 * How a timed or rated match will end, short of the clock, if the seat on turn does nothing.
 */
export type Countdown = {
/**
 * `aborted` for an opening move, `abandoned` for an absence.
 */
reason: Reason, seat: Seat,
/**
 * As of sending.
 */
in_ms: number, };

export type CountedDuel = { duel: string, players: [Player, Player],
/**
 * Empty for a duel that was forfeited before it began.
 */
legs: Array<string>, result: DuelResult,
/**
 * What each of `players` got for it.
 */
points: [number, number], };

export type Create = { game: GameRequest,
/**
 * From 1 to 5, for a dealt start, which may then come with opening `moves`.
 */
difficulty?: Size | null, seat?: Seat | null,
/**
 * The opponent. Without it the match waits for a second player.
 */
bot?: Level | null, clock?: ClockRequest | null,
/**
 * Keeps the match out of every list.
 */
private?: boolean | null,
/**
 * Makes the request safe to repeat: a player's `key` always gives the same match.
 */
key?: string | null,
/**
 * Needs an account and a dealt start. Seats are drawn when the opponent sits down.
 */
rated?: boolean | null,
/**
 * Opening moves, already made when the match begins.
 */
moves?: Array<Move> | null,
/**
 * Makes it the first leg of a duel. Needs a dealt start and a `clock`, and no `seat`.
 */
duel?: boolean | null, };

export type Credentials = { name: string,
/**
 * From 8 to 128 characters.
 */
password: string, };

/**
 * The puzzles and rushes of the day, by the server's clock.
 */
export type Daily = { difficulty: number, seed: number,
/**
 * Until the next ones.
 */
ends_in_ms: number, };

/**
 * A dealt start, to look at before choosing a seat.
 */
export type Deal = { game: Game,
/**
 * The opening moves, to give to `create`. Left out unless a `difficulty` was asked for.
 */
moves?: Array<Move>, };

export type DeleteAccount = { password: string, };

export type Dismiss = {
/**
 * An item's `id`.
 */
id: string, };

export type DuelOutcome = {
/**
 * Null for a void duel, and for a draw.
 */
winner: Seat | null, by: WonBy, };

/**
 * One page of a tournament's counted duels, the newest first.
 */
export type DuelPage = { duels: Array<CountedDuel>,
/**
 * The `cursor` of the following page, if there is one.
 */
next: string | null, };

export type DuelResult = {
/**
 * Null for a void duel, a draw and a bot.
 */
winner: string | null,
/**
 * The winner's place in `players`.
 */
side: Seat | null, by: WonBy, };

/**
 * A whole duel.
 */
export type DuelView = { duel: string,
/**
 * By their seats in the first leg. A bot or a free seat is null.
 */
players: [string | null, string | null],
/**
 * The ids of the matches so far.
 */
legs: Array<string>, result: DuelResult | null, };

export type Empty = object;

export type Enrol = {
/**
 * The class's.
 */
code: string,
/**
 * Up to 24 characters.
 */
name: string,
/**
 * Not needed, since enrolling again under the same name changes nothing.
 */
key?: string | null, };

export type Enter = {
/**
 * An id or a code.
 */
tournament: string,
/**
 * The name to enter under, in place of the player's own.
 */
name?: string | null,
/**
 * Not needed, since entering again changes nothing.
 */
key?: string | null, };

/**
 * One judge's problem.
 */
export type Exercise = {
/**
 * As in the routes and in `lastmove judge`.
 */
name: string, title: string, kind: Kind,
/**
 * The largest number in its input.
 */
limit: number, sample_input: string, sample_output: string,
/**
 * How many cases its `input.txt` has.
 */
cases: number, };

export type ExerciseList = { problems: Array<Exercise>, };

export type Exhibit = {
/**
 * Only its `kind`.
 */
game: GameRequest,
/**
 * As in `create`.
 */
difficulty?: Size | null,
/**
 * The bots, by seat.
 */
bots: [Level, Level], };

export type ExportGradebook = { class: string,
/**
 * Leaves out the others.
 */
assignment?: string | null,
/**
 * As in `export_marks`.
 */
lang?: string | null, order?: Array<string> | null, };

export type ExportMarks = { assignment: string,
/**
 * The language of the headings and results, such as `zh`. The default is English.
 */
lang?: string | null,
/**
 * Pupils' ids, in the order of the rows. Any others follow by name.
 */
order?: Array<string> | null, };

export type FindPlayers = { only?: PlayerFilter | null,
/**
 * An id, or any part of a name that they go by, whatever its case or look-alike letters.
 */
name?: string | null,
/**
 * The `next` of the page before.
 */
cursor?: number | null, };

export type FlawKind = "answer" | "missing" | "extra" | "format";

export type Follow = {
/**
 * An id or a code.
 */
tournament: string,
/**
 * How many standings this socket is sent from now on, up to the default of 100.
 */
top?: number | null,
/**
 * Asks for `changes` in place of each later `tournament`.
 */
changes?: boolean | null, };

export type FollowLobby = {
/**
 * Asks for `lobby_changes` in place of each later `lobby`.
 */
changes?: boolean | null, };

export type FollowRedactions = {
/**
 * The `at` of the last that was heard, to be told of those missed since.
 */
since?: number | null, };

/**
 * `arena` runs for a set time, and `round_robin` until everyone has met everyone.
 */
export type Format = "arena" | "round_robin";

/**
 * A game and its start, within the limits of a match.
 */
export type Game = { "kind": "paint_chain", beads: number, paint: number, } | { "kind": "euclid", piles: [number, number], };

export type GameProgress = { kind: Kind,
/**
 * How many rungs have been climbed.
 */
rung: number,
/**
 * The lesson's steps that are done, and how many it has.
 */
steps: Array<number>, step_count: number, };

export type GameRating = { kind: Kind, rating: ShownRating,
/**
 * Rated matches played.
 */
matches: number,
/**
 * The rating after each of the latest 200, oldest first.
 */
history: Array<RatingPoint>, };

/**
 * A game: its `kind` alone, to have a start dealt, or with all its sizes.
 */
export type GameRequest = { kind: Kind, beads?: Size, paint?: Size, piles?: [Size, Size], };

export type Gradebook = { class: string,
/**
 * The oldest first.
 */
assignments: Array<GradebookColumn>,
/**
 * By name.
 */
pupils: Array<GradebookRow>, };

export type GradebookColumn = { assignment: string, title: string,
/**
 * Milliseconds since 1970.
 */
due_at: number | null, task_count: number, };

export type GradebookRow = { id: string, name: string,
/**
 * How many tasks, for each assignment.
 */
solved: Array<number>, };

export type HandOver = {
/**
 * The account's, from `signed_in`.
 */
token: string, };

export type Hello = {
/**
 * A name for a new guest.
 */
name?: string | null,
/**
 * The token of an earlier `welcome`, to return as that player.
 */
token?: string | null,
/**
 * Whether a program chooses this socket's moves. Its seats are labelled so.
 */
engine?: boolean | null, };

export type Highlight = {
/**
 * The leg to look at.
 */
leg: MatchView, } & ({ "kind": "fastest_win", time_ms: number, } | { "kind": "closest_duel", gap_ms: number, } | { "kind": "trap", ply: number, mistake: Mistake, players: number, });

/**
 * There are none until the tournament has finished.
 */
export type Highlights = { highlights: Array<Highlight>, };

/**
 * Three steps of help, each telling more, addressed to the player to move.
 */
export type Hints = {
/**
 * Who wins; the idea, without the move; and the move.
 */
steps: [string, string, string],
/**
 * The steps, for a page that has other languages.
 */
sentences: [Array<Sentence>, Array<Sentence>, Array<Sentence>],
/**
 * The move of the last step: the clearest win or, in a lost position, the hardest trap.
 */
move: Move, };

export type Host = {
/**
 * Only its `kind`.
 */
game: GameRequest, format: Format,
/**
 * Of each leg.
 */
clock: ClockRequest,
/**
 * An arena's length, from 20,000 to 43,200,000.
 */
duration_ms?: Size | null,
/**
 * How often each pair meets in a round robin, from 1 to 20; 1 if left out.
 */
meetings?: Size | null,
/**
 * Up to 60 characters.
 */
title?: string | null,
/**
 * As in `create`.
 */
difficulty?: Size | null,
/**
 * Keeps it and its matches out of every public list.
 */
private?: boolean | null,
/**
 * Only accounts may then enter.
 */
rated?: boolean | null,
/**
 * Lets engines enter.
 */
engines?: boolean | null,
/**
 * When it begins by itself, in milliseconds since 1970, up to 30 days ahead.
 */
starts_at?: Size | null,
/**
 * The id of a class that the host teaches. It is then private and has no code, and only
 * the pupils may enter, under their names in the class.
 */
class?: string | null,
/**
 * Makes a round robin of engines a league: both legs have the same start, and so has
 * every pair's first meeting, every second one, and so on.
 */
seed?: number | null,
/**
 * As in `create`.
 */
key?: string | null, };

export type InboxItem = {
/**
 * Changes when there is something new to tell, such as the next turn.
 */
id: string, kind: ItemKind, match: string,
/**
 * When it came about, in milliseconds since 1970.
 */
at: number, game: Game, time_control: TimeControl | null, rated: boolean,
/**
 * The reader's seat, which is null in a challenge to them.
 */
you: Seat | null,
/**
 * Null if nobody took the other seat.
 */
opponent: Seated | null,
/**
 * Whom that seat was kept for. Left out if it was taken, or open to anyone.
 */
challenged?: Player, result: Outcome | null, cause: Cause | null,
/**
 * Whether the match is a leg of a duel.
 */
duel: boolean,
/**
 * Given if that leg ended its duel.
 */
duel_result: DuelOutcome | null,
/**
 * The tournament that the duel is part of.
 */
tournament: string | null, };

/**
 * One page of a player's inbox, the newest match first.
 */
export type InboxPage = { items: Array<InboxItem>,
/**
 * Null unless the list is cut short, and then the `cursor` of the rest.
 */
next: string | null, };

export type InboxQuery = {
/**
 * Asks for `changes` in place of each later `inbox`. They leave out turns in the matches
 * that this socket follows.
 */
changes?: boolean | null,
/**
 * The `next` of the page before.
 */
cursor?: string | null, };

/**
 * Later versions may add kinds.
 */
export type ItemKind = "your_turn" | "started" | "ended" | "rematch" | "challenge" | "chat";

/**
 * Which of the games is played.
 */
export type Kind = "paint_chain" | "euclid";

export type KnownPupil = { id: string,
/**
 * The pupil's.
 */
code: string, };

export type Leader = { player: Player, rating: ShownRating,
/**
 * Rated matches played.
 */
matches: number, };

/**
 * The best 50 in one game: established ratings, then provisional ones.
 */
export type Leaderboard = { kind: Kind, leaders: Array<Leader>, };

export type LegScore = { match: string, winner: Seat | null,
/**
 * How long its winner thought. After the first leg, that is the time to beat.
 */
time_ms: number | null, };

/**
 * The duel that a match is a leg of. Every seat here is a seat of that match.
 */
export type LegView = { id: string,
/**
 * 1 or 2.
 */
leg: number, difficulty: number | null, tournament: string | null,
/**
 * Whether the leg has yet to begin, or never did. Its `game` and `position` are then
 * stand-ins, and nobody has the `turn`.
 */
secret: boolean,
/**
 * How much longer a secret leg whose seats are filled waits for both players to be there.
 */
waiting_ms: number | null,
/**
 * The seat that can win this leg by force. Null while it is secret.
 */
favourite: Seat | null,
/**
 * How long each seat has thought in this leg, as of sending.
 */
thought_ms: [number, number],
/**
 * The legs that have ended, up to and including this one.
 */
legs: Array<LegScore>,
/**
 * Between the legs: how long until the second begins.
 */
next_in_ms: number | null,
/**
 * In the first leg: the second, once it has begun.
 */
next: string | null,
/**
 * Given in the leg that ended the duel.
 */
result: DuelOutcome | null, };

/**
 * A game's lesson. Its steps are counted from 1.
 */
export type Lesson = { steps: Array<LessonStep>, };

export type LessonStep = { "goal": "win", game: Game, moves: Array<Move>, } | { "goal": "value", game: Game, moves: Array<Move>, } | { "goal": "read" };

export type LessonSteps = { kind: Kind, steps: Array<number>, };

/**
 * How well a bot plays.
 */
export type Level = "easy" | "medium" | "hard" | "perfect";

export type ListPart = [number, number] | RawJson;

/**
 * A match in a list that has changed. A place is one in the list as it was, from 0.
 */
export type Listed = number | { was: number, ply: number, turn: Seat | null, position: Position, presence?: Presence, } | MatchView;

/**
 * Public matches that someone is attending, and the seeks.
 */
export type Lobby = {
/**
 * Waiting matches whose creators are present, newest first.
 */
open: Array<MatchView>,
/**
 * Likewise, the first legs of duels, which `open` leaves out.
 */
open_duels: Array<MatchView>,
/**
 * Matches in play, the best to watch first.
 */
live: Array<MatchView>, seeks: Array<SeekPool>,
/**
 * Up to 64 engines that are online and take challenges, the oldest players first.
 */
engines: Array<Resident>,
/**
 * The public match that was the last to be played to an end.
 */
last_finished: string | null, };

/**
 * What is new since this socket's last `lobby` or `lobby_changes`. Each field replaces the
 * lobby's, and is left out if that stands.
 */
export type LobbyChanges = { open?: Array<Listed>, open_duels?: Array<Listed>, live?: Array<Listed>, seeks?: Array<SeekPool>, engines?: Array<Resident>, last_finished?: string | null, };

export type MakeReport = { player: string,
/**
 * With `line`, the match in whose chat it was said. Without them, a name is reported.
 */
match?: string | null, line?: string | null,
/**
 * Up to 500 characters.
 */
note?: string | null,
/**
 * Not needed: the same report is stored only once.
 */
key?: string | null, };

export type Mark = {
/**
 * Matches begun. In a lesson, one, and one more for each mistake.
 */
tries: number, solved: boolean,
/**
 * The try that solved it, from 1, and when.
 */
solved_on: number | null, solved_at: number | null,
/**
 * Whether that was after the due date.
 */
late: boolean,
/**
 * Hints taken until it was solved.
 */
hints: number,
/**
 * The earliest, until it was solved.
 */
slip: Slip | null,
/**
 * In a lesson: the steps that are solved, and those in which there was a mistake.
 */
steps: Array<number>, missed_steps: Array<number>,
/**
 * The latest try's match, and whether that is still being played.
 */
match: string | null, playing: boolean, };

export type MarksView = { assignment: string,
/**
 * In order of enrolment.
 */
pupils: Array<PupilMarks>, };

/**
 * One page of a list of matches.
 */
export type MatchPage = { matches: Array<MatchView>,
/**
 * The `cursor` of the following page, if there is one.
 */
next: string | null, };

/**
 * A whole match.
 */
export type MatchView = { match: string, game: Game,
/**
 * A free seat is null.
 */
seats: [Seated | null, Seated | null],
/**
 * The only player who may take the free seat. Left out once they have.
 */
challenged?: Player,
/**
 * The reader's seat.
 */
you: Seat | null,
/**
 * Every move, opening moves included.
 */
moves: Array<Move>,
/**
 * How many of `moves` were given to `create`, or dealt.
 */
opening: number, presence: Presence,
/**
 * Null when untimed.
 */
time_control: TimeControl | null, rated: boolean, private: boolean,
/**
 * Milliseconds since 1970.
 */
created_at: number,
/**
 * Likewise. Left out until the match has ended.
 */
ended_at?: number,
/**
 * The match that this one, or its duel, is a rematch of.
 */
previous: string | null,
/**
 * Wins by each seat's player in the earlier matches or duels of this run of rematches.
 */
score: [number, number], rematch: Rematch,
/**
 * The rung of the ladder that it is played on, if any.
 */
rung?: number,
/**
 * Left out unless it is a pupil's try, and the reader is in their class or teaches it.
 */
attempt?: TaskOfMatch,
/**
 * Grows with everything stored about the match. Count moves by `ply`.
 */
seq: number, status: Status, ply: number, turn: Seat | null, position: Position, clock: ClockView | null,
/**
 * How long each seat may be away on its turn. Left out unless a timed match is in play.
 */
away_ms?: [number, number], result: Outcome | null,
/**
 * Left out when there is none.
 */
cause?: Cause,
/**
 * Left out when there is none.
 */
countdown?: Countdown,
/**
 * What a finished rated match added to each seat's rating.
 */
rating_changes?: [number, number],
/**
 * Left out unless the match is a leg of a duel.
 */
duel?: LegView, };

/**
 * A message from the server. A reply also carries its request's `ref`, if that had one.
 */
export type Message = { "type": "welcome", protocol: number, player: Player,
/**
 * A secret that `hello` takes to return as this player.
 */
token: string,
/**
 * Changes whenever the page that the server serves does.
 */
build: string,
/**
 * Whether the server allows chat.
 */
chat: boolean, moderator?: boolean,
/**
 * True if a moderator has turned this player's chat off.
 */
muted?: boolean,
/**
 * True from when a moderator removes the player's name until they `rename`.
 */
name_removed?: boolean,
/**
 * Those whom the player has blocked, if any.
 */
blocked?: Array<string>, } | { "type": "match" } & MatchView | { "type": "state", match: string, move: Move | null,
/**
 * Grows with everything stored about the match. Count moves by `ply`.
 */
seq: number, status: Status, ply: number, turn: Seat | null, position: Position, clock: ClockView | null,
/**
 * How long each seat may be away on its turn. Left out unless a timed match is in play.
 */
away_ms?: [number, number], result: Outcome | null,
/**
 * Left out when there is none.
 */
cause?: Cause,
/**
 * Left out when there is none.
 */
countdown?: Countdown,
/**
 * What a finished rated match added to each seat's rating.
 */
rating_changes?: [number, number],
/**
 * Left out unless the match is a leg of a duel.
 */
duel?: LegView, } | { "type": "presence", match: string,
/**
 * Replaces the last one seen; left out when there is none.
 */
countdown?: Countdown, seats: [boolean, boolean], spectators: number, } | { "type": "rematch", match: string,
/**
 * The seat that asked first; null if none has, or the offer was declined.
 */
offered_by: Seat | null,
/**
 * The new match, once both have asked.
 */
next: string | null, } | { "type": "next_leg", match: string, next: string, } | { "type": "unwatched", match: string, } | { "type": "chat", match: string,
/**
 * Tells one line from another.
 */
line: string, room: ChatRoom, from: Player,
/**
 * The speaker's seat, if any.
 */
seat: Seat | null, text: string, } | { "type": "chat_history", match: string, lines: Array<ChatLine>, } | { "type": "seeking" } | { "type": "paired", match: string, } | { "type": "seek_ended" } | { "type": "residing" } | { "type": "lobby" } & Lobby | { "type": "lobby_changes" } & LobbyChanges | { "type": "lobby_left" } | { "type": "changes" } & Changes | { "type": "matches" } & MatchPage | { "type": "inbox" } & InboxPage | { "type": "tournament" } & TournamentView | { "type": "tournaments" } & TournamentPage | { "type": "unfollowed", tournament: string, } | { "type": "class" } & ClassView | { "type": "classes", classes: Array<ClassSummary>, } | { "type": "class_unfollowed" } | { "type": "enrolled" } & ClassView | { "type": "assignment" } & AssignmentView | { "type": "marks" } & MarksView | { "type": "spreadsheet",
/**
 * A whole CSV file, with a byte-order mark.
 */
text: string, } | { "type": "tries" } & TriesView | { "type": "mistakes" } & MistakesView | { "type": "gradebook" } & Gradebook | { "type": "pupil_work" } & PupilWork | { "type": "workbook",
/**
 * An `.xlsx` file, in Base64.
 */
data: string, } | { "type": "question" } & QuestionView | { "type": "no_question", class: string, } | { "type": "progress" } & OwnProgress | { "type": "hinted", match: string, } | { "type": "checked",
/**
 * Null if the game goes on.
 */
solved: boolean | null,
/**
 * Whether the streak grew.
 */
counted: boolean, progress: OwnProgress, } | { "type": "rush",
/**
 * The right answers before the third wrong one.
 */
score: number, progress: OwnProgress, } | { "type": "handed_over" } | { "type": "signed_in", player: Player, token: string, } | { "type": "signed_out",
/**
 * Left out in a reply.
 */
reason?: SignedOutBy, } | { "type": "reported" } | { "type": "blocks", players: Array<Player>, } | { "type": "redactions",
/**
 * In milliseconds since 1970.
 */
at: number, players: Array<Redaction>, } | { "type": "players", players: Array<PlayerRecord>,
/**
 * Null unless the list is cut short, and then the `cursor` of the rest.
 */
next: number | null, } | { "type": "actions", actions: Array<ActionTaken>, next: string | null, } | { "type": "site_status" } & SiteStatus | { "type": "pong" } | { "type": "error" } & Problem;

/**
 * How a move gave the win away. Later versions may add kinds.
 */
export type Mistake = "took_the_most" | "took_one_fewer" | "took_too_few" | "missed_the_end" | "missed_twin" | "missed_disguised_twin" | "left_unbalanced";

export type MistakesView = { assignment: string,
/**
 * For each task, the commonest first: up to 20, and the commonest of any other `mistake`.
 */
tasks: Array<Array<CommonSlip>>, };

export type Moderate = { player: string, action: Action,
/**
 * For `remove_name` and `allow_name`.
 */
name?: string | null,
/**
 * The last of the open reports about them that this answers. Without it, it closes all.
 */
through?: string | null,
/**
 * For the record. Up to 500 characters.
 */
reason?: string | null, };

/**
 * A move in either game, not yet known to be legal.
 */
export type Move = {
/**
 * The first bead painted.
 */
start: number, } | {
/**
 * How many times the smaller pile is taken.
 */
multiple: number, };

export type MyMatches = {
/**
 * Lists finished matches, in place of the waiting and playing ones.
 */
finished?: boolean | null,
/**
 * Only those whose seats were both filled, or only the others.
 */
started?: boolean | null, order?: Order | null,
/**
 * The `next` of the page before.
 */
cursor?: string | null, };

export type MyTournaments = {
/**
 * The `next` of the page before.
 */
cursor?: string | null, };

export type OpenClass = {
/**
 * Up to 60 characters.
 */
title: string,
/**
 * As in `create`.
 */
key?: string | null, };

/**
 * What a list of matches is ordered by, latest first. `ended` lists only finished matches.
 */
export type Order = "created" | "ended";

/**
 * How a match ended.
 */
export type Outcome = {
/**
 * Null when the match was aborted.
 */
winner: Seat | null, reason: Reason, };

/**
 * The first thing wrong with an output.
 */
export type OutputMistake = { kind: FlawKind,
/**
 * Counted from 1. Null if every case has its answer, and the fault is in another line.
 */
case: number | null,
/**
 * The case's two numbers.
 */
numbers: [number, number] | null,
/**
 * The case as a start. Null if no match can begin so.
 */
game: Game | null,
/**
 * The line that should have come, if any.
 */
expected: string | null,
/**
 * The line that came, if any, cut short.
 */
got: string | null,
/**
 * What is wrong, and then why the right answer is right.
 */
reason: string,
/**
 * The reason, for a page that has other languages.
 */
sentences: Array<Sentence>, };

export type OwnProgress = {
/**
 * Ladder matches in play that still count, since no hint has been taken in them.
 */
climbing: Array<string>,
/**
 * The last 300 puzzles that were solved, each as `kind/difficulty/seed`.
 */
solved: Array<string>, daily: Daily,
/**
 * One for each game.
 */
rushes: Array<BestRush>,
/**
 * One for each game.
 */
games: Array<GameProgress>,
/**
 * The rungs, the lowest first. They are the same in each game.
 */
ladder: Array<Rung>,
/**
 * Puzzles in a row that were solved at once, without a hint.
 */
streak: Streak,
/**
 * Days in a row, by UTC, on which a daily puzzle was solved.
 */
days: Streak, };

/**
 * Later versions may add states.
 */
export type Participation = "active" | "paused" | "away" | "left" | "removed";

/**
 * Why a position in Euclid is won or lost.
 */
export type PileReasons = {
/**
 * The larger pile divided by the smaller, rounded, or null once the game is over.
 */
ratio: number | null,
/**
 * Whether the ratio exceeds φ ≈ 1.618, decided exactly: `ratio` can be too close to tell. The
 * seat to move wins when it does, or when the piles are equal.
 */
above_golden_ratio: boolean,
/**
 * The largest legal multiple, or 0 once the game is over.
 */
most: number,
/**
 * How many forced moves come before anyone has a choice or can empty a pile. It is 0 if the
 * seat to move can do either.
 */
forced_run: number,
/**
 * The seat to move when that run ends, which wins. Null once the game is over.
 */
controller: Seat | null,
/**
 * At a decision, how many forced moves would follow taking the most: if odd, take the most,
 * and if even, one fewer. Otherwise null.
 */
forced_after_most: number | null,
/**
 * The piles after the best move and after each forced move that follows, in their places.
 */
line: Array<[number, number]>,
/**
 * How many decisions the winner must still get right.
 */
decisions: number, };

export type Play = { match: string,
/**
 * The number of moves made so far.
 */
ply: number, move: Move, };

/**
 * A person, or a program that plays through a socket.
 */
export type Player = { id: string, name: string,
/**
 * The `name` for a page that has other languages, if the server made it up.
 */
stock_name?: Sentence,
/**
 * True for an account, whose name is unique. Left out for a guest, whose name is not.
 */
account?: boolean, };

export type PlayerFilter = "reported" | "online" | "restricted" | "moderators";

/**
 * A player, as moderators see them.
 */
export type PlayerRecord = { player: Player,
/**
 * The names that they chose: their own, those they entered tournaments by, and the titles
 * of those they host.
 */
names: Array<string>, banned: boolean, muted: boolean, moderator: boolean, online: boolean,
/**
 * Milliseconds since 1970.
 */
created_at: number,
/**
 * Right to within a day.
 */
seen_at: number, open_reports: number,
/**
 * Up to 10: the oldest that are open, and then the latest that are closed.
 */
reports: Array<Report>, };

/**
 * A board and whose turn it is. Its JSON shows the board alone.
 */
export type Position = {
/**
 * A character for each bead: `.` if unpainted, otherwise the seat that painted it.
 */
ring: string, } | {
/**
 * The two piles, in the places where they started.
 */
piles: [number, number], };

/**
 * Who is following a match. A bot is always present.
 */
export type Presence = { seats: [boolean, boolean], spectators: number, };

/**
 * The body of an `error` message, and of an HTTP error.
 */
export type Problem = { code: Code,
/**
 * English that can be shown to a player.
 */
message: string,
/**
 * The same, for a page that has other languages.
 */
sentences: Array<Sentence>,
/**
 * The match that the request named.
 */
match?: string,
/**
 * With `rate_limited`: the limit that was met.
 */
limit?: string,
/**
 * With `rate_limited`: when to try again.
 */
retry_after_ms?: number,
/**
 * For a fault in a list of moves or names: which one, counted from 0.
 */
index?: number, };

export type Profile = { player: Player,
/**
 * Milliseconds since 1970.
 */
created_at: number,
/**
 * One for each game that the player has played rated.
 */
ratings: Array<GameRating>, progress: Attainment,
/**
 * True if they are banned or deleted.
 */
gone?: boolean, };

export type Pupil = { id: string, name: string,
/**
 * Eight letters and digits to come back by. Only the pupil and the teacher are shown it.
 */
code: string,
/**
 * Whether any player acts as them.
 */
has_come: boolean, };

export type PupilMarks = { id: string, name: string, tasks: Array<Mark>, };

export type PupilWork = { pupil: string, name: string,
/**
 * The newest first, each with the pupil's `marks`.
 */
assignments: Array<AssignmentView>, };

/**
 * A won position, to be played to the end against the perfect bot.
 */
export type Puzzle = {
/**
 * The start, to give to `create`.
 */
game: Game,
/**
 * The opening moves that reach the puzzle, to give to `create`. There may be none.
 */
moves: Array<Move>,
/**
 * The position after them.
 */
position: Position,
/**
 * The solver's seat, which is to move and can win.
 */
seat: Seat,
/**
 * How many decisions the best defence makes the solver get right, from 1 to 5.
 */
difficulty: number,
/**
 * With the game's kind and the difficulty, it gives this puzzle again, in any version.
 */
seed: number, };

export type PuzzleRequest = { kind: Kind, difficulty: number,
/**
 * Drawn if left out of a task.
 */
seed?: number | null, };

/**
 * A won position in which some moves lose.
 */
export type Question = { game: Game,
/**
 * The opening moves that reach it. There may be none.
 */
moves: Array<Move>,
/**
 * The position after them.
 */
position: Position,
/**
 * The right answers, in ascending order.
 */
winning_moves: Array<Move>, };

export type QuestionStage = "voting" | "counted" | "revealed";

export type QuestionView = { question: string, class: string, game: Game, moves: Array<Move>, position: Position, stage: QuestionStage,
/**
 * From 1. Asking a `counted` question's position again is its next vote.
 */
round: number,
/**
 * For the teacher: how many pupils have answered.
 */
answered: number | null,
/**
 * A pupil's own.
 */
answer: Move | null,
/**
 * The commonest first. The teacher gets them once it is `counted`, and pupils once it is
 * `revealed`.
 */
votes?: Array<Vote>,
/**
 * With `votes`: those of the round before.
 */
earlier: Array<Vote>,
/**
 * Empty until it is `revealed`.
 */
winning_moves: Array<Move>, };

export type QuotedLine = { player: string, text: string, reported: boolean, };

export type RatingPoint = {
/**
 * Null for a private match.
 */
match: string | null,
/**
 * Milliseconds since 1970.
 */
at: number, value: number, };

/**
 * Any JSON value, already serialised.
 */
export type RawJson = unknown;

export type ReadActions = {
/**
 * The `next` of the page before.
 */
cursor?: string | null, };

export type ReadClass = {
/**
 * An id or a code.
 */
class: string,
/**
 * Has the teacher or a pupil sent it again as it changes, in place of any other class.
 */
follow?: boolean | null,
/**
 * Asks for `changes` in place of each later `class`. It implies `follow`.
 */
changes?: boolean | null, };

export type ReadMarks = { assignment: string,
/**
 * Has them sent again as they change, in place of any other marks.
 */
follow?: boolean | null,
/**
 * Asks for `changes` in place of each later `marks`. It implies `follow`.
 */
changes?: boolean | null, };

export type ReadTries = { assignment: string, task: Size,
/**
 * One's own if left out.
 */
pupil?: string | null, };

/**
 * Why a match ended. Later versions may add reasons.
 */
export type Reason = "last_move" | "resigned" | "timeout" | "abandoned" | "aborted";

/**
 * The numbers behind a verdict, by game.
 */
export type Reasons = { "kind": "paint_chain" } & RingReasons | { "kind": "euclid" } & PileReasons;

export type Recognise = {
/**
 * Up to 100.
 */
pupils: Array<KnownPupil>, };

/**
 * How a player is now to be shown, on pages that are already open.
 */
export type Redaction = { player: Player,
/**
 * Whether a name of theirs has been removed, so that `player` should replace any other.
 */
renamed: boolean, banned: boolean,
/**
 * Whether their lines of chat are withdrawn.
 */
silenced: boolean, };

export type Rematch = {
/**
 * The seat that asked first; null if none has, or the offer was declined.
 */
offered_by: Seat | null,
/**
 * The new match, once both have asked.
 */
next: string | null, };

export type Remove = {
/**
 * An id or a code.
 */
tournament: string,
/**
 * An id.
 */
player: string, };

export type Rename = {
/**
 * Up to 24 characters.
 */
name: string, };

export type Report = { id: string, at: number, reporter: Player, closed: boolean,
/**
 * As in a record.
 */
names: Array<string>,
/**
 * The reported line, with up to 5 before it and 10 after. Empty if a name was reported.
 */
lines: Array<QuotedLine>, note: string | null, };

/**
 * A request. Each may also carry a `ref`, a string or an integer, which its reply repeats.
 */
export type Request = { "type": "hello" } & Hello | { "type": "create" } & Create | { "type": "challenge" } & Challenge | { "type": "decline" } & About | { "type": "cancel" } & About | { "type": "join" } & About | { "type": "watch" } & About | { "type": "unwatch" } & About | { "type": "move" } & Play | { "type": "resign" } & About | { "type": "forfeit" } & About | { "type": "abort" } & About | { "type": "rematch" } & About | { "type": "decline_rematch" } & About | { "type": "chat" } & Say | { "type": "chat_history" } & About | { "type": "exhibit" } & Exhibit | { "type": "seek" } & Seek | { "type": "unseek" } & Empty | { "type": "reside" } & Reside | { "type": "lobby" } & FollowLobby | { "type": "leave_lobby" } & Empty | { "type": "my_matches" } & MyMatches | { "type": "inbox" } & InboxQuery | { "type": "dismiss" } & Dismiss | { "type": "host" } & Host | { "type": "follow" } & Follow | { "type": "unfollow" } & AboutTournament | { "type": "enter" } & Enter | { "type": "withdraw" } & AboutTournament | { "type": "begin" } & Begin | { "type": "end" } & AboutTournament | { "type": "call_off" } & AboutTournament | { "type": "remove" } & Remove | { "type": "my_tournaments" } & MyTournaments | { "type": "open_class" } & OpenClass | { "type": "class" } & ReadClass | { "type": "my_classes" } & Empty | { "type": "unfollow_class" } & Empty | { "type": "change_class" } & ChangeClass | { "type": "delete_class" } & AboutClass | { "type": "add_pupils" } & AddPupils | { "type": "change_pupil" } & ChangePupil | { "type": "remove_pupil" } & AboutPupil | { "type": "enrol" } & Enrol | { "type": "come_back" } & ComeBack | { "type": "recognise" } & Recognise | { "type": "assign" } & Assign | { "type": "assignment" } & AboutAssignment | { "type": "change_assignment" } & ChangeAssignment | { "type": "delete_assignment" } & AboutAssignment | { "type": "attempt" } & Attempt | { "type": "marks" } & ReadMarks | { "type": "export_marks" } & ExportMarks | { "type": "tries" } & ReadTries | { "type": "mistakes" } & AboutAssignment | { "type": "gradebook" } & AboutClass | { "type": "pupil_work" } & AboutPupil | { "type": "export_gradebook" } & ExportGradebook | { "type": "ask" } & AskClass | { "type": "answer" } & AnswerQuestion | { "type": "count_votes" } & AboutQuestion | { "type": "reveal" } & AboutQuestion | { "type": "end_question" } & AboutClass | { "type": "progress" } & Empty | { "type": "climb" } & Climb | { "type": "hint" } & About | { "type": "solve" } & Solve | { "type": "rush" } & RushAnswers | { "type": "carry_over" } & CarryOver | { "type": "rename" } & Rename | { "type": "register" } & Credentials | { "type": "sign_in" } & Credentials | { "type": "hand_over" } & HandOver | { "type": "change_password" } & ChangePassword | { "type": "sign_out" } & SignOut | { "type": "delete_account" } & DeleteAccount | { "type": "report" } & MakeReport | { "type": "block" } & AboutPlayer | { "type": "unblock" } & AboutPlayer | { "type": "blocks" } & Empty | { "type": "redactions" } & FollowRedactions | { "type": "players" } & FindPlayers | { "type": "moderate" } & Moderate | { "type": "actions" } & ReadActions | { "type": "site_status" } & Empty | { "type": "ping" } & Empty;

export type Reside = {
/**
 * Only its `kind`.
 */
game: GameRequest, };

export type Resident = { player: Player,
/**
 * The game that it plays.
 */
kind: Kind, };

/**
 * What one move did.
 */
export type ReviewedMove = {
/**
 * The seat that moved.
 */
seat: Seat,
/**
 * The move played.
 */
move: Move,
/**
 * The mark that the move earns.
 */
verdict: Verdict,
/**
 * How it gave the win away. Left out if it did not.
 */
mistake?: Mistake,
/**
 * The seat that held the win before the move.
 */
winner_before: Seat,
/**
 * The seat that held the win after it.
 */
winner_after: Seat,
/**
 * A move that wins: the one played if it does, and null if none does.
 */
best: Move | null,
/**
 * Why, in plain words, for any reader.
 */
reason: string,
/**
 * The reason, for a page that has other languages.
 */
sentences: Array<Sentence>, };

/**
 * Why a position in Paint Chain is won or lost.
 */
export type RingReasons = {
/**
 * The rows long enough to paint, in the order of their first beads. Shorter ones are worth 0.
 * The untouched ring has none.
 */
rows: Array<ValuedRow>,
/**
 * The xor of the rows' values, or the untouched ring's own value. The seat to move wins
 * exactly when it is not 0.
 */
xor: number,
/**
 * On the untouched ring, the row left by painting from bead 0. Every first move leaves one as
 * long, and wins if it is worth 0. Otherwise null.
 */
opening: ValuedRow | null,
/**
 * Whether there are rows and each has a twin, so that the seat to move loses to copying.
 */
paired: boolean,
/**
 * The winning moves that leave no row without a twin, in ascending order.
 */
pairing_moves: Array<Move>, };

export type Rung = { bot: Level, difficulty: number, };

/**
 * The questions of one rush.
 */
export type Rush = {
/**
 * With the game's kind, it gives these questions again, in any version.
 */
seed: number,
/**
 * The easiest first.
 */
questions: Array<Question>, };

/**
 * It is safe to repeat.
 */
export type RushAnswers = {
/**
 * Only its `kind`.
 */
game: GameRequest, seed: number,
/**
 * A move for each question that was reached, in order.
 */
answers: Array<Move>, };

export type Say = { match: string,
/**
 * Up to 200 characters.
 */
text: string,
/**
 * Makes the request safe to repeat: a `key` always gives the same `line`.
 */
key?: string | null, };

/**
 * One of the two sides. In JSON it is 0 or 1.
 */
export type Seat = 0 | 1;

/**
 * Who holds a seat: a player, who has an `id`, or a built-in bot, which has a `bot` level.
 */
export type Seated = { id?: string, name: string,
/**
 * As in a player. A bot has none, since its level names it.
 */
stock_name?: Sentence, bot?: Level,
/**
 * True for an account. A player without it is a guest, and may share any name.
 */
account?: boolean,
/**
 * True when the player declared that a program chooses the moves.
 */
engine?: boolean,
/**
 * True if the player can never play again, as when they are banned or deleted.
 */
gone?: boolean,
/**
 * An account's rating in this game; in a finished rated match, the one before it.
 */
rating?: ShownRating, };

export type Seek = {
/**
 * Only its `kind`.
 */
game: GameRequest,
/**
 * As in `create`.
 */
difficulty?: Size | null, clock?: ClockRequest | null, rated?: boolean | null,
/**
 * As in `create`.
 */
duel?: boolean | null, };

/**
 * People who are seeking the same kind of match.
 */
export type SeekPool = { kind: Kind,
/**
 * Left out for those who gave none.
 */
difficulty?: number, clock: TimeControl | null, rated: boolean,
/**
 * Left out for those who seek a single match.
 */
duel?: boolean, players: number, };

/**
 * A sentence in no language: its key in the page's catalogues, and its arguments.
 */
export type Sentence = { key: string, args: { [key in string]: Argument }, };

export type ShownRating = { value: number,
/**
 * True while too few matches have been played to trust the value.
 */
provisional: boolean, };

export type SignOut = { everywhere?: boolean | null, };

/**
 * Why a socket was signed out unasked. Later versions may add reasons.
 */
export type SignedOutBy = "banned" | "deleted" | "token_ended";

/**
 * What the operator says of the site.
 */
export type SiteDetails = { name: string | null, contact: string | null,
/**
 * Plain text.
 */
rules: string | null, };

export type SiteStatus = {
/**
 * A player counts once for each node that they are connected to.
 */
online: number, open_reports: number,
/**
 * Matches made on each of the last 7 days in UTC, today first. Those that nobody joined
 * and exhibitions are left out.
 */
matches_by_day: Array<number>, database_bytes: number,
/**
 * When `lastmove backup` last succeeded.
 */
backed_up_at: number | null, };

/**
 * A whole number.
 */
export type Size = number;

/**
 * The first move of a try that gave the win away.
 */
export type Slip = {
/**
 * Its place among all the moves, the opening's too.
 */
ply: number, move: Move, };

/**
 * Names a `puzzle`, or a `lesson` and a `step`. It is safe to repeat.
 */
export type Solve = { puzzle?: PuzzleRequest | null, lesson?: Kind | null,
/**
 * From 1.
 */
step?: Size | null,
/**
 * Both sides' moves so far, without the opening. The defender's are those that an analysis
 * hints at.
 */
moves?: Array<Move> | null,
/**
 * For a step whose goal is `value`.
 */
answer?: Size | null,
/**
 * The plies at which a hint has been taken.
 */
hints?: Array<number> | null,
/**
 * True if the `puzzle` was opened as the puzzle of the day. It then counts for that day even
 * if it is handed in up to 30 days later.
 */
daily?: boolean | null,
/**
 * With `task`: the lesson task that a step is also done for.
 */
assignment?: string | null, task?: Size | null, };

export type Standing = {
/**
 * From 1, and the same for those who are level on every tie-break. It is 0 in the `you` of
 * someone who has been removed.
 */
rank: number,
/**
 * With the name that they entered under.
 */
player: Player,
/**
 * In a league: the score that ranks before points.
 */
exam?: number, points: number,
/**
 * Duels.
 */
won: number, drawn: number, lost: number,
/**
 * A forfeited leg counts only if they had moved in it. With none, they get no podium.
 */
legs_played: number,
/**
 * On the board, and not by forfeit.
 */
legs_won: number,
/**
 * Moves that gave a won position away.
 */
thrown: number,
/**
 * All their thinking time.
 */
time_ms: number, state: Participation, engine?: boolean,
/**
 * The latest leg of their duel under way. Left out between duels.
 */
match?: string, };

export type Status = "waiting" | "playing" | "finished";

export type Streak = { current: number, best: number, };

export type Task = { "kind": "position", game: Game, moves: Array<Move>, seat: Seat, bot: Level, } | { "kind": "puzzle", game: Game, moves: Array<Move>, seat: Seat, difficulty: number, seed: number, } | { "kind": "lesson", lesson: Kind, steps: number, only?: Array<number>, };

/**
 * The task that a match is a try at.
 */
export type TaskOfMatch = { assignment: string,
/**
 * Its index when the try began.
 */
task: number, pupil: string, };

/**
 * A complete `game` with its terms, a `puzzle` or a `lesson`.
 */
export type TaskRequest = { game?: GameRequest | null, moves?: Array<Move> | null,
/**
 * The pupil's; the one that can win if left out.
 */
seat?: Seat | null,
/**
 * `perfect` if left out.
 */
bot?: Level | null, puzzle?: PuzzleRequest | null, lesson?: Kind | null,
/**
 * Those of the lesson that are to be done, counted from 1. All if left out.
 */
steps?: Array<number> | null, };

/**
 * Each seat's time at the start, and what a move adds.
 */
export type TimeControl = { initial_ms: number, increment_ms: number, };

/**
 * One page of a list of tournaments, the newest first.
 */
export type TournamentPage = { tournaments: Array<TournamentSummary>,
/**
 * The `cursor` of the following page, if there is one.
 */
next: string | null, };

/**
 * What a list says of a tournament.
 */
export type TournamentSummary = { tournament: string,
/**
 * Six digits to join by. Null once it has finished, and for a class's.
 */
code: string | null,
/**
 * Whether it is a class's. Outside the class it has no `title`, and entrants are numbered.
 */
for_class: boolean,
/**
 * The class whose pupils alone may enter. Null for anyone outside it, as is its code.
 */
class: string | null, class_code: string | null, title: string | null, host: Player, format: Format, kind: Kind, difficulty: number | null, clock: TimeControl,
/**
 * An arena's length.
 */
duration_ms: number | null,
/**
 * How often each pair meets in a round robin.
 */
meetings: number | null, private: boolean, rated: boolean,
/**
 * Whether engines may enter.
 */
engines: boolean,
/**
 * Whether it is a league, in which an exam ranks before points.
 */
has_exam: boolean, status: Status,
/**
 * Whether it finished without a result.
 */
cancelled: boolean, entrants: number,
/**
 * When it begins by itself, in milliseconds since 1970. Null if it waits for its host.
 */
starts_at: number | null, began_at: number | null, ended_at: number | null, };

export type TournamentView = {
/**
 * Grows with every change.
 */
seq: number,
/**
 * Before a set start: how long until then, as of sending.
 */
starts_in_ms: number | null,
/**
 * In an arena that is playing: its time left, as of sending. It stays at 0 while the last
 * duels are played out.
 */
remaining_ms: number | null,
/**
 * Whether that time is standing still, because the server cannot store moves.
 */
outage: boolean,
/**
 * Whether new duels still begin.
 */
pairing: boolean,
/**
 * Duels under way.
 */
playing: number,
/**
 * In a round robin that has begun: the duels that have no result yet.
 */
duels_left: number | null,
/**
 * The latest legs of up to six duels under way, the leaders' first.
 */
boards: Array<string>,
/**
 * At most 100, the best first. Before the start they are in order of entry.
 */
standings: Array<Standing>,
/**
 * The `cursor` of the standings that follow, if there are more.
 */
next: string | null,
/**
 * On an entrant's socket, their own standing. Left out elsewhere.
 */
you?: Standing, tournament: string,
/**
 * Six digits to join by. Null once it has finished, and for a class's.
 */
code: string | null,
/**
 * Whether it is a class's. Outside the class it has no `title`, and entrants are numbered.
 */
for_class: boolean,
/**
 * The class whose pupils alone may enter. Null for anyone outside it, as is its code.
 */
class: string | null, class_code: string | null, title: string | null, host: Player, format: Format, kind: Kind, difficulty: number | null, clock: TimeControl,
/**
 * An arena's length.
 */
duration_ms: number | null,
/**
 * How often each pair meets in a round robin.
 */
meetings: number | null, private: boolean, rated: boolean,
/**
 * Whether engines may enter.
 */
engines: boolean,
/**
 * Whether it is a league, in which an exam ranks before points.
 */
has_exam: boolean, status: Status,
/**
 * Whether it finished without a result.
 */
cancelled: boolean, entrants: number,
/**
 * When it begins by itself, in milliseconds since 1970. Null if it waits for its host.
 */
starts_at: number | null, began_at: number | null, ended_at: number | null, };

export type TriesView = { assignment: string, pupil: string, task: number,
/**
 * The oldest first.
 */
tries: Array<Try>, };

/**
 * A match, or in a lesson one go at one step.
 */
export type Try = { match: string | null,
/**
 * In a lesson.
 */
step: number | null,
/**
 * Played from the position: in a lesson all of them, and otherwise those up to a `slip`.
 */
moves: Array<Move>,
/**
 * For a step whose goal is `value`.
 */
answer: number | null,
/**
 * When it ended, or else began, in milliseconds since 1970.
 */
at: number,
/**
 * Null while it is being played.
 */
solved: boolean | null,
/**
 * The plies at which a hint was taken.
 */
hints: Array<number>, slip: Slip | null, };

/**
 * A run of unpainted beads and what it is worth.
 */
export type ValuedRow = {
/**
 * Its first bead. The row goes upwards from it and may wrap past bead 0.
 */
start: number,
/**
 * The number of beads.
 */
length: number,
/**
 * Its Grundy value: the smallest value that no move in it can leave.
 */
value: number,
/**
 * The index in `rows` of its twin, or null. Twins are equally long, or both have room for
 * just one move.
 */
twin: number | null, };

/**
 * The mark that a move earns. `forced` means that it was the only legal move.
 */
export type Verdict = "forced" | "kept_the_win" | "gave_it_away" | "already_lost";

export type Vote = { move: Move, count: number, wins: boolean, };

/**
 * How a duel was decided. Later versions may add ways.
 */
export type WonBy = "wins" | "time" | "forfeit" | "draw";
