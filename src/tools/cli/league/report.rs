//! A league's results, for a person, a script or a spreadsheet.

use serde_json::{Map, Value, json};

use super::entrants::Entrant;
use crate::solver::terminal::{action, line, summary, title};
use crate::spreadsheet::Cell;
use crate::text::printable;
use crate::tools::cli::engine::{advice, fault_json, mistake_json};
use crate::tools::cli::results::{gist, paragraph, table};
use crate::tools::programs::engine::Fault;
use crate::tools::programs::exam::Mistake;
use crate::tools::remote::{Standing, Tournament};

type Line<'a> = (Option<&'a Standing>, Option<&'a Entrant>);

/// The standings, and then the engines that have none.
fn lines<'a>(view: &'a Tournament, entrants: &'a [Entrant]) -> impl Iterator<Item = Line<'a>> {
    let ours = |own: &Standing| entrants.iter().find(|entrant| entrant.name == own.player.name);
    let is_ranked =
        |entrant: &Entrant| view.standings.iter().any(|own| own.player.name == entrant.name);
    let unranked = entrants.iter().filter(move |entrant| !is_ranked(entrant));
    let ranked = view.standings.iter().map(move |own| (Some(own), ours(own)));
    ranked.chain(unranked.map(|entrant| (None, Some(entrant))))
}

/// The rank, the exam, the points, the duels won, drawn and lost, the legs won and the wins thrown away.
fn figures((standing, _): Line) -> [Option<u32>; 8] {
    let Some(own) = standing else { return [None; 8] };
    let mut all =
        [own.rank, 0, own.points, own.won, own.drawn, own.lost, own.legs_won, own.thrown].map(Some);
    all[1] = own.exam;
    all
}

fn name((standing, entrant): Line) -> String {
    standing
        .map(|own| &own.player.name)
        .or(entrant.map(|own| &own.name))
        .cloned()
        .unwrap_or_default()
}

fn faults((_, entrant): Line) -> String {
    entrant.map(|own| own.record.borrow().faults(own.exam_fault())).unwrap_or_default()
}

impl Entrant {
    fn exam_fault(&self) -> Option<&Fault> {
        self.sitter.as_ref()?.transcript.fault()
    }

    fn exam_mistake(&self) -> Option<(&str, &Mistake)> {
        self.sitter.as_ref()?.transcript.mistake()
    }
}

pub(super) fn text(view: &Tournament, entrants: &[Entrant], has_links: bool) -> String {
    let heads =
        ["Rank", "Engine", "Exam", "Points", "Won", "Drawn", "Lost", "Legs", "Thrown", "Faults"];
    let row = |line| {
        let mut cells =
            Vec::from(figures(line).map(|own| own.map_or(String::new(), |own| own.to_string())));
        cells.insert(1, name(line));
        [cells, vec![faults(line)]].concat()
    };
    format!("\n{}{}\n", details(entrants, has_links), table(&heads, lines(view, entrants).map(row)))
}

