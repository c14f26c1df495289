//! Classes, their assignments and their marks: what is asked, and what is seen.

use uuid::Uuid;

use super::{Mark, Task, Try};
use crate::rules::{GameRequest, Kind, Move, Seat, Size};
use crate::solver::Level;

fields! {
    pub struct OpenClass {
        /// Up to 60 characters.
        pub title: String,
        /// As in `create`.
        pub key: Option<String>,
    }

    pub struct AboutClass {
        /// An id or a code.
        pub class: String,
    }

    pub struct ReadClass {
        /// An id or a code.
        pub class: String,
        /// Has the teacher or a pupil sent it again as it changes, in place of any other class.
        pub follow: Option<bool>,
        /// Asks for `changes` in place of each later `class`. It implies `follow`.
        pub changes: Option<bool>,
    }

    pub struct ChangeClass {
        pub class: String,
        pub title: Option<String>,
        /// Whether new pupils may enrol.
        pub open: Option<bool>,
        /// An archived class takes no pupils and no tries.
        pub archived: Option<bool>,
    }

    pub struct AddPupils {
        pub class: String,
        /// Each up to 48 characters. No two pupils' may differ only in case.
        pub names: Vec<String>,
        /// As in `create`.
        pub key: Option<String>,
    }

    pub struct AboutPupil {
        pub class: String,
        pub pupil: Uuid,
    }

    pub struct ChangePupil {
        pub class: String,
        pub pupil: Uuid,
        pub name: Option<String>,
        /// Whoever acts as the pupil must then come back by the new code.
        pub new_code: Option<bool>,
    }

    pub struct Enrol {
        /// The class's.
        pub code: String,
        /// Up to 24 characters.
        pub name: String,
        /// Not needed, since enrolling again under the same name changes nothing.
        pub key: Option<String>,
    }

    pub struct ComeBack {
        /// The pupil's.
        pub code: String,
    }

    pub struct Recognise {
        /// Up to 100.
        pub pupils: Vec<KnownPupil>,
    }

    pub struct KnownPupil {
        pub id: Uuid,
        /// The pupil's.
        pub code: String,
    }

    pub struct Assign {
        pub class: String,
        /// Up to 60 characters.
        pub title: String,
        /// Up to 2,000 characters, on any number of lines.
 pub instructions: Option<String>,
/// From 1 to 30.
 pub tasks: Vec<TaskRequest>,
        /// Milliseconds since 1970. Work after it counts, and is marked late.
        pub due_at: Option<Size>,
        /// Whether pupils may take hints; true if left out.
        pub hints: Option<bool>,
        /// As in `create`.
        pub key: Option<String>,
    }

    /// A complete `game` with its terms, a `puzzle` or a `lesson`.
    pub struct TaskRequest {
        pub game: Option<GameRequest>,
        pub moves: Option<Vec<Move>>,
        /// The pupil's; the one that can win if left out.
        pub seat: Option<Seat>,
        /// `perfect` if left out.
        pub bot: Option<Level>,
        pub puzzle: Option<PuzzleRequest>,
        pub lesson: Option<Kind>,
 /// Those of the lesson that are to be done, counted from 1. All if left out.
 pub steps: Option<Vec<u8>>,
 }

    pub struct PuzzleRequest {
        pub kind: Kind,
        pub difficulty: u8,
        /// Drawn if left out of a task.
        pub seed: Option<u32>,
    }

    pub struct AboutAssignment {
        pub assignment: String,
    }

    pub struct ChangeAssignment {
        pub assignment: String,
        pub title: Option<String>,
        /// Blank takes them away.
 pub instructions: Option<String>,
 /// All of them. One that is as it was keeps its marks, wherever it now stands.
 pub tasks: Option<Vec<TaskRequest>>,
 /// 0 takes the due date away.
        pub due_at: Option<Size>,
        pub hints: Option<bool>,
    }

    pub struct Attempt {
        pub assignment: String,
        /// An index into its `tasks`.
        pub task: Size,
        /// As in `create`.
        pub key: Option<String>,
    }

    pub struct ReadMarks {
        pub assignment: String,
        /// Has them sent again as they change, in place of any other marks.
        pub follow: Option<bool>,
        /// Asks for `changes` in place of each later `marks`. It implies `follow`.
        pub changes: Option<bool>,
    }

    pub struct ExportMarks {
        pub assignment: String,
        /// The language of the headings and results, such as `zh`. The default is English.
        pub lang: Option<String>,
        /// Pupils' ids, in the order of the rows. Any others follow by name.
        pub order: Option<Vec<Uuid>>,
    }

    pub struct ExportGradebook {
        pub class: String,
        /// Leaves out the others.
        pub assignment: Option<Uuid>,
        /// As in `export_marks`.
        pub lang: Option<String>,
        pub order: Option<Vec<Uuid>>,
    }

    pub struct ReadTries {
        pub assignment: String,
        pub task: Size,
        /// One's own if left out.
        pub pupil: Option<Uuid>,
    }
}

views! {
    pub struct ClassSummary {
        #[serde(rename = "class")]
        pub id: Uuid,
        pub title: String,
        /// Six letters and digits to enrol by. Null for an outsider who did not ask by it.
        pub code: Option<String>,
        pub open: bool,
        pub archived: bool,
        /// Whether the reader is its teacher.
        pub teaching: bool,
        /// The pupil that the reader acts as.
        pub you: Option<Pupil>,
    }

    pub struct Pupil {
        pub id: Uuid,
        pub name: String,
        /// Eight letters and digits to come back by. Only the pupil and the teacher are shown it.
        pub code: String,
 /// Whether any player acts as them.
 pub has_come: bool,
 }

 pub struct ClassView {
        #[serde(flatten)]
        pub summary: ClassSummary,
        /// For the teacher, in order of enrolment. Empty for anyone else.
        pub pupils: Vec<Pupil>,
        /// For the teacher and the pupils, the newest first.
        pub assignments: Vec<AssignmentSummary>,
        /// For the teacher and the pupils: the class's latest tournament, which may be over.
        pub tournament: Option<Uuid>,
 /// For the teacher and the pupils: the one that is being asked.
 pub question: Option<Uuid>,
    }

    pub struct AssignmentSummary {
        #[serde(rename = "assignment")]
        pub id: Uuid,
        pub title: String,
        /// Milliseconds since 1970.
        pub due_at: Option<i64>,
        pub hints: bool,
        pub task_count: u32,
        /// How many of them the reader had solved, when the class was last asked for.
        pub solved: u32,
    }

    pub struct AssignmentView {
        #[serde(rename = "assignment")]
        pub id: Uuid,
        pub class: ClassSummary,
 pub title: String,
 pub instructions: Option<String>,
        /// Milliseconds since 1970.
        pub due_at: Option<i64>,
        pub hints: bool,
        pub tasks: Vec<Task>,
        /// A pupil's own, by task. Empty for anyone else.
        pub marks: Vec<Mark>,
    }

    pub struct MarksView {
        pub assignment: Uuid,
        /// In order of enrolment.
        pub pupils: Vec<PupilMarks>,
    }

    pub struct PupilMarks {
        pub id: Uuid,
        pub name: String,
        pub tasks: Vec<Mark>,
    }

    pub struct TriesView {
        pub assignment: Uuid,
        pub pupil: Uuid,
        pub task: u8,
        /// The oldest first.
        pub tries: Vec<Try>,
    }

    /// The task that a match is a try at.
    #[derive(Copy)]
    pub struct TaskOfMatch {
        pub assignment: Uuid,
 /// Its index when the try began.
 pub task: u8,
 pub pupil: Uuid,
 }
}
