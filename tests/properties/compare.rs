//! Asks a case every question in many ways, and compares the answers with what is expected.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::TestCaseError;
use qsolve::{Answer, BigUint, Case, Checkpoint, ErrorKind, Goal, Options, ShardResult, Strategy};

use crate::choices::Choices;
use crate::expected::{Expected, LONGEST_LISTING, spell};

pub const STRATEGIES: [Strategy; 6] = [
    Strategy::Auto,
    Strategy::Links,
    Strategy::Bits,
    Strategy::Sweep,
    Strategy::Clauses,
    Strategy::Brute,
];
/// When a run that may not suit a problem is given up. Its partial answer must still be true.
const PATIENCE: Duration = Duration::from_millis(100);

const FIRST_STAGE: Duration = Duration::from_micros(150);

pub type Outcome<T = ()> = Result<T, TestCaseError>;

#[derive(Clone, Copy, Debug)]
struct Way {
    strategy: Strategy,
    symmetry: bool,
    memory: usize,
    seed: u64,
    threads: usize,
    may_give_up: bool,
}

impl Way {
    fn options(self) -> Options {
        let options = Options::new()
            .strategy(self.strategy)
            .symmetry(self.symmetry)
            .memory_limit(self.memory)
            .seed(self.seed)
            .threads(self.threads);
        match self.may_give_up {
            true => options.time_limit(PATIENCE),
            false => options,
        }
    }

    /// Only a forced strategy other than links may refuse, and only as unsupported.
    fn allow<T>(self, result: qsolve::Result<T>) -> Outcome<Option<T>> {
        let is_universal = matches!(self.strategy, Strategy::Auto | Strategy::Links);
        match result {
            Ok(answer) => Ok(Some(answer)),
            Err(error) if error.kind() == ErrorKind::Stopped && self.may_give_up => Ok(None),
            Err(error) if error.kind() == ErrorKind::Unsupported && !is_universal => Ok(None),
            Err(error) => Err(TestCaseError::fail(format!("{self:?}: {error}"))),
        }
    }

    fn ask(self, case: &Case, goal: Goal) -> Outcome<Option<Reply>> {
        let mut listed = Vec::new();
        let answer = case.visit(goal, &self.options(), |solution| {
            listed.push(spell(&solution));
            ControlFlow::Continue(())
        });
        let answer = self.allow(answer)?;
        prop_assert!(self.may_give_up || answer.iter().all(Answer::is_complete));
        Ok(answer.map(|answer| Reply { answer, listed }))
    }

    /// Each shard runs on its own number of threads and with its own memory.
    fn ask_shards(self, case: &Case, goal: Goal, of: u32) -> Outcome<Option<Reply>> {
        let mut shards = Vec::new();
        for index in 1..=of {
            let (threads, memory) = [(1, self.memory), (3, 1 << 28)][index as usize % 2];
            let options = self.options().threads(threads).memory_limit(memory);
            match self.allow(case.solve_shard(goal, index, of, &options))? {
                Some(shard) if shard.is_complete() => shards.push(shard),
                _ => return Ok(None),
            }
        }
        let merged = ShardResult::merge(&shards);
        let mut merged = merged.map_err(|error| TestCaseError::fail(error.to_string()))?;
        let listed = Vec::new();
        Ok(merged.pop().map(|answer| Reply { answer, listed }))
    }

    /// Stops the run later and later, and each time goes on from its checkpoint.
    fn ask_in_stages(self, case: &Case, goal: Goal) -> Outcome<Option<Reply>> {
        let folder = tempfile::tempdir()?;
        let limits = std::iter::successors(Some(FIRST_STAGE), |&limit| Some(2 * limit));
        for limit in limits.take_while(|&limit| limit <= PATIENCE) {
            let mut checkpoint = Checkpoint::open(folder.path().join("run"))?;
            let options = self.options().time_limit(limit);
            let answer =
                Self { may_give_up: true, ..self }.allow(checkpoint.solve(case, goal, &options))?;
            if let Some(answer) = answer.filter(Answer::is_complete) {
                return Ok(Some(Reply { answer, listed: Vec::new() }));
            }
        }
        Ok(None)
    }
}

/// How a question is asked a second time.
#[derive(Clone, Copy, Debug)]
enum Again {
    Never,
    OnThreeThreads,
    InShards(u32),
    InStages,
}

const REPEATS: [Again; 7] = [
    Again::Never,
    Again::Never,
    Again::OnThreeThreads,
    Again::OnThreeThreads,
    Again::InShards(2),
    Again::InShards(5),
    Again::InStages,
];

struct Reply {
    answer: Answer,
    listed: Vec<String>,
}

impl Reply {
    /// All that a user sees of it.
    fn output(&self, goal: Goal) -> (Option<String>, &[String]) {
        let witness = self.answer.best().filter(|_| goal == Goal::Optimum);
        (witness.as_ref().map(spell), &self.listed)
    }

    fn check(&self, goal: Goal, expected: &Expected) -> Outcome {
        expected.check(goal, &self.answer, &self.listed)
    }
}

