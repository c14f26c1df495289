//! What each reader may see of a class.

use uuid::Uuid;

use super::store::{Class, Roll, Slots, Solved};
use crate::server::protocol::{AssignmentSummary, ClassSummary, ClassView, Pupil};

pub fn summary(class: &Class, reader: Uuid, you: Option<Pupil>) -> ClassSummary {
    let Class { id, teacher, title, code, is_open, archived, .. } = class.clone();
    let teaching = reader == teacher;
    let code = (teaching || you.is_some()).then_some(code);
    ClassSummary { id, title, code, open: is_open, archived, teaching, you }
}

pub fn is_inside(roll: &Roll, reader: Uuid) -> bool {
    roll.class.teacher == reader || roll.members.contains_key(&reader)
}

/// `solved` is the reader's.
pub fn class(roll: &Roll, reader: Uuid, solved: &Solved) -> ClassView {
    let you = roll.pupils.iter().find(|pupil| roll.members.get(&reader) == Some(&pupil.id));
    let (summary, is_inside) =
        (summary(&roll.class, reader, you.cloned()), is_inside(roll, reader));
    let listed = |(own, slots): &(AssignmentSummary, Slots)| AssignmentSummary {
        solved: slots.of.iter().filter(|&&slot| solved.contains(&(own.id, slot))).count() as u32,
        ..own.clone()
    };
    ClassView {
        pupils: if summary.teaching { roll.pupils.clone() } else { Vec::new() },
        assignments: roll.assignments.iter().filter(|_| is_inside).map(listed).collect(),
        tournament: roll.tournament.filter(|_| is_inside),
        question: roll.question.filter(|_| is_inside),
        summary,
    }
}
