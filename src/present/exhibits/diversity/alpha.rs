//! Diversity within samples, compared under the design, and the rarefaction curve.

use crate::cells;
use crate::design::Contrast;
use crate::diversity::alpha::{Index, expected_richness, indices};
use crate::prepare::{Community, Sample};
use crate::present::exhibits::Exhibit;
use crate::present::plot::{BoxCell, BoxGroup, Boxes, Dot, Figure, Guide, Ink, Ruler, Series, Style, Xy};
use crate::present::tables::{Cell, Sheet};
use crate::present::words::unreachable_level;
use crate::stats::Test;
use crate::study::{Kind, Study};
use crate::text::{grouped, percent, significant, some_of};

const MOST_CURVES: usize = 80;
const CURVE_STEPS: i32 = 12;

pub fn alpha(study: &Study, community: &Community, confidence: f64) -> Exhibit {
    let (phylogeny, note) = super::phylogeny(study, community);
    let indices = indices(&community.shares(), phylogeny.as_ref());
    let mut boxes = Vec::new();
    let mut rows = Vec::new();
    let mut differing = Vec::new();
    for index @ Index { id, name, .. } in &indices {
        let mut summary = String::new();
        for compared in &community.contrasts {
            let result = index.compare(compared, confidence);
            let shift = result.shift;
            let p = result.p_value(Test::Hle).unwrap_or(f64::NAN);
            let groups = format!("{} vs {}", compared.contrast.test, compared.contrast.reference);
            rows.push(cells![*id, Test::Hle.id(), shift.estimate, p, shift.low, shift.high, groups]);
            if result.is_marker() && !differing.contains(name) {
                differing.push(*name);
            }
            if community.contrasts.len() == 1 {
                let [low, estimate, high] = shift.ascending().map(|value| significant(value, 2));
                summary = if compared.layout.rule(confidence).is_bounded() {
                    format!("shift {estimate} ({low} to {high})")
                } else {
                    format!("shift {estimate} (too few to test)")
                };
            }
        }
        let group = |(group, label): (usize, &String)| {
            BoxGroup::new(label, Ink::Series(group), &index.means(&community.units_of(group)))
        };
        let groups = community.groups().iter().enumerate().map(group).collect();
        boxes.push(BoxCell { title: (*name).to_owned(), summary, groups, feature: None });
    }
    let level = percent(confidence, 8);
    let mut exhibit = Exhibit::new(lead(community, &differing, confidence));
    super::add_notes(&mut exhibit, community);
    exhibit.notes.extend(note);

    let paired =
        community.groups().len() == 2 && community.contrasts.iter().all(|only| only.layout.is_paired());
    let quantity = format!("diversity at the rank “{}”, with {level} intervals", community.rank.name());
    let description = format!("HLE-box plots of each index of diversity. {}", exhibit.lead);
    exhibit.add_figure(
        "alpha",
        "Diversity within samples",
        Figure::Boxes(Boxes { cells: boxes, quantity, log: false, percent: false, paired, description }),
    );
    if community.kind == Kind::Counts {
        exhibit.add_figure("rarefaction", "Rarefaction curves", rarefaction(study, community));
    }
    exhibit.add_sheet("alpha-tests", "Shifts in diversity", super::tests(rows));
    let row = |(place, sample): (usize, &Sample)| {
        [
            cells![&*sample.id, &*community.groups()[sample.group]],
            indices.iter().map(|index| Cell::Number(index.values[place])).collect(),
        ]
        .concat()
    };
    let columns = ["sample", "group"].into_iter().chain(indices.iter().map(|index| index.id));
    exhibit.add_sheet(
        "alpha",
        "Each sample's diversity",
        Sheet::new(columns, community.samples.iter().enumerate().map(row)),
    );
    exhibit
}

/// Names the indices that differ. A contrast that is too small to show a difference is never said to have none.
fn lead(community: &Community, differing: &[&str], confidence: f64) -> String {
    let level = percent(confidence, 8);
    let too_small: Vec<(&Contrast, String)> = community
        .contrasts
        .iter()
        .filter_map(|compared| {
            Some((
                &compared.contrast,
                unreachable_level(&compared.layout, confidence, super::unit(community))?,
            ))
        })
        .collect();
    let finding = |groups: &str| match differing {
        [] => format!("No index of diversity differs between the {groups} ({level} HLE-CI)."),
        _ => format!("The {groups} differ in: {} ({level} HLE-CI).", differing.join(", ")),
    };
    let Some((first, why)) = too_small.first() else { return finding("groups") };
    if too_small.len() == community.contrasts.len() {
        return format!("The groups are too small to tell whether their diversity differs. {why}");
    }
    let name = |contrast: &Contrast| format!("{} vs {}", contrast.test, contrast.reference);
    let names: Vec<String> = too_small.iter().map(|(contrast, _)| name(contrast)).collect();
    let example = if names.len() > 1 { format!("For {}, ", name(first)) } else { String::new() };
    format!(
        "{} Too small to tell: {}. {example}{why}",
        finding("groups that could be tested"),
        some_of(&names)
    )
}

fn rarefaction(study: &Study, community: &Community) -> Xy {
    let spread = |samples: usize| samples.div_ceil(MOST_CURVES).max(1);
    let kept = community
        .samples
        .iter()
        .step_by(spread(community.samples.len()))
        .map(|sample| (sample.index, sample.group));
    let lost = community
        .shallow
        .iter()
        .step_by(spread(community.shallow.len()))
        .map(|&sample| (sample, community.groups().len()));
    let (samples, groups): (Vec<usize>, Vec<usize>) = kept.chain(lost).unzip();
    let aggregates = study.taxonomy.aggregates(&study.table.features, community.rank);
    let counts =
        study.table.values.gather(aggregates.iter().map(|aggregate| &aggregate.rows), &samples).transposed();

    let ink = |group: usize| if group < community.groups().len() { Ink::Series(group) } else { Ink::Text };
    let names = community.groups().iter().cloned().chain(
        (!community.shallow.is_empty())
            .then(|| format!("Too shallow ({})", grouped(community.shallow.len()))),
    );
    let mut ends: Vec<Series> =
        names.enumerate().map(|(group, name)| Series::new(name, ink(group), Style::Points, [])).collect();
    let mut series = Vec::new();
    for (place, (&sample, &group)) in samples.iter().zip(&groups).enumerate() {
        let reads = counts.row_total(place);
        let counts = counts.row(place).1;
        let fractions = (0..=CURVE_STEPS).map(|step| (f64::from(step) / f64::from(CURVE_STEPS)).powi(3));
        series.push(Series::new(
            "",
            ink(group),
            Style::Hairline,
            fractions.map(|kept| Dot::at(kept * reads, expected_richness(counts, kept))),
        ));
        let tip = format!(
            "{}\n{} reads, {} features",
            study.table.samples[sample],
            grouped(reads),
            grouped(counts.len())
        );
        ends[group].dots.push(Dot::at(reads, counts.len() as f64).with_tip(tip));
    }
    series.extend(ends);
    Xy {
        across: Ruler::new("Reads"),
        upward: Ruler::new("Features seen"),
        guides: community
            .depth
            .iter()
            .map(|&depth| Guide::Upright(depth, format!("rarefied to {}", grouped(depth))))
            .collect(),
        description: format!(
            "Features seen against reads, for {} of the samples. A curve that still rises has more to show.",
            samples.len()
        ),
        series,
    }
}
