//! The passes, in order.

use std::sync::Arc;

use super::classes::Classes;
use super::compiled::{Compiled, Wanted, pricing};
use super::conditions::Conditions;
use super::context::Context;
use super::demand::Team;
use super::draft::Draft;
use super::error::Result;
use super::fold::Orbits;
use super::index::Index;
use super::{cliques, degrees, graph, lines, pigeonhole, rules, simplify, symmetry};
use crate::problem::Problem;
use crate::stop::Stop;

/// A matrix without subcases, costs or ranks.
pub(super) fn compile_whole(problem: &Problem, wanted: Wanted, stop: &Stop) -> Result<Compiled> {
    let context = &Context::new(problem, stop)?;
    translate(context, &Conditions::new(context, wanted)?, wanted)
}

pub(super) fn translate(
    context: &Context,
    conditions: &Conditions,
    wanted: Wanted,
) -> Result<Compiled> {
    let problem = context.problem;
    let (mut draft, teams) = write_draft(context, conditions)?;
    let mut index = Index::new(context, &draft)?;
    let findings = pigeonhole::deduce(context, &mut draft, &index, teams)?;
    let clash = simplify::simplify(context, &mut draft, &index)?;
    let mut impossible = findings.impossible.or(clash);

    let orbits = Orbits::new(context)?;
    let placements = context.options.ids().map(|option| context.options.placement(option));
    let costs: Option<Vec<_>> = pricing(problem).map(|cost| placements.map(cost).collect());
    let search = symmetry::Search {
        context,
        draft: &draft,
        index: &index,
        costs: costs.as_deref(),
        conditions,
        orbits: orbits.as_ref(),
        found: symmetry::Found::default(),
    };
    let mut found = search.run(wanted)?;
    drop(costs);

    let (mut folded_by, mut connections) = (None, Vec::new());
    if orbits.is_some() || !conditions.are_plain(context) {
        let plain = draft;
        draft = plain.rewritten(context, context.choices().len(), |&it| Some(it))?;
        let visited = degrees::surely_visited(context, &draft)?;
        impossible = impossible.or_else(|| degrees::obstacle(context, &visited));
        connections =
            conditions.write_auxiliaries(context, &mut draft, (&plain, &index), &visited)?;
        drop(plain);
        if let Some(orbits) = orbits {
            // An option that stood for several pieces would join them.
            match found.folded(&orbits).filter(|_| connections.is_empty()) {
                Some(folded) => {
                    (draft, found) = (orbits.fold(context, &draft)?, folded);
                    folded_by = Some(orbits.members);
                }
                None => orbits.tie(context, &mut draft)?,
            }
        }
        index = Index::new(context, &draft)?;
        let starved = pigeonhole::starved(problem, &draft, true);
        impossible = impossible.or(starved).or(simplify::simplify(context, &mut draft, &index)?);
    }

    let (mut matrix, origins) = draft.finish(context, index, impossible.is_some())?;
    matrix.connections = connections;
    let (names, symmetries) = found.generators.into_iter().unzip();
    (matrix.symmetries, matrix.equivalence) = (symmetries, found.equivalence);
    Ok(Compiled {
        matrix,
        placements: Arc::clone(&context.options),
        links: context.networks.linked_cells(),
        orbits: folded_by,
        origins,
        deductions: findings.deductions,
        symmetries: names,
        impossible,
        is_storable: wanted.storable || !conditions.have_hops(),
    })
}

/// Every plain item, and the sets of kinds that share lines. Sizes are checked before any is
/// written.
fn write_draft(context: &Context, conditions: &Conditions) -> Result<(Draft, Vec<Team>)> {
    let classes = Classes::new(context, conditions.plain_bans())?;
    let patterns = lines::patterns(context, &classes)?;
    let probes = graph::probes(context, &classes)?;
    rules::reserve(context)?;
    conditions.reserve(context)?;

    let mut draft = Draft::new(context.options.len());
    for pattern in &patterns {
        pattern.write(context, &mut draft)?;
    }
    if let Some(probes) = probes {
        let graph = graph::Leftovers::new(context, &classes, &probes)?;
        cliques::cover(context, &classes, graph, &mut draft)?;
    }
    rules::write(context, &mut draft)?;
    conditions.write_plain(context, &mut draft)?;
    let teams = patterns.iter().filter_map(lines::Pattern::team);
    Ok((draft, teams.collect()))
}
