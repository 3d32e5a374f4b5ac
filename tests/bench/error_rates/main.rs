//! Measures each method's null rate, false share and power on real tables with implanted changes.
//!
//! `cargo bench --bench error_rates -- [STUDIES] [METHOD…]` prints a table. `docs/validation.md` explains it.

mod designs;
mod pools;

use std::collections::BTreeMap;
use std::path::PathBuf;

use hlebox::analysis::{Extent, Run, Spec};
use hlebox::methods::{Findings, METHODS, MarkerRule};
use hlebox::numeric::random::{Purpose, key_of, stream};
use hlebox::stats::adjust::Adjustment;
use hlebox::stats::{Direction, Test};
use hlebox::study::Study;
use rayon::prelude::*;

use crate::designs::{PLANS, Plan, some_features};
use crate::pools::{HELD_OUT, Pool, TUNED};

/// A feature that a rule calls a marker, and whether it is called lower in the group that was changed.
type Marker = (usize, bool);

#[derive(Default)]
struct Tally {
    null_studies: f64,
    null_studies_with_markers: f64,
    markers: f64,
    false_markers: f64,
    changed_studies: f64,
    summed_false_share: f64,
    summed_power: f64,
}

impl Tally {
    fn add(&mut self, markers: &[Marker], changed: &[usize]) {
        if changed.is_empty() {
            self.null_studies += 1.0;
            self.null_studies_with_markers += f64::from(!markers.is_empty());
            return;
        }
        let found =
            markers.iter().filter(|(feature, is_lower)| *is_lower && changed.contains(feature)).count();
        self.markers += markers.len() as f64;
        self.false_markers += (markers.len() - found) as f64;
        self.summed_false_share += (markers.len() - found) as f64 / markers.len().max(1) as f64;
        self.changed_studies += 1.0;
        self.summed_power += found as f64 / changed.len() as f64;
    }
}

/// The rules that one method's findings can be read by, with the direction that each gives a feature.
fn directions(
    findings: &Findings,
    method: &'static str,
    feature: usize,
) -> Vec<(&'static str, Option<Direction>)> {
    let mut directions = vec![(method, findings.direction(feature))];
    if findings.rule.is_shuffled() {
        directions.push((
            "Paper's rule",
            findings.direction_by(MarkerRule::Interval { confidence: 0.95 }, feature),
        ));
        directions.extend(findings.test(Test::Mwu.id()).map(|test| {
            let finding = &findings.features[feature];
            let leaning = finding.cliffs_delta.map_or(finding.leaning, Direction::of);
            ("Rank test, BH", (test.p_values.get(Adjustment::Bh)[feature] <= 0.05).then_some(leaning))
        }));
    }
    directions
}

/// Gives the markers of each rule. A method that refuses the design has no rules.
fn markers(study: &Study, spec: &Spec) -> BTreeMap<&'static str, Vec<Marker>> {
    let mut markers: BTreeMap<_, Vec<Marker>> = BTreeMap::new();
    let Ok((run, works)) = Run::plan(study, spec, Extent::Findings) else { return markers };
    let outputs: Vec<_> =
        run.assignments.iter().map(|job| Some(works[job.work].run(job.step, &|_| ()))).collect();
    for (prepared, (findings, _)) in run.contrasts.iter().zip(run.findings(&outputs).expect("all outputs")) {
        for (index, feature) in prepared.features.tested.iter().enumerate() {
            for (rule, direction) in directions(&findings, spec.method().info().name, index) {
                let marker = |direction| {
                    let is_lower = prepared.contrast.test == "b" && direction == Direction::Reference;
                    (feature.name.parse().expect("a feature's place"), is_lower)
                };
                markers.entry(rule).or_default().extend(direction.map(marker));
            }
        }
    }
    markers
}

/// Every method sees the same studies. Half of them are null.
fn measure(
    pools: &[Pool],
    (name, plan): (&str, Plan),
    method: &str,
    studies: u32,
) -> BTreeMap<&'static str, Tally> {
    let spec = Spec { design: plan.design(), ..Spec::default().with_method(method) };
    let draws = (0..)
        .zip(pools)
        .filter(|(_, pool)| plan.fits(pool))
        .flat_map(|pool| (0..2 * studies).map(move |seed| (pool, seed)));
    let outcome = |((key, pool), seed): ((u64, &Pool), u32)| {
        let mut stream = stream(seed, Purpose::Simulation, key_of(name) ^ key);
        let changed = if seed % 2 == 0 { Vec::new() } else { some_features(pool, &mut stream) };
        (markers(&plan.draw(pool, &changed, &mut stream), &Spec { seed, ..spec.clone() }), changed)
    };
    let outcomes: Vec<_> = draws.collect::<Vec<_>>().into_par_iter().with_max_len(1).map(outcome).collect();
    let mut tallies: BTreeMap<_, Tally> = BTreeMap::new();
    for (rules, changed) in outcomes {
        for (rule, markers) in rules {
            tallies.entry(rule).or_default().add(&markers, &changed);
        }
    }
    tallies
}

fn main() {
    let mut words = std::env::args().skip(1).filter(|word| word != "--bench");
    let studies = words.next().map_or(50, |word| word.parse().expect("a number of studies"));
    let wanted: Vec<String> = words.collect();
    let data = PathBuf::from(std::env::var("HLEBOX_DATA").unwrap_or("../shared".into())).join("data");

    println!(
        "tables\tdesign\trule\tnull_studies\tnull_rate\tmarkers\tmean_false_share\tpooled_false_share\tpower"
    );
    for (tables, sources) in [("held out", &HELD_OUT[..]), ("tuned", &TUNED[..])] {
        let pools: Vec<Pool> = sources.iter().map(|&source| Pool::read(&data, source)).collect();
        let methods = METHODS.iter().map(|method| method.info().id);
        for method in methods.filter(|id| wanted.is_empty() || wanted.iter().any(|word| word == id)) {
            for plan in PLANS {
                for (rule, tally) in measure(&pools, plan, method, studies) {
                    println!(
                        "{tables}\t{}\t{rule}\t{}\t{:.3}\t{}\t{:.3}\t{:.3}\t{:.3}",
                        plan.0,
                        tally.null_studies,
                        tally.null_studies_with_markers / tally.null_studies,
                        tally.markers,
                        tally.summed_false_share / tally.changed_studies,
                        tally.false_markers / tally.markers.max(1.0),
                        tally.summed_power / tally.changed_studies
                    );
                }
            }
        }
    }
}