const PLAIN_LINKS: Way = Way {
    strategy: Strategy::Links,
    symmetry: false,
    memory: 1 << 28,
    seed: 0,
    threads: 1,
    may_give_up: true,
};

fn ask_plain_links(case: &Case, goal: Goal) -> Outcome<Reply> {
    let reply = PLAIN_LINKS.ask(case, goal)?;
    let whole = reply.filter(|reply| reply.answer.is_complete());
    whole.ok_or(TestCaseError::reject("too slow"))
}

/// Compares only the count, or the distinct count if the file asks for that.
pub fn stated_count(case: &Case, expected: &Expected) -> Outcome {
    let goal = if case.goal() == Goal::Distinct { Goal::Distinct } else { Goal::Count };
    expected.check(goal, &case.solve(goal, &Options::new().threads(1))?, &[])
}

/// Compares only the count and the optimum of the default settings with those of plain links.
pub fn planned_count(case: &Case) -> Outcome {
    let plain = ask_plain_links(case, Goal::Count)?.answer;
    let planned = case.count(&Options::new().threads(1))?;
    prop_assert_eq!(planned.count(), plain.count());
    prop_assert_eq!(planned.optimum(), plain.optimum());
    Ok(())
}

/// What links finds without symmetry, on one thread.
pub fn by_plain_links(case: &Case) -> Outcome<Expected> {
    let ask = |goal| ask_plain_links(case, goal);
    let counted = ask(Goal::Count)?.answer;
    let count = counted.at_least();
    let listing = (count <= LONGEST_LISTING.into()).then(|| ask(Goal::All));
    Ok(Expected {
        count,
        distinct: ask(Goal::Distinct)?.answer.count(),
        optimum: counted.optimum(),
        listing: listing.transpose()?.map(|reply| reply.listed),
        ..Expected::default()
    })
}

/// A record of what the comparisons really exercised.
#[derive(Default)]
pub struct Runs {
    problems: Cell<usize>,
    solvable: Cell<usize>,
    /// A strategy for each problem with solutions that it counted.
    counted: RefCell<Vec<Strategy>>,
}

impl Runs {
    pub fn compare(&self, case: &Case, expected: &Expected, choices: &mut Choices) -> Outcome {
        let is_solvable = expected.count > BigUint::ZERO;
        self.problems.update(|count| count + 1);
        (self.solvable).update(|count| count + usize::from(is_solvable));
        let goals = expected.goals(case, choices);
        for strategy in STRATEGIES {
            let way = Way {
                strategy,
                symmetry: !choices.percent(30),
                memory: choices.pick(&[1 << 28, 1 << 28, 1 << 16, 4096, 1]),
                seed: choices.pick(&[0, 0, 1, 99]),
                threads: 1,
                may_give_up: !expected.is_easy
                    || strategy == Strategy::Brute
                    || (strategy == Strategy::Sweep && expected.may_be_wide),
            };
            for &goal in &goals {
                let again = choices.pick(&REPEATS);
                let outcome = compare_goal(case, expected, way, goal, again);
                let answered = outcome.map_err(|error| {
                    TestCaseError::fail(format!("{goal:?}, {way:?}, {again:?}: {error}"))
                })?;
                if goal == Goal::Count && answered && is_solvable {
                    self.counted.borrow_mut().push(strategy);
                }
            }
        }
        Ok(())
    }

    /// Fails if refusals or empty answers have made the comparisons hollow.
    pub fn assert_varied(&self, strategies: &[Strategy]) {
        let (problems, solvable) = (self.problems.get(), self.solvable.get());
        assert!(4 * solvable > problems, "{solvable} of {problems} solvable");
        for strategy in strategies {
            let counted = self.counted.borrow();
            let runs = counted.iter().filter(|other| *other == strategy).count();
            assert!(4 * runs > solvable, "{strategy:?} ran on {runs}/{solvable}");
        }
    }
}

/// Returns whether there was a whole answer.
fn compare_goal(
    case: &Case,
    expected: &Expected,
    way: Way,
    goal: Goal,
    again: Again,
) -> Outcome<bool> {
    let Some(reply) = way.ask(case, goal)? else {
        return Ok(false);
    };
    reply.check(goal, expected)?;
    if !reply.answer.is_complete() {
        return Ok(false);
    }
    let is_split = matches!(goal, Goal::Count | Goal::Distinct | Goal::Optimum);
    match again {
        Again::Never => {}
        Again::InShards(of) if is_split => {
            way.ask_shards(case, goal, of)?.map(|it| it.check(goal, expected)).transpose()?;
        }
        Again::InStages if is_split => {
            way.ask_in_stages(case, goal)?.map(|it| it.check(goal, expected)).transpose()?;
        }
        _ => {
            let threaded = Way { threads: 3, ..way }.ask(case, goal)?;
            if let Some(threaded) = threaded.filter(|reply| reply.answer.is_complete()) {
                threaded.check(goal, expected)?;
                prop_assert_eq!(threaded.output(goal), reply.output(goal));
            }
        }
    }
    Ok(true)
}
