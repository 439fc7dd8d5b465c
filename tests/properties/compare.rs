//! Asks a case every question in many ways, and compares the answers with what is expected.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::TestCaseError;
use qsolve::{Answer, BigUint, Case, ErrorKind, Goal, Options, ShardResult, Solution, Strategy};

use crate::choices::Choices;

pub const STRATEGIES: [Strategy; 5] =
    [Strategy::Auto, Strategy::Links, Strategy::Bits, Strategy::Sweep, Strategy::Brute];
/// Longer lists are only counted.
const LONGEST_LISTING: usize = 1500;
/// When a run that may not suit a problem is given up. Its partial answer must still be true.
const PATIENCE: Duration = Duration::from_millis(100);

pub type Outcome<T = ()> = Result<T, TestCaseError>;

/// With an objective, all of this is about the optimal solutions.
pub struct Expected {
    pub count: BigUint,
    pub distinct: Option<BigUint>,
    pub optimum: Option<i128>,
    /// Every solution as [`spell`] gives it, in order.
    pub listing: Option<Vec<String>>,
    /// Whether it is so small that every strategy but brute force must finish.
    pub is_easy: bool,
}

pub fn spell_piece(row: u32, col: u32, piece: &str, colour: Option<usize>) -> String {
    format!("{piece}{}@{row},{col} ", colour.unwrap_or(0))
}

fn spell(solution: &Solution) -> String {
    let pieces = solution.pieces().into_iter();
    let pieces = pieces.map(|one| spell_piece(one.row, one.col, one.piece, one.colour));
    let options = solution.options().into_iter();
    let options = options.map(|option| format!("{option} "));
    pieces.chain(options).collect()
}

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
}

/// How a question is asked a second time.
#[derive(Clone, Copy, Debug)]
enum Again {
    Never,
    OnThreeThreads,
    InShards(u32),
}

const REPEATS: [Again; 6] = [
    Again::Never,
    Again::Never,
    Again::OnThreeThreads,
    Again::OnThreeThreads,
    Again::InShards(2),
    Again::InShards(5),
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
}

impl Expected {
    fn goals(&self, case: &Case, choices: &mut Choices) -> Vec<Goal> {
        let mut goals = vec![Goal::Count, Goal::Find(choices.pick(&[1, 2, 7]))];
        goals.extend(self.distinct.is_some().then_some(Goal::Distinct));
        goals.extend((case.goal() == Goal::Optimum).then_some(Goal::Optimum));
        goals.extend((self.count <= LONGEST_LISTING.into()).then_some(Goal::All));
        goals
    }

    fn count(&self, goal: Goal) -> Option<BigUint> {
        match goal {
            Goal::Optimum => None,
            Goal::Distinct => self.distinct.clone(),
            Goal::Find(most) => Some(self.count.clone().min(most.into())),
            _ => Some(self.count.clone()),
        }
    }

    fn admits(&self, solution: &String) -> bool {
        (self.listing.as_ref()).is_none_or(|listing| listing.contains(solution))
    }

    fn check(&self, goal: Goal, reply: &Reply) -> Outcome {
        let Reply { answer, listed } = reply;
        if !answer.is_complete() {
            prop_assert_eq!(answer.count(), None);
            prop_assert!(self.count(goal).is_none_or(|all| answer.at_least() <= all));
            prop_assert!(answer.optimum().is_none() || answer.optimum() == self.optimum);
            prop_assert!(listed.iter().all(|one| self.admits(one)), "{listed:?}");
            return Ok(());
        }
        prop_assert_eq!(answer.count(), self.count(goal));
        prop_assert_eq!(answer.optimum(), self.optimum);
        match goal {
            Goal::Optimum => {
                let witness = answer.best();
                prop_assert_eq!(witness.as_ref().and_then(Solution::value), self.optimum);
                let witness = witness.as_ref().map(spell);
                prop_assert!(witness.iter().all(|one| self.admits(one)), "{witness:?}");
            }
            Goal::Find(_) => {
                let different = listed.iter().collect::<BTreeSet<_>>().len();
                prop_assert_eq!(Some(different.into()), self.count(goal), "{:?}", listed);
                prop_assert_eq!(different, listed.len());
                prop_assert!(listed.iter().all(|one| self.admits(one)), "{listed:?}");
            }
            Goal::All => prop_assert_eq!(Some(listed), self.listing.as_ref()),
            _ => {}
        }
        Ok(())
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
        is_easy: false,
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
                may_give_up: !expected.is_easy || strategy == Strategy::Brute,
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
        assert!(2 * solvable > problems, "{solvable} of {problems} solvable");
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
    expected.check(goal, &reply)?;
    if !reply.answer.is_complete() {
        return Ok(false);
    }
    match again {
        Again::Never => {}
        Again::InShards(of) if !matches!(goal, Goal::Find(_) | Goal::All) => {
            if let Some(merged) = way.ask_shards(case, goal, of)? {
                expected.check(goal, &merged)?;
            }
        }
        _ => {
            let threaded = Way { threads: 3, ..way }.ask(case, goal)?;
            if let Some(threaded) = threaded.filter(|reply| reply.answer.is_complete()) {
                expected.check(goal, &threaded)?;
                prop_assert_eq!(threaded.output(goal), reply.output(goal));
            }
        }
    }
    Ok(true)
}
