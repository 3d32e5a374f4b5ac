//! Distances between samples: an ordination and three tests for each metric.

use serde::{Deserialize, Serialize};

use super::ALPHA;
use crate::cells;
use crate::design::{Refusal, column};
use crate::diversity::permutation::{self, PERMUTATIONS, TESTS, TestOutcome};
use crate::diversity::{Metric, Ordination, Phylogeny};
use crate::numeric::Sorted;
use crate::prepare::Community;
use crate::present::exhibits::Exhibit;
use crate::present::plot::{Dot, Ink, Ruler, Series, Style, Xy};
use crate::present::tables::Sheet;
use crate::study::{Column, Note, Study};
use crate::text::{percent, significant};

const MOST_COLOURS: usize = 11;
const NO_VALUE: &str = "No value";

#[derive(Serialize, Deserialize)]
pub struct Beta {
    community: Community,
    phylogeny: Option<Phylogeny>,
    metrics: Vec<Metric>,
    colours: Colours,
    notes: Vec<Note>,
    seed: u32,
}

#[derive(Serialize, Deserialize)]
struct Colours {
    legend: Vec<String>,
    /// Each sample's place in the legend.
    entries: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
pub enum BetaPiece {
    Ordination(Ordination),
    /// There is an outcome for each of [`TESTS`].
    Tests([TestOutcome; 3]),
}

/// Many numbers go by quartile. Of many labels, the commonest keep a colour of their own.
fn colours(column: &Column, community: &Community) -> Colours {
    let codes =
        || community.samples.iter().map(|sample| column.codes[sample.index].map(|code| code as usize));
    let mut sizes = vec![0_usize; column.labels.len()];
    codes().flatten().for_each(|code| sizes[code] += 1);
    let mut used: Vec<usize> = (0..sizes.len()).filter(|&code| sizes[code] > 0).collect();
    let (mut names, entry_of): (Vec<String>, Vec<usize>) = match column
        .measurements()
        .filter(|_| used.len() > MOST_COLOURS)
    {
        Some(numbers) => {
            let values = Sorted::new(&codes().flatten().map(|code| numbers[code]).collect::<Vec<_>>());
            let edges = [0.0, 0.25, 0.5, 0.75, 1.0].map(|probability| values.quantile(probability));
            let names = edges
                .windows(2)
                .map(|ends| format!("{} to {}", significant(ends[0], 3), significant(ends[1], 3)));
            (
                names.collect(),
                numbers.iter().map(|&number| edges[1..4].partition_point(|&edge| edge < number)).collect(),
            )
        }
        None => {
            let others = (used.len() > MOST_COLOURS).then(|| "Others".to_owned());
            used.sort_by_key(|&code| std::cmp::Reverse(sizes[code]));
            used.truncate(MOST_COLOURS);
            used.sort_unstable();
            let names = used.iter().map(|&code| column.labels[code].clone()).chain(others);
            (
                names.collect(),
                (0..sizes.len()).map(|code| used.binary_search(&code).unwrap_or(used.len())).collect(),
            )
        }
    };
    let entries = codes().map(|code| code.map_or(names.len(), |code| entry_of[code])).collect();
    names.extend(codes().any(|code| code.is_none()).then(|| NO_VALUE.to_owned()));
    Colours { legend: names, entries }
}

impl Beta {
    /// Without `metrics`, it takes all that the study allows. Without a column, the groups give the colours.
    ///
    /// # Errors
    /// Fails past the limit on samples, or if the column is unknown.
    pub fn new(
        study: &Study,
        community: Community,
        metrics: &[Metric],
        colour_by: Option<&str>,
        seed: u32,
    ) -> Result<Self, Refusal> {
        super::check_size(&community)?;
        let mut metrics = if metrics.is_empty() { Metric::ALL.to_vec() } else { metrics.to_vec() };
        let (phylogeny, note) = if metrics.iter().any(|metric| metric.needs_tree()) {
            super::phylogeny(study, &community)
        } else {
            (None, None)
        };
        metrics.retain(|metric| phylogeny.is_some() || !metric.needs_tree());
        if metrics.is_empty() {
            return Err(Refusal::NoTree);
        }
        let colours = match colour_by.filter(|&name| name != community.cohort.grouping.column) {
            Some(name) => {
                let column = column(&study.metadata, name)?.without_stray_text();
                if column.labels.len() > MOST_COLOURS && column.measurements().is_some() {
                    column.check_decimal_mark()?;
                }
                colours(&column, &community)
            }
            None => Colours {
                legend: community.groups().to_vec(),
                entries: community.samples.iter().map(|sample| sample.group).collect(),
            },
        };
        Ok(Self { community, phylogeny, metrics, colours, notes: note.into_iter().collect(), seed })
    }

    /// Each metric has two pieces: its ordination, which is quick, and then its tests.
    pub fn pieces(&self) -> usize {
        2 * self.metrics.len()
    }

