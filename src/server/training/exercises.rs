//! The judges' problems: an input to run by hand, and the check of what it gave. No code is run.

use super::Study;
use super::study::Answer;
use crate::catalogue::{english, say};
use crate::games::judges::{Flaw, Judge};
use crate::rules::Game;
use crate::server::protocol::{
    CheckRequest, CheckedOutput, Code, Exercise, ExerciseList, OutputMistake, Problem,
};

impl Study {
    pub async fn exercises(&self) -> Answer {
        let describe = |judge: &Judge| Exercise {
            name: judge.name,
            title: judge.title,
            kind: judge.kind,
            limit: judge.limit,
            sample_input: judge.input(&judge.sample),
            sample_output: judge.output(&judge.sample),
            cases: judge.one_file().len(),
        };
        self.solve(move || Ok(ExerciseList { problems: Judge::ALL.iter().map(describe).collect() }))
            .await
    }

    /// A name for the file, and its text.
    pub async fn exercise_input(&self, name: &str) -> Result<(String, String), Problem> {
        let judge = find(name)?;
        let text = self.workers.run(|| judge.input(judge.one_file())).await?;
        Ok((format!("{}.txt", judge.name), text))
    }

    pub async fn check_output(&self, name: &str, request: CheckRequest) -> Answer {
        let judge = find(name)?;
        self.solve(move || {
            let cases = judge.one_file();
            let mistake = judge.mark_pasted(cases, &request.output).map(|flaw| {
                let Flaw { kind, case, expected, got, sentences } = flaw;
                let numbers = case.map(|at| cases[at]);
                OutputMistake {
                    kind,
                    case: case.map(|at| at + 1),
                    numbers,
                    game: numbers.and_then(|numbers| Game::from_numbers(judge.kind, numbers).ok()),
                    expected,
                    got,
                    reason: english(&sentences),
                    sentences,
                }
            });
            Ok(CheckedOutput { mistake })
        })
        .await
    }
}

fn find(name: &str) -> Result<&'static Judge, Problem> {
    Judge::named(name).ok_or_else(|| Problem::new(Code::NotFound, say!("error.no_such_problem")))
}