/// What went wrong for each engine. The league's own server takes its links with it.
pub(super) fn details(entrants: &[Entrant], has_links: bool) -> String {
    let linked = |link: Option<&String>| link.filter(|_| has_links).map(|own| gist("Match", own));
    let mut text = String::new();
    for entrant in entrants {
        let (record, name) = (entrant.record.borrow(), printable(&entrant.given));
        let said = |said: &str| {
            let own = entrant.sitter.as_ref().map_or(said.into(), |own| own.own_words(said));
            (!said.trim().is_empty()).then(|| gist("It said", &own))
        };
        if let Some(absence) = &record.absence {
            text += &format!("{name}: {}\n", absence.summary);
            text.extend(
                said(&absence.said).into_iter().chain([paragraph(&absence.reason), "\n".into()]),
            );
        }
        let Some(sitter) = &entrant.sitter else { continue };
        if let Some(fault) = record.fault.as_ref().map(|own| &own.0).or(entrant.exam_fault()) {
            text += &format!("{name}: {}\n", fault.kind);
            text.extend(fault.input.as_ref().map(|input| format!("  Input     {input}\n")));
            text.extend(fault.kind.output().map(|output| gist("Got", output)));
            text.extend(
                said(&fault.said)
                    .into_iter()
                    .chain(linked(record.fault.as_ref().map(|own| &own.1))),
            );
            let advice = advice(&fault.kind, &sitter.memory.program);
            let refusal = Some(sitter.refusal(&fault.said).trim()).filter(|own| !own.is_empty());
            text.extend(advice.as_deref().into_iter().chain(refusal).map(paragraph));
            text.push('\n');
        }
        let in_the_exam = entrant
            .exam_mistake()
            .map(|(group, own)| (format!("the exam's {group} group"), own, None));
        let in_play = record.mistake.as_ref().filter(|_| has_links || in_the_exam.is_none());
        let in_play = in_play.map(|(own, link)| ("a duel".into(), own, Some(link)));
        for (place, Mistake { scenario, made, analysis, reason, .. }, link) in
            in_the_exam.into_iter().chain(in_play)
        {
            text += &format!("{name}: a win that it threw away in {place}\n");
            text += &gist("Start", &title(scenario.game));
            text += &gist("Position", &line(&scenario.position));
            text += &gist("Played", &action(*made));
            text += &gist("Winning", &summary(&analysis.winning_moves));
            text.extend(linked(link).into_iter().chain([paragraph(reason), "\n".into()]));
        }
    }
    text
}

/// `more` are further fields.
pub(super) fn json(
    mut tournament: Value,
    entrants: &[Entrant],
    has_links: bool,
    more: [(&str, Value); 2],
) -> String {
    let linked = |mut about: Value, link: Option<&String>| {
        about["link"] = json!(link.filter(|_| has_links));
        about
    };
    let engines = entrants.iter().map(|entrant| {
        let (record, exam) =
            (entrant.record.borrow(), entrant.sitter.as_ref().map(|own| &own.transcript));
        let fault = record.fault.as_ref().map(|(own, link)| (own, Some(link)));
        let fault = fault.or(entrant.exam_fault().map(|own| (own, None)));
        let mistake = record.mistake.as_ref().map(|(own, link)| (own, Some(link)));
        let mistake = mistake.or(entrant.exam_mistake().map(|own| (own.1, None)));
        let groups = exam.map(|own| {
            Map::from_iter(own.passes().map(|(name, is_so)| (name.into(), is_so.into())))
        });
        json!({
            "name": entrant.name,
            "engine": entrant.given,
            "absent": record.absence.as_ref().map(|absence| &absence.reason),
            "exam": exam.map(|own| own.score()),
            "passed": groups,
            "forfeits": record.forfeits,
            "fault": fault.map(|(own, link)| linked(fault_json(own), link)),
            "mistake": mistake.map(|(own, link)| linked(mistake_json(own), link)),
        })
    });
    if let Some(fields) = tournament.as_object_mut() {
        fields.remove("ref");
        fields.insert("league".into(), engines.collect());
        fields.extend(more.map(|(name, value)| (name.into(), value)));
    }
    format!("{tournament}\n")
}

pub(super) fn rows(view: &Tournament, entrants: &[Entrant]) -> Vec<Vec<Cell>> {
    let heads = "rank name exam points won drawn lost legs_won thrown faults engine first_thrown";
    let rows = lines(view, entrants).map(|line @ (_, entrant)| {
        let mut cells = Vec::from(figures(line).map(|own| own.map_or(Cell::Blank, Cell::from)));
        cells.insert(1, name(line).into());
        let mistake = entrant.and_then(|own| match own.exam_mistake() {
            Some((_, mistake)) => Some(describe(mistake)),
            None => own.record.borrow().mistake.as_ref().map(|own| describe(&own.0)),
        });
        let words = [Some(faults(line)), entrant.map(|own| own.given.clone()), mistake];
        cells.extend(words.map(|own| own.map_or(Cell::Blank, Cell::from)));
        cells
    });
    [heads.split(' ').map(|own| own.to_owned().into()).collect()].into_iter().chain(rows).collect()
}

fn describe(Mistake { scenario, made, .. }: &Mistake) -> String {
    format!("{}; {}; played: {}", title(scenario.game), line(&scenario.position), action(*made))
}