    pub fn run(&self, piece: usize) -> BetaPiece {
        let community = &self.community;
        let squares = self.metrics[piece / 2].distances(community, self.phylogeny.as_ref()).squared();
        match piece % 2 {
            0 => BetaPiece::Ordination(Ordination::new(&squares)),
            _ => BetaPiece::Tests(permutation::test(
                &squares,
                &community.samples,
                community.groups().len(),
                self.seed,
            )),
        }
    }

    pub fn drop_inputs(&mut self) {
        self.community.drop_inputs();
    }

    pub fn exhibit(&self, done: &[Option<BetaPiece>]) -> Exhibit {
        let samples = &self.community.samples;
        let mut exhibit = Exhibit::default();
        exhibit.notes.clone_from(&self.notes);
        let mut leads = Vec::from_iter(too_few_permutations(&self.community));
        let mut rows = Vec::new();
        let mut coordinates = Vec::new();
        for (metric, pieces) in self.metrics.iter().zip(done.chunks(2)) {
            let name = metric.name();
            if let Some(BetaPiece::Tests(tests)) = &pieces[1] {
                leads.push(finding(name, tests, &mut exhibit.notes));
                let groups = self.community.groups().join(", ");
                rows.extend(TESTS.iter().zip(tests).map(|((test, _), outcome)| {
                    cells![metric.id(), *test, outcome.statistic, outcome.p, f64::NAN, f64::NAN, &*groups]
                }));
            } else {
                leads.push(format!("{name}: permuting the labels."));
            }
            let Some(BetaPiece::Ordination(Ordination { axes: [first, second], shares })) = &pieces[0] else {
                continue;
            };
            if shares[2] < -0.01 {
                exhibit.notes.push(Note::info(format!(
                    "{name} distances do not fit a flat space exactly: the lowest eigenvalue is {} of the sum of all. The axes' shares are of that sum.",
                    percent(shares[2], 2)
                )));
            }
            let series = |(entry, label): (usize, &String)| {
                let dot = |place: usize| {
                    Dot::at(first[place], second[place]).with_tip(format!("{}\n{label}", samples[place].id))
                };
                let ink = if label == NO_VALUE { Ink::Neutral } else { Ink::Series(entry) };
                Series::new(
                    label,
                    ink,
                    Style::Points,
                    (0..samples.len()).filter(|&place| self.colours.entries[place] == entry).map(dot),
                )
            };
            let [across, upward] =
                [0, 1].map(|axis| Ruler::new(format!("PCo {} ({})", axis + 1, percent(shares[axis], 3))));
            let description =
                format!("Principal coordinates of {name} distances between {} samples.", samples.len());
            let chart = Xy {
                across,
                upward,
                series: self.colours.legend.iter().enumerate().map(series).collect(),
                guides: Vec::new(),
                description,
            };
            exhibit.add_figure(&format!("pcoa-{}", metric.id()), format!("PCoA of {name} distances"), chart);
            coordinates.extend(
                samples
                    .iter()
                    .enumerate()
                    .map(|(place, sample)| cells![&*sample.id, metric.id(), first[place], second[place]]),
            );
        }
        exhibit.lead = leads.join("\n");
        exhibit.notes.push(Note::info(format!("Labels are permuted {PERMUTATIONS} times, within pairs and strata, and a subject's samples move together.")));
        exhibit.add_sheet("beta-tests", "Tests of the distances", super::tests(rows));
        exhibit.add_sheet(
            "pcoa",
            "Each sample's coordinates",
            Sheet::new(["sample", "metric", "pco_1", "pco_2"], coordinates),
        );
        exhibit
    }
}

/// Says so if the design has too few labellings for any data to give a small p-value.
fn too_few_permutations(community: &Community) -> Option<String> {
    let smallest = permutation::smallest_p(&community.samples, community.groups().len());
    // The margin keeps rounding from deciding where the smallest p-value is the level itself.
    (smallest > ALPHA * (1.0 + 1e-9)).then(|| {
        format!(
            "The groups are too small to tell whether their communities differ. With so few {}s, p ≤ {ALPHA} cannot be reached: the clearest difference would give about {}.",
            super::unit(community),
            significant(smallest, 2)
        )
    })
}

fn finding(name: &str, tests: &[TestOutcome; 3], notes: &mut Vec<Note>) -> String {
    let [_, permanova, dispersion] = tests;
    if permanova.statistic.is_nan() {
        return format!("{name}: there is nothing to test, since the samples are all the same or too few.");
    }
    if permanova.p <= ALPHA && dispersion.p <= ALPHA {
        notes.push(Note::warning(format!("By {name} distance the groups also differ in spread, which alone can make the other two tests significant.")));
    }
    let results = TESTS.iter().zip(tests).map(|((_, test), outcome)| {
        format!("{test} = {} (p = {})", significant(outcome.statistic, 3), significant(outcome.p, 3))
    });
    format!("{name}: {}.", results.collect::<Vec<_>>().join(", "))
}
