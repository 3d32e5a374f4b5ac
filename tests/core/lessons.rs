//! Each lesson's check values, which come from its sources or by hand.

use hlebox::lessons::{LESSONS, Lesson, View};
use hlebox::present::plot;
use proptest::prelude::*;

use crate::support::seeded;

fn view(id: &str, settings: &[(&str, f64)]) -> View {
    Lesson::named(id)
        .unwrap()
        .view(&settings.iter().map(|&(name, value)| (name.to_owned(), value)).collect::<Vec<_>>())
}

fn values(id: &str, settings: &[(&str, f64)]) -> Vec<Vec<f64>> {
    view(id, settings).readouts.into_iter().map(|readout| readout.values).collect()
}

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64], tolerance: f64) {
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance),
        "{found:?}"
    );
}

#[test]
fn two_worlds_give_one_library() {
    let (first, deep) = (values("worlds", &[]), values("worlds", &[("depth", 10_000.0)]));
    assert_near(&first[..2].concat(), &[1.0 / 6.0, 1.0 / 3.0, 0.5].repeat(2), 1e-15);
    assert_near(&[first[2][0].powi(2), deep[2][0].powi(2)], &[5.0 / 3600.0, 5.0 / 360_000.0], 1e-15);
    assert_near(&first[3], &[100.0, 200.0, 300.0], 1e-12);
}

#[test]
fn the_reference_changes_the_answer() {
    assert_near(&values("reference", &[]).concat(), &[0.0, 1.0, 1.0 / 3.0, 0.0], 1e-14);
    assert_near(&values("reference", &[("set", 1.0)])[2..].concat(), &[0.0, 0.0], 1e-14);
}

#[test]
fn zeros_follow_depth_and_the_offset() {
    let missed = [100.0, 1000.0, 10_000.0].map(|depth| values("zeros", &[("depth", depth)])[0][0]);
    assert_near(&[missed[0], missed[1], missed[2] * 1e4], &[0.904_792_1, 0.367_695_4, 0.451_733_5], 5e-8);
    assert_near(
        &[0.1, 1.0, 5.0].map(|offset| values("zeros", &[("offset", offset)])[1][0]),
        &[-5.672_425, -2.584_963, -1.0],
        5e-7,
    );
    assert_near(&values("zeros", &[("count", 50.0)])[1], &[-5.67], 5e-3);
    let found = values("zeros", &[]);
    assert!(
        found[2].iter().all(|&count| count >= 10.0) && found[3].iter().all(|&count| count <= 1.0),
        "{found:?}"
    );
}

#[test]
fn bias_gives_every_share_one_error_and_spares_ratios() {
    let found = values("bias", &[]);
    assert_near(
        &[&*found[0], &*found[1], &*found[3]].concat(),
        &[2.25, 0.15, 0.6, 6.579, 0.439, 1.754, 2.924],
        5e-4,
    );
    assert!(view("bias", &[]).exhibit.lead.ends_with("A's is inflated, B's shrunk and C's flipped."));
    assert_near(
        &[1.0, 2.0, 3.0, 4.0].map(|measure| values("bias", &[("measure", measure)])[3][0]),
        &[1.0, 1.0, found[3][0], 1.0],
        1e-12,
    );
}

#[test]
fn each_part_of_the_error_moves_its_own_part_of_the_regression() {
    let (constant, unrelated) =
        (values("regression", &[("part", 1.0)]), values("regression", &[("part", 2.0)]));
    assert_near(
        &[&*constant[1], &*unrelated[1], &[constant[3][0] - constant[3][1]]].concat(),
        &[0.0; 5],
        1e-12,
    );
    assert!((constant[2][0] - constant[2][1]).abs() > 1.0 && unrelated[3][1] > 1.05 * unrelated[3][0]);
}

#[test]
fn an_outlier_moves_only_the_mean() {
    let [near, far] = [500.0, 910.0].map(|outlier| values("centres", &[("outlier", outlier)]).concat());
    assert_near(&[far[0] - near[0], far[1] - near[1], far[2] - near[2]], &[10.0, 0.0, 0.0], 1e-12);
    let zeros = values("centres", &[("zeros", 24.0)]).concat();
    assert!(zeros[1] == 0.0 && zeros[2] > 0.0 && near[4] < near[3]);
}

#[test]
fn the_interval_is_the_third_difference_from_each_end() {
    // The differences begin -2, 1, 1, 2 and end 14, 16, 17; the 13th is 7. k = floor(13 - 1.96 sqrt(275 / 12)) = 3.
    assert_eq!(values("pairs", &[]).concat(), [7.0, 1.0, 14.0, 3.0, 0.0]);
    assert!(view("pairs", &[("case1", 5.0), ("control3", 5.0)]).exhibit.lead.contains("touches zero"));
    assert!(view("pairs", &[("level", 99.9)]).exhibit.lead.contains("cannot reach"));
}

#[test]
fn stricter_rules_trade_false_findings_for_missed_ones() {
    let [raw, bh, holm, hle] =
        [0.0, 1.0, 2.0, 3.0].map(|rule| values("thousand", &[("rule", rule)]).concat());
    // 950 null features at 5% give 47.5, with a standard deviation of 6.7.
    assert!((21.0..75.0).contains(&raw[1]) && hle[1] < raw[1] && bh[1] < 5.0 && holm[1] <= 1.0);
    assert!(raw[2] < bh[2] && bh[2] <= holm[2] && raw[0] + raw[2] == 50.0);
}

#[test]
fn checkpoints_are_answered_from_the_lessons_state() {
    assert_eq!(LESSONS.each_ref().map(|lesson| lesson.view(&[]).checkpoint.answer), [1, 0, 0, 2, 0, 0, 0, 2]);
    assert_eq!(view("regression", &[("response", 1.0)]).checkpoint.answer, 1);
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn every_slope_is_off_by_minus_that_of_log_mean_efficiency(spread in 1.0..1000.0, effect in -4.0..4.0, covariate in 0.0..1.0, draw in 1.0..200.0) {
        let settings = [("spread", spread), ("effect", effect), ("covariate", covariate), ("draw", draw)];
        let found = values("regression", &settings);
        assert_near(&found[1], &[-found[0][0]; 2], 1e-10);
        assert_near(&values("regression", &[&settings[..], &[("response", 1.0)]].concat())[1], &[0.0; 2], 1e-10);
    }

    #[test]
    fn extremes_and_nonsense_give_words_and_charts(picks in prop::collection::vec(prop::sample::select(vec![-1e300, -1e300, 1e300, 1.0, f64::NAN]), 11)) {
        for lesson in &LESSONS {
            let view = lesson.view(&(lesson.controls)().into_iter().map(|control| control.id).zip(picks.clone()).collect::<Vec<_>>());
            let charts = view.exhibit.figures.iter().map(|figure| plot::svg(figure.content.picture(), 400.0));
            let words = view.readouts.iter().map(|readout| readout.text.clone()).chain([view.exhibit.lead.clone(), view.checkpoint.explanation.clone()]);
            for text in charts.chain(words) {
                prop_assert!(!text.is_empty() && !text.contains("NaN") && !text.contains("NA"), "{}: {text}", lesson.id);
            }
        }
    }
}
