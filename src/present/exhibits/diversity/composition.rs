//! Each group's mean composition, as stacked bars.

use crate::analysis::Spec;
use crate::cells;
use crate::design::Refusal;
use crate::prepare::{Calibrated, Rarefy, Removed};
use crate::present::exhibits::Exhibit;
use crate::present::plot::{Dot, Ink, Ruler, Series, Style, Xy};
use crate::present::tables::{Cell, Sheet};
use crate::study::{Rank, Study};
use crate::text::{percent, some_of};

const MOST_TAXA: usize = 11;
const MOST_LISTED: usize = 2000;

/// Without a rank, it takes the analysis's, or else the phylum.
///
/// # Errors
/// Fails if the settings do not fit the study.
pub fn composition(study: &Study, spec: &Spec, rank: Option<Rank>) -> Result<Exhibit, Refusal> {
    let mut spec = spec.clone();
    let phylum = study.taxonomy.available_ranks().into_iter().find(|&rank| rank >= Rank::Phylum);
    spec.preparation.rank = rank.or(spec.preparation.rank).or(phylum);
    spec.preparation.rarefy = Rarefy::None;
    let community = spec.community(study)?;
    let groups = community.groups();
    let shares = community.shares();
    let means_in = |group: usize| {
        let members: Vec<usize> =
            (0..community.samples.len()).filter(|&sample| community.samples[sample].group == group).collect();
        shares
            .column_totals(members.iter().copied())
            .into_iter()
            .map(|sum| sum / members.len() as f64)
            .collect()
    };
    let means: Vec<Vec<f64>> = (0..groups.len()).map(means_in).collect();
    let mut taxa: Vec<(usize, Vec<f64>)> = (0..community.features.len())
        .map(|feature| (feature, means.iter().map(|means| means[feature]).collect()))
        .collect();
    taxa.sort_by(|a, b| b.1.iter().sum::<f64>().total_cmp(&a.1.iter().sum()));
    let Some((first, first_shares)) = taxa.first() else { return Err(Refusal::NoFeatures(0)) };
    let each: Vec<String> = groups
        .iter()
        .zip(first_shares)
        .map(|(group, &share)| format!("{} of {group}", percent(share, 2)))
        .collect();
    let mut exhibit = Exhibit::new(format!(
        "The most abundant {} is {}: {}.",
        community.rank.name(),
        community.features[*first].short_name(),
        some_of(&each)
    ));

    exhibit.notes.extend(community.removed.as_ref().map(Removed::note));
    exhibit.notes.extend(community.calibrated.map(Calibrated::note));
    let (shown, rest) = taxa.split_at(taxa.len().min(MOST_TAXA));
    let others = (0..groups.len()).map(|group| rest.iter().map(|(_, shares)| shares[group]).sum()).collect();
    let named = shown.iter().enumerate().map(|(index, (feature, shares))| {
        (community.features[*feature].short_name(), Ink::Series(index), shares.clone())
    });
    let mut tops = vec![0.0; groups.len()];
    let series = |(name, ink, shares): (String, Ink, Vec<f64>)| {
        let bar = |(group, (share, top)): (usize, (f64, &mut f64))| {
            *top += share;
            Dot {
                span: Some([*top - share, *top]),
                ..Dot::at(group as f64, *top).with_tip(format!(
                    "{name}\n{} of {}",
                    percent(share, 3),
                    groups[group]
                ))
            }
        };
        Series::new(&name, ink, Style::Bars(0.7), shares.into_iter().zip(&mut tops).enumerate().map(bar))
    };
    let series = named
        .chain((!rest.is_empty()).then(|| ("Others".to_owned(), Ink::Neutral, others)))
        .map(series)
        .collect();
    let chart = Xy {
        across: Ruler::categories(groups),
        upward: Ruler::fraction("Mean share"),
        series,
        guides: Vec::new(),
        description: format!("Stacked bars of each group's mean composition. {}", exhibit.lead),
    };
    exhibit.add_figure("composition", format!("Composition by {}", community.rank.name()), chart);
    let row = |(feature, shares): &(usize, Vec<f64>)| {
        [cells![&*community.features[*feature].name], shares.iter().copied().map(Cell::Number).collect()]
            .concat()
    };
    exhibit.add_sheet(
        "composition",
        if taxa.len() > MOST_LISTED {
            format!("Mean shares of the {MOST_LISTED} most abundant")
        } else {
            "Mean shares".to_owned()
        },
        Sheet::new(
            ["feature"].into_iter().chain(groups.iter().map(String::as_str)),
            taxa.iter().take(MOST_LISTED).map(row),
        ),
    );
    Ok(exhibit)
}
