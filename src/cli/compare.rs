//! `qsolve compare`.

use std::time::Instant;

use qsolve::{Answer, Error, ErrorKind, Presentation, Question, Result, words};

use super::args::CompareArgs;
use super::console::Console;
use super::quantities::duration;
use super::status::Status;
use super::values::STRATEGIES;

pub(super) fn run(arguments: &CompareArgs, console: &Console) -> Result<Status> {
    let case = arguments.goal.adapt(arguments.case.load(console)?)?;
    let options = arguments.search.options().time_limit(arguments.time_limit);
    let numbers_alone = Presentation::default().quiet(true);
    let question = Question::new(case, arguments.goal.goal(), numbers_alone, &options)?;
    let mut rows = vec![["strategy", "answer", "steps", "time"].map(String::from).into()];
    let (mut results, mut remarks) = (Vec::new(), Vec::new());
    for (name, strategy, _) in STRATEGIES {
        let started = Instant::now();
        match question.case().solve(question.goal(), &options.clone().strategy(strategy)) {
            Ok(answer) => {
                let (steps, time) = (words::grouped(answer.steps()), started.elapsed());
                rows.push(vec![name.into(), answer.to_string(), steps, duration(time)]);
                if !answer.is_complete() {
                    console.note(&format!("{name} was stopped by the time limit"));
                }
                remarks.extend(
                    answer.why_impossible().map(|why| format!("no search is needed: {why}")),
                );
                results.push((name, answer));
            }
            Err(error) if error.kind() == ErrorKind::Unsupported => {
                remarks.push(format!("{name} does not apply: {error}"));
            }
            Err(error) => return Err(error),
        }
    }
    console.print(&words::table(&rows, &[2, 3]));
    remarks.dedup();
    remarks.iter().for_each(|remark| console.note(remark));
    let finished = agreeing(&results)?;
    console.note(&match finished {
        0 => "no strategy finished; raise `--time-limit`".to_owned(),
        1 => "only one strategy finished; raise `--time-limit` to compare".to_owned(),
        _ => format!("the {finished} strategies that finished agree"),
    });
    Ok(if finished == 0 { Status::Stopped } else { Status::Answered })
}

/// How many finished, if none contradicts another.
fn agreeing(results: &[(&str, Answer)]) -> Result<usize> {
    let finished = || results.iter().filter(|(_, answer)| answer.is_complete());
    for (name, whole) in finished() {
        if let Some((other, _)) = results.iter().find(|(_, other)| !other.agrees_with(whole)) {
            let message = format!("the strategies {name} and {other} disagree");
            let error = Error::new(ErrorKind::Internal, message);
            return Err(error.with_note("this is a fault in qsolve, and not in the problem"));
        }
    }
    Ok(finished().count())
}
