//! One feature's effect on every scale that the study allows.

use super::Exhibit;
use crate::analysis::{Direction, Nature, Spec, Test, Tester};
use crate::cells;
use crate::export::Sheet;
use crate::numeric::text::{percent, significant};
use crate::plot::{Figure, Row, Rows};
use crate::prepare::{Contrast, PrepareError, Prepared, Recipe, Scale, prepare};
use crate::study::{Note, Study};

/// # Errors
/// Fails if the feature is tested on no scale.
pub fn side_by_side(
    study: &Study,
    spec: &Spec,
    contrast: &Contrast,
    feature: &str,
) -> Result<Exhibit, PrepareError> {
    let on_scale = |scale: Scale| {
        let recipe = Recipe { scale: Some(scale), ..spec.recipe.clone() };
        let Prepared { outline, values } = prepare(study, &recipe, contrast, spec.seed).ok()?;
        let index = outline.features.iter().position(|own| own.name == feature)?;
        let mut rows = values.iter().flat_map(|values| (0..values.features()).map(move |row| (values, row)));
        let (values, row) = rows.nth(index)?;
        let result =
            Tester::new(&outline.layout, Nature::of(&outline), spec.confidence).run(&values.feature(row));
        Some((outline.quantity.clone(), outline.features[index].short_name(), result))
    };
    let wanted =
        Scale::ALL.into_iter().filter(|&scale| scale != Scale::None || spec.recipe.scale == Some(scale));
    let (scales, found): (Vec<Scale>, Vec<_>) =
        wanted.filter_map(|scale| Some((scale, on_scale(scale)?))).unzip();
    let Some((_, name, _)) = found.first() else {
        return Err(PrepareError::NoSuchFeature { wanted: feature.to_owned(), matches: Vec::new() });
    };

    let (mut rows, mut sheet) = (Vec::new(), Vec::new());
    for (scale, (quantity, _, result)) in scales.iter().zip(&found) {
        let (effect, p) = (result.log2_ratio, result.p_value(Test::Hle).unwrap_or(f64::NAN));
        let direction = result.is_marker().then(|| Direction::of(result.shift.estimate));
        let values = [effect.low, effect.estimate, effect.high];
        rows.push(Row {
            label: scale.title().to_owned(),
            values,
            ink: direction.into(),
            aside: significant(p, 2),
            ..Row::default()
        });
        sheet.push(cells![
            scale.title(),
            &**quantity,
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
    if !scales.contains(&Scale::Alr) {
        exhibit.notes.push(Note::info("Choose another feature as the reference to add ratios to it."));
    }
    let figure = Rows {
        rows,
        title: format!("log₂ fold change ({} / {})", contrast.test, contrast.reference),
        ends: Some([&contrast.reference, &contrast.test].map(|group| format!("higher in {group}"))),
        caption: format!("{} intervals", percent(spec.confidence, 8)),
        aside_title: "p".into(),
        description: format!("The effect of {name} on each scale. {}", exhibit.lead),
        least_range: [0.0; 2],
    };
    exhibit.add_figure("scales", format!("{name} on each scale"), Figure::Rows(figure));
    let columns = ["scale", "quantity", "log2_ratio", "log2_ratio_low", "log2_ratio_high", "p_hle", "marker"];
    exhibit.add_sheet("scales", "The effect on each scale", Sheet::new(columns, sheet));
    Ok(exhibit)
}
