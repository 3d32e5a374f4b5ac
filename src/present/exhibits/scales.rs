//! One feature's effect on every scale that the study allows.

use super::Exhibit;
use crate::analysis::scales::OnScale;
use crate::cells;
use crate::methods::Findings;
use crate::prepare::{PreparedContrast, Scale};
use crate::present::plot::{Figure, Row, Rows};
use crate::present::tables::Sheet;
use crate::stats::{Direction, Test};
use crate::study::Note;
use crate::text::{counted, percent, significant};

/// Counts each contrast's markers on the scale `typical`.
pub fn on_typical(contrasts: &[(&PreparedContrast, Findings)]) -> Exhibit {
    let count = |(prepared, findings): &(&PreparedContrast, Findings)| {
        let markers = counted(findings.markers().count(), "marker");
        format!("{markers} between {} and {}", prepared.contrast.test, prepared.contrast.reference)
    };
    let counts: Vec<String> = contrasts.iter().map(count).collect();
    Exhibit::new(format!("Ratios to the typical feature give {}.", counts.join("; ")))
}

pub fn side_by_side(scales: &[OnScale], confidence: f64) -> Exhibit {
    let contrast = &scales[0].prepared.contrast;
    let name = scales[0].prepared.features.tested[scales[0].feature].short_name();
    let mut rows = Vec::new();
    let mut sheet = Vec::new();
    for OnScale { prepared, result, .. } in scales {
        let title = prepared.scale.scale.title();
        let effect = result.log2_ratio;
        let p = result.p_value(Test::Hle).unwrap_or(f64::NAN);
        let direction = result.is_marker().then(|| Direction::of(result.shift.estimate));
        rows.push(Row {
            label: title.to_owned(),
            values: effect.ascending(),
            ink: direction.into(),
            aside: significant(p, 2),
            ..Row::default()
        });
        sheet.push(cells![
            title,
            prepared.quantity(),
            effect.estimate,
            effect.low,
            effect.high,
            p,
            result.is_marker()
        ]);
    }
    let mut exhibit = Exhibit::new(if rows.iter().all(|row| row.ink == rows[0].ink) {
        format!("{name} gets the same verdict on all {} scales.", rows.len())
    } else {
        format!("The verdict on {name} depends on the scale: each asks another question.")
    });
    if scales.iter().all(|own| own.prepared.scale.scale != Scale::Alr) {
        exhibit.notes.push(Note::info("Choose another feature as the reference to add ratios to it."));
    }
    let figure = Rows {
        rows,
        title: format!("log₂ fold change ({} / {})", contrast.test, contrast.reference),
        ends: Some([&contrast.reference, &contrast.test].map(|group| format!("higher in {group}"))),
        caption: format!("{} intervals", percent(confidence, 8)),
        aside_title: "p".into(),
        description: format!("The effect of {name} on each scale. {}", exhibit.lead),
        least_range: [0.0; 2],
    };
    exhibit.add_figure("scales", format!("{name} on each scale"), Figure::Rows(figure));
    let columns = ["scale", "quantity", "log2_ratio", "log2_ratio_low", "log2_ratio_high", "p_hle", "marker"];
    exhibit.add_sheet("scales", "The effect on each scale", Sheet::new(columns, sheet));
    exhibit
}
