//! The fast selection against its definition: list every pair and sort.

use std::slice::from_ref;

use hlebox::numeric::{Pairs, Sorted};
use hlebox::stats::Groups;
use hlebox::stats::hodges_lehmann::{Rule, Signs};
use hlebox::stats::paired::{self, Differences};
use proptest::prelude::*;

use crate::support::seeded;

/// Continuous, heavy-tailed, tied and zero-inflated samples, and ones where rounding absorbs the small values.
fn finite_sample(longest: usize) -> impl Strategy<Value = Vec<f64>> {
    let of = |value: BoxedStrategy<f64>| prop::collection::vec(value, 1..longest);
    prop_oneof![
        of((-1.0..1.0).boxed()),
        of((-12.0..12.0_f64).prop_map(f64::exp).boxed()),
        of((0..70).prop_map(f64::from).boxed()),
        of(prop_oneof![Just(0.0), (-9.0..0.0_f64).prop_map(f64::exp)].boxed()),
        of(prop_oneof![Just(1e20), 0.0..1.0].boxed()),
    ]
}

fn sample_with_infinities() -> impl Strategy<Value = Vec<f64>> {
    (finite_sample(70), 0..9_usize, 0..3_usize).prop_map(|(values, low, high)| {
        [values, vec![f64::NEG_INFINITY; low.saturating_sub(3)], vec![f64::INFINITY; high]].concat()
    })
}

fn ascending(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.map(|value| if value.is_nan() { 0.0 } else { value }).collect();
    values.sort_by(f64::total_cmp);
    values
}

/// Every rank of a short list, and ranks in a scattered order for a long one.
fn assert_selects(mut pairs: Pairs, expected: &[f64]) {
    assert_eq!(pairs.len(), expected.len() as u64);
    let ranks = (0..expected.len().min(150)).map(|step| step * 7919 % expected.len());
    for rank in ranks.chain([expected.len() - 1]) {
        assert_eq!(pairs.nth(rank as u64), expected[rank], "rank {rank}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn differences_equal_enumeration(strata in prop::collection::vec((sample_with_infinities(), sample_with_infinities()), 1..4)) {
        let expected = ascending(strata.iter().flat_map(|(a, b)| a.iter().flat_map(|x| b.iter().map(|y| *x - y))));
        let sorted: Vec<_> = strata.iter().map(|(a, b)| (Sorted::new(a), Sorted::new(b))).collect();
        assert_selects(Pairs::differences(sorted.iter().map(|(a, b)| (a, b))), &expected);
    }

    #[test]
    fn walsh_averages_equal_enumeration(x in finite_sample(160)) {
        let expected = ascending((0..x.len()).flat_map(|i| (i..x.len()).map(move |j| (i, j))).map(|(i, j)| (x[i] + x[j]) / 2.0));
        assert_selects(Pairs::walsh_averages(&Sorted::new(&x)), &expected);
    }

    #[test]
    fn swapping_the_groups_negates_every_effect(a in finite_sample(60), b in finite_sample(60), confidence in 0.5..0.9999) {
        let (a, b): (Vec<f64>, Vec<f64>) = (a.iter().map(|v| v.abs()).collect(), b.iter().map(|v| v.abs()).collect());
        let effects = |a: &[f64], b: &[f64]| {
            let (groups, rule) = (Groups::new(a, b), Rule::two_sample(a.len(), b.len(), confidence));
            let signs = Signs::of(&groups);
            ([rule.shift(from_ref(&groups), signs), rule.log2_ratio(from_ref(&groups), signs)], rule.p_value(signs))
        };
        let ((forward, p), (backward, swapped_p)) = (effects(&a, &b), effects(&b, &a));
        prop_assert_eq!(p, swapped_p);
        for (there, back) in forward.iter().zip(backward) {
            prop_assert_eq!([there.estimate, there.low, there.high], [-back.estimate, -back.high, -back.low]);
        }
    }

    #[test]
    fn paired_fold_changes_equal_enumeration(a in finite_sample(400), b in finite_sample(400), confidence in 0.5..0.9999) {
        let (a, b): (Vec<f64>, Vec<f64>) = a.iter().zip(&b).map(|(a, b)| (a.abs().min(1e6), b.abs().min(1e6))).unzip();
        let both = (0..a.len()).flat_map(|i| (i..a.len()).map(move |j| (i, j)));
        let ratios = ascending(both.map(|(i, j)| ((a[i] + a[j]) / (b[i] + b[j])).log2()));
        let (rule, differences) = (Rule::paired(a.len(), confidence), Differences::new(&a, &b));
        let (found, listed) = (paired::log2_ratio(&a, &b, &rule, differences.signs()), rule.interval(|rank| ratios[rank as usize]));
        for (ours, theirs) in [(found.estimate, listed.estimate), (found.low, listed.low), (found.high, listed.high)] {
            prop_assert!(ours == theirs || (ours - theirs).abs() < 1e-9, "{ours}, not {theirs}");
        }
        prop_assert_eq!(found.excludes_zero(), differences.shift(&rule, differences.signs()).excludes_zero());
    }

    #[test]
    fn the_verdict_is_p_at_most_alpha(a in finite_sample(40), b in finite_sample(40), confidence in 0.5..0.9999) {
        let (groups, rule) = (Groups::new(&a, &b), Rule::two_sample(a.len(), b.len(), confidence));
        let signs = Signs::of(&groups);
        let marker = rule.shift(from_ref(&groups), signs).excludes_zero();
        prop_assert_eq!(marker, rule.p_value(signs) <= 1.0 - confidence);
        prop_assert_eq!(marker, rule.is_marker(signs));
    }
}

#[test]
fn counts_past_32_bits_do_not_overflow() {
    let a: Vec<f64> = (0..70_001).map(|value| f64::from(value) + 0.5).collect();
    let b: Vec<f64> = (0..70_001).map(f64::from).collect();
    let groups = Groups::new(&a, &b);
    assert_eq!(
        Rule::two_sample(a.len(), b.len(), 0.95).shift(from_ref(&groups), Signs::of(&groups)).estimate,
        0.5
    );
}
