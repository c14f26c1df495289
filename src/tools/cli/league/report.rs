//! A league's results, for a person, a script or a spreadsheet.

use serde_json::{Value, json};

use super::entrants::Entrant;
use crate::solver::terminal::{action, line, summary, title};
use crate::spreadsheet;
use crate::text::printable;
use crate::tools::cli::engine::{advice, fault_json, mistake_json};
use crate::tools::cli::results::{gist, paragraph, table};
use crate::tools::programs::exam::Mistake;
use crate::tools::remote::{Standing, Tournament};

/// What shells and runtimes say of a file that they cannot reach.
const LACKS_A_FILE: [&str; 5] = [
    "Permission denied",
    "No such file",
    "No module named",
    "Cannot find module",
    "ClassNotFoundException",
];
const OWN_FILES: &str = "It runs in a temporary folder, in a sandbox that lets it read only its own \
    files. Give an engine of several files a folder of its own, and name that in its command, as in \
    'java -cp ann Bot'.";

/// The standings, and then the engines that have none.
fn lines<'a>(
    view: &'a Tournament,
    entrants: &'a [Entrant],
) -> impl Iterator<Item = (Option<&'a Standing>, Option<&'a Entrant>)> {
    let ours = |own: &Standing| entrants.iter().find(|entrant| entrant.name == own.player.name);
    let is_ranked =
        |entrant: &Entrant| view.standings.iter().any(|own| own.player.name == entrant.name);
    let unranked = entrants.iter().filter(move |entrant| !is_ranked(entrant));
    let ranked = view.standings.iter().map(move |own| (Some(own), ours(own)));
    ranked.chain(unranked.map(|entrant| (None, Some(entrant))))
}

/// Rank, name, points, duels won and lost, legs won, wins thrown away, seconds and faults.
fn cells((standing, entrant): (Option<&Standing>, Option<&Entrant>)) -> [String; 9] {
    let faults = entrant.map(|own| own.record.borrow().faults()).unwrap_or_default();
    let name = standing.map(|own| &own.player.name).or(entrant.map(|own| &own.name));
    let figures =
        standing.map(|own| [own.rank, own.points, own.won, own.lost, own.legs_won, own.thrown]);
    let [rank, points, won, lost, legs, thrown] =
        figures.map(|all| all.map(|n| n.to_string())).unwrap_or_default();
    // Where the decimal mark is a comma, three decimals would be read as thousands.
    let seconds =
        standing.map(|own| format!("{:.2}", own.time_ms as f64 / 1e3)).unwrap_or_default();
    [rank, name.cloned().unwrap_or_default(), points, won, lost, legs, thrown, seconds, faults]
}

pub(super) fn text(view: &Tournament, entrants: &[Entrant], has_links: bool) -> String {
    let heads = ["Rank", "Engine", "Points", "Won", "Lost", "Legs", "Thrown", "Seconds", "Faults"];
    let standings = table(heads, lines(view, entrants).map(cells));
    format!("\n{}{standings}", details(entrants, has_links))
}

/// What went wrong for each engine. The league's own server takes its links with it.
pub(super) fn details(entrants: &[Entrant], has_links: bool) -> String {
    let (mut text, linked) = (String::new(), |link: &str| has_links.then(|| gist("Match", link)));
    for entrant in entrants {
        let (record, name) = (entrant.record.borrow(), printable(&entrant.given));
        let said = |said: &str| {
            (!said.trim().is_empty()).then(|| gist("It said", &entrant.own_words(said)))
        };
        if let Some(absence) = &record.absence {
            text += &format!("{name}: {}\n", absence.summary);
            text.extend(
                said(&absence.said).into_iter().chain([paragraph(&absence.reason), "\n".into()]),
            );
        }
        if let (Some((fault, link)), Some(program)) = (&record.first_fault, &entrant.program) {
            text += &format!("{name}: {}\n", fault.kind);
            text.extend(fault.input.as_ref().map(|input| format!("  Input     {input}\n")));
            text.extend(fault.kind.output().map(|output| gist("Got", output)));
            text.extend(
                [said(&fault.said), link.as_deref().and_then(linked)].into_iter().flatten(),
            );
            text.extend(advice(&fault.kind, program).map(|advice| paragraph(&advice)));
            if program.is_confined() && LACKS_A_FILE.iter().any(|words| fault.said.contains(words))
            {
                text += &paragraph(OWN_FILES);
            }
            text.push('\n');
        }
        if let Some((Mistake { scenario, made, analysis, reason, .. }, link)) =
            &record.first_mistake
        {
            text += &format!("{name}: the first win that it threw away\n");
            text += &gist("Start", &title(scenario.game));
            text += &gist("Position", &line(&scenario.position));
            text += &gist("Played", &action(*made));
            text += &gist("Winning", &summary(&analysis.winning_moves));
            text.extend(linked(link).into_iter().chain([paragraph(reason), "\n".into()]));
        }
    }
    text
}

pub(super) fn json(mut tournament: Value, entrants: &[Entrant], has_links: bool) -> String {
    let linked = |mut about: Value, link: Option<&String>| {
        about["link"] = json!(link.filter(|_| has_links));
        about
    };
    let engines = entrants.iter().map(|entrant| {
        let record = entrant.record.borrow();
        json!({
            "name": entrant.name,
            "engine": entrant.given,
            "absent": record.absence.as_ref().map(|absence| &absence.reason),
            "forfeits": record.forfeits,
            "fault": record.first_fault.as_ref().map(|(own, link)| linked(fault_json(own), link.as_ref())),
            "mistake": record.first_mistake.as_ref().map(|(own, link)| linked(mistake_json(own), Some(link))),
        })
    });
    if let Some(fields) = tournament.as_object_mut() {
        fields.remove("ref");
        fields.insert("league".into(), engines.collect());
    }
    format!("{tournament}\n")
}

pub(super) fn rows(view: &Tournament, entrants: &[Entrant]) -> Vec<Vec<String>> {
    let heads = "rank name points won lost legs_won thrown seconds faults engine first_thrown";
    let rows = lines(view, entrants).map(|row @ (_, entrant)| {
        let mut cells = Vec::from(cells(row));
        cells[1] = spreadsheet::text(&cells[1]);
        let thrown =
            entrant.and_then(|own| Some(describe(&own.record.borrow().first_mistake.as_ref()?.0)));
        cells.push(spreadsheet::text(entrant.map_or("", |own| &own.given)));
        cells.push(thrown.unwrap_or_default());
        cells
    });
    [heads.split(' ').map(String::from).collect()].into_iter().chain(rows).collect()
}

fn describe(Mistake { scenario, made, .. }: &Mistake) -> String {
    format!("{}; {}; played: {}", title(scenario.game), line(&scenario.position), action(*made))
}
