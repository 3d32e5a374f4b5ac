//! The kernel against its definition, and the rates that it promises.

use std::collections::BTreeSet;

use proptest::prelude::*;
use rand::RngExt;
use rand_distr::StandardNormal;

use super::*;
use crate::numeric::random::{Purpose, Stream, stream};
use crate::stats::Layout;

/// Scores are cut to 14 bits, which moves a z by about this much at most in these small studies.
const Z_TOLERANCE: f64 = 5e-3;

fn score_dense(scorer: &mut Scorer, values: &[f64]) -> Evidence {
    let places: Vec<u32> = (0..values.len() as u32).filter(|&place| values[place as usize] != 0.0).collect();
    let listed: Vec<f64> = places.iter().map(|&place| values[place as usize]).collect();
    scorer.score(&places, &listed, &places)
}

fn score_all(shuffles: &Shuffles, features: &[Vec<f64>]) -> (Vec<Evidence>, Chance) {
    let mut scorer = Scorer::new(shuffles, Measure::Amounts);
    let evidence = features.iter().map(|values| score_dense(&mut scorer, values)).collect();
    (evidence, scorer.finish())
}

fn judge(shuffles: &Shuffles, features: &[Vec<f64>]) -> Vec<Significance> {
    let (evidence, chance) = score_all(shuffles, features);
    q_values(&evidence, &chance)
}

/// Sparse counts, in which a subject's samples resemble each other. The groups do not differ.
fn null_features(sizes: &[u32], features: usize, random: &mut Stream) -> Vec<Vec<f64>> {
    let feature = |_| {
        let level = random.random_range(-2.0..3.0);
        let mut counts = Vec::new();
        for &size in sizes {
            let subject = level + 0.5 * random.sample::<f64, _>(StandardNormal);
            let sample = |_| (subject + 1.5 * random.sample::<f64, _>(StandardNormal)).exp().floor();
            counts.extend((0..size).map(sample));
        }
        counts
    };
    (0..features).map(feature).collect()
}

/// Every set of test places that the layout allows, as bits. The true one is the smallest.
fn all_labellings(layout: &Layout) -> Vec<u32> {
    let blocks = layout.blocks();
    let keeps_sizes = |bits: &u32| {
        blocks.iter().all(|[test, reference]| {
            test.clone().chain(reference.clone()).filter(|place| bits >> place & 1 == 1).count() == test.len()
        })
    };
    (0..1 << layout.size()).filter(keeps_sizes).collect()
}

/// One sample's four scores, straight from their definitions.
fn defined_scores(value: f64, stratum: &[f64]) -> [f64; 4] {
    let rank = |value: f64| {
        let below = stratum.iter().filter(|&&other| other < value).count() as f64;
        let tied = stratum.iter().filter(|&&other| other == value).count() as f64;
        (below + (tied + 1.0) / 2.0) / (stratum.len() + 1) as f64
    };
    if value == 0.0 {
        return [0.0, rank(0.0), 0.0, 0.0];
    }
    let mut carriers: Vec<f64> = stratum.iter().copied().filter(|&other| other > 0.0).collect();
    carriers.sort_by(f64::total_cmp);
    let median = (carriers[(carriers.len() - 1) / 2] + carriers[carriers.len() / 2]) / 2.0;
    let mean_rank = carriers.iter().map(|&other| rank(other)).sum::<f64>() / carriers.len() as f64;
    [value / (value + 2.0 * median), rank(value), 1.0, rank(value) - mean_rank]
}

/// Each score's z under every labelling, with the mean and spread found by enumeration.
fn enumerated_z(layout: &Layout, repeats: usize, values: &[f64]) -> [Vec<f64>; 4] {
    let subjects: Vec<&[f64]> = values.chunks(repeats).collect();
    let mut scores = vec![[0.0; 4]; subjects.len()];
    let strata = if layout.is_paired() { vec![[0..subjects.len(), 0..0]] } else { layout.blocks() };
    for [test, reference] in strata {
        let places = test.chain(reference);
        let stratum: Vec<f64> = places.clone().flat_map(|place| subjects[place]).copied().collect();
        for place in places {
            for &value in subjects[place] {
                let added = defined_scores(value, &stratum);
                scores[place] = std::array::from_fn(|score| scores[place][score] + added[score]);
            }
        }
    }
    let labellings = all_labellings(layout);
    std::array::from_fn(|score| {
        let sum = |bits: &u32| -> f64 {
            (0..scores.len()).filter(|place| bits >> place & 1 == 1).map(|place| scores[place][score]).sum()
        };
        let sums: Vec<f64> = labellings.iter().map(sum).collect();
        let mean = sums.iter().sum::<f64>() / sums.len() as f64;
        let spread = (sums.iter().map(|sum| (sum - mean).powi(2)).sum::<f64>() / sums.len() as f64).sqrt();
        sums.iter().map(|sum| if spread > 1e-9 { (sum - mean) / spread } else { 0.0 }).collect()
    })
}

fn small_layouts() -> impl Strategy<Value = Layout> {
    prop_oneof![
        Just(Layout::plain(6, 6)),
        Just(Layout::plain(3, 9)),
        Just(Layout::Strata(vec![[1, 3], [1, 1], [4, 2]])),
        Just(Layout::Pairs(6)),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 80, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn evidence_and_chance_equal_enumeration(
        layout in small_layouts(),
        repeats in 1..=2_usize,
        counts in prop::collection::vec(prop_oneof![Just(0), 0..4, 0..90], 24),
    ) {
        let values: Vec<f64> = counts[..12 * repeats].iter().map(|&count| f64::from(count)).collect();
        let shuffles = Shuffles::new(&layout, &[repeats as u32; 12], 1, 3);
        let mut scorer = Scorer::new(&shuffles, Measure::Amounts);
        let evidence = score_dense(&mut scorer, &values);
        let chance = scorer.finish();

        let z = enumerated_z(&layout, repeats, &values);
        let strength = |labelling: usize| {
            let handicapped = z.iter().zip([0.0, 0.25, 0.25, 0.25]).map(|(z, less)| z[labelling].abs() - less);
            handicapped.fold(0.0, f64::max)
        };
        for (score, z) in Score::ALL.into_iter().zip(&z) {
            prop_assert!((f64::from(evidence.z(score)) - z[0]).abs() < Z_TOLERANCE, "{score:?} {evidence:?}");
        }
        prop_assert!((f64::from(evidence.strength) - strength(0)).abs() < Z_TOLERANCE);
        let winning = f32::from(evidence.sign) * evidence.z(evidence.winner) - evidence.winner.handicap();
        prop_assert_eq!(winning, evidence.strength);

        let labellings = z[0].len();
        prop_assert_eq!(shuffles.labellings(), labellings);
        for threshold in [0.5, 1.0, 1.5, 2.0, 2.5] {
            let reaching = |least: f64| (1..labellings).filter(|&other| strength(other) >= least).count();
            let counted = (chance.mean_reaching(threshold as f32) * (labellings - 1) as f64).round() as usize;
            prop_assert!((reaching(threshold + Z_TOLERANCE)..=reaching(threshold - Z_TOLERANCE)).contains(&counted));
        }
    }

    #[test]
    fn batches_can_be_cut_anywhere_and_sent_in_any_order(cut in 0..=30_usize, seed: u32, repeated: bool) {
        let sizes: Vec<u32> = (0..22).map(|place| if repeated { 1 + place % 5 } else { 1 }).collect();
        let features = null_features(&sizes, 30, &mut stream(seed, Purpose::Simulation, 0));
        let shuffles = Shuffles::new(&Layout::Strata(vec![[5, 7], [6, 4]]), &sizes, 3000, seed);
        let (whole_evidence, whole_chance) = score_all(&shuffles, &features);

        let sent: Shuffles = serde_json::from_str(&serde_json::to_string(&shuffles)?)?;
        let (last_evidence, mut chance) = score_all(&sent, &features[cut..]);
        let (first_evidence, first_chance) = score_all(&shuffles, &features[..cut]);
        chance.merge(&serde_json::from_str(&serde_json::to_string(&first_chance)?)?);

        prop_assert_eq!([first_evidence, last_evidence].concat(), whole_evidence);
        prop_assert_eq!(chance, whole_chance);
    }

    #[test]
    fn stronger_features_have_no_larger_q_in_their_direction_and_stand_no_lower(seed: u32) {
        let mut features = null_features(&[1; 30], 40, &mut stream(seed, Purpose::Simulation, 0));
        for (boost, values) in features.iter_mut().take(12).enumerate() {
            values[boost % 2 * 15..][..15].iter_mut().for_each(|value| *value += boost as f64);
        }
        let (evidence, chance) = score_all(&Shuffles::new(&Layout::plain(15, 15), &[], 3000, seed), &features);
        let judged: Vec<_> = evidence.iter().zip(q_values(&evidence, &chance)).collect();
        for (weak, weak_significance) in &judged {
            for (strong, significance) in judged.iter().filter(|other| other.0.strength >= weak.strength) {
                prop_assert!(significance.height >= weak_significance.height);
                prop_assert!(strong.sign != weak.sign || significance.q <= weak_significance.q);
            }
        }
    }
}

#[test]
fn small_designs_use_each_labelling_once_and_the_true_one_first() {
    for layout in [Layout::plain(5, 5), Layout::Strata(vec![[2, 3], [4, 1]]), Layout::Pairs(6)] {
        let shuffles = Shuffles::new(&layout, &[], 100_000, 1);
        let is_test = |place: usize, labelling: usize| {
            let weights = shuffles.weights_of(place as u32).as_flattened();
            Some(&weights[labelling]) == weights[..shuffles.labellings()].iter().max()
        };
        let bits =
            |labelling| (0..layout.size()).map(|place| u32::from(is_test(place, labelling)) << place).sum();
        let used: BTreeSet<u32> = (0..shuffles.labellings()).map(bits).collect();
        let all = all_labellings(&layout);
        assert!(shuffles.is_exhaustive());
        assert_eq!(shuffles.labellings(), all.len());
        assert_eq!(bits(0), all[0]);
        assert!(used.into_iter().eq(all));
    }
}

#[test]
fn more_features_need_fewer_shuffles() {
    let shuffles = |features| Shuffles::new(&Layout::plain(20, 20), &[], features, 1).labellings() - 1;
    assert_eq!([0, 10, 277, 50_000].map(shuffles), [10_000, 10_000, 1806, 200]);
}

#[test]
fn a_lone_separated_feature_gets_the_exact_two_sided_p() {
    let shuffles = Shuffles::new(&Layout::plain(5, 5), &[], 1, 1);
    let significance = judge(&shuffles, &[(1..=10).map(f64::from).collect()])[0];
    assert!((significance.q - 2.0 / 252.0).abs() < 1e-12);
    assert!((significance.p() - 2.0 / 252.0).abs() < 1e-12);
    assert_eq!(significance.q, shuffles.smallest_q(1));
}

#[test]
fn three_against_three_cannot_reach_five_percent() {
    let shuffles = Shuffles::new(&Layout::plain(3, 3), &[], 500, 1);
    let significance = judge(&shuffles, &vec![vec![7.0, 8.0, 9.0, 0.0, 0.0, 0.0]; 500]);
    assert!(shuffles.smallest_q(500) > 0.05);
    assert_eq!(significance[0].q, shuffles.smallest_q(500));
}

#[test]
fn constant_features_have_no_evidence_in_any_design() {
    let uneven: Vec<u32> = (0..24).map(|place| if place < 12 { 2 } else { place - 5 }).collect();
    for layout in [Layout::plain(5, 19), Layout::Strata(vec![[3, 8], [9, 4]]), Layout::Pairs(12)] {
        for sizes in [&[1; 24], uneven.as_slice()] {
            let samples = sizes.iter().sum::<u32>() as usize;
            let features = [0.0, 0.1, 1e300, 5e-324].map(|value| vec![value; samples]);
            let (evidence, chance) = score_all(&Shuffles::new(&layout, sizes, 4, 1), &features);
            assert!(evidence.iter().all(|evidence| evidence.strength == 0.0 && evidence.sign == 0));
            assert!(q_values(&evidence, &chance).iter().all(|judged| judged.q == 1.0 && judged.p() == 1.0));
            assert_eq!(chance.mean_reaching(0.01), 0.0);
        }
    }
}

#[test]
fn a_study_without_features_has_no_results() {
    assert!(judge(&Shuffles::new(&Layout::plain(4, 4), &[], 0, 1), &[]).is_empty());
}

#[test]
fn the_winning_score_says_what_differs() {
    let shuffles = Shuffles::new(&Layout::plain(40, 40), &[], 3000, 1);
    let feature = |value: fn(u32) -> u32| (0..80).map(value).map(f64::from).collect::<Vec<f64>>();
    let rarer = feature(|place| if place < 30 { 0 } else { 1 << (place % 10) });
    let richer_in_carriers = feature(|place| if place % 4 == 0 { 100 - place } else { 0 });
    let (evidence, _) = score_all(&shuffles, &[rarer, richer_in_carriers]);
    assert_eq!((evidence[0].winner, evidence[0].sign), (Score::Presence, -1));
    assert_eq!((evidence[1].winner, evidence[1].sign), (Score::Carriers, 1));
    assert_eq!(evidence[1].z(Score::Presence), 0.0);
}

#[test]
fn logs_agree_with_their_amounts_and_signed_values_keep_only_the_rank() {
    let shuffles = Shuffles::new(&Layout::plain(4, 5), &[], 1, 1);
    let amounts = [8.0, 0.25, 1.0, 30.0, 0.0, 0.5, 0.0, 0.125, 2.0];
    let logs = amounts.map(|amount: f64| amount.max(1e-9).log2());
    let places = [0, 1, 3, 4, 5, 6, 7, 8];
    let listed = places.map(|place| logs[place as usize]);
    let as_measure =
        |measure| Scorer::new(&shuffles, measure).score(&places, &listed, &[0, 1, 2, 3, 5, 7, 8]);
    let expected = score_dense(&mut Scorer::new(&shuffles, Measure::Amounts), &amounts);
    for score in Score::ALL {
        let signed = if score == Score::Rank { expected.z(score) } else { 0.0 };
        assert!(f64::from(as_measure(Measure::Logs).z(score) - expected.z(score)).abs() < Z_TOLERANCE);
        assert!(f64::from(as_measure(Measure::Signed).z(score) - signed).abs() < Z_TOLERANCE);
    }
}

#[test]
fn the_largest_sums_do_not_overflow() {
    for repeats in [1, 2] {
        let subjects = 6000;
        let shuffles = Shuffles::new(&Layout::plain(3000, 3000), &vec![repeats as u32; subjects], 3000, 1);
        let separated = [vec![1.0; 3000 * repeats], vec![0.0; 3000 * repeats]].concat();
        let (evidence, chance) = score_all(&shuffles, &[separated]);
        // A perfect correlation has a z of the square root of n - 1.
        assert!((f64::from(evidence[0].strength) - 5999_f64.sqrt()).abs() < Z_TOLERANCE);
        assert!(q_values(&evidence, &chance)[0].height.is_finite());
    }
}

#[test]
fn heights_keep_features_beyond_every_shuffle_apart() {
    let only_in_tests = |carriers: usize| [vec![1.0; carriers], vec![0.0; 200 - carriers]].concat();
    let significance =
        judge(&Shuffles::new(&Layout::plain(100, 100), &[], 3000, 1), &[30, 50, 70].map(only_in_tests));
    assert_eq!(significance[0].q, significance[2].q);
    assert!(significance.windows(2).all(|pair| pair[1].height > pair[0].height + 3.0));
}

#[test]
fn a_family_adds_up_the_chance_of_its_contrasts() {
    let separated = |size: u32| vec![(1..=2 * size).map(f64::from).collect::<Vec<f64>>()];
    let (evidence, chance) = score_all(&Shuffles::new(&Layout::plain(5, 5), &[], 1, 1), &separated(5));
    let alone = q_values(&evidence, &chance);
    let family = family_q_values(&[(&evidence, &chance), (&evidence, &chance)]);
    // Each finding is matched by one of 252 labellings. The family's rate is 1.5 times that, and a lone one's twice.
    assert!((family[1][0].q - 2.0 / 252.0).abs() < 1e-12 && family[1][0].q == alone[0].q);
    assert_eq!(markers_by_chance(&evidence, &alone, 0.05), 1.0 / 252.0);
    assert_eq!(markers_by_chance(&evidence.repeat(2), &family.concat(), 0.05), 2.0 / 252.0);
    assert_eq!(markers_by_chance(&evidence, &alone, 0.001), 0.0);
}

/// At a true rate of 5%, 400 studies give 20 with a marker, and more than 34 once in a thousand seeds.
#[test]
fn few_null_studies_have_a_marker_in_any_design() {
    let strata = Layout::Strata(vec![[3, 9], [7, 2]]);
    let designs = [
        (Layout::plain(5, 5), [1, 1]),
        (Layout::plain(6, 24), [1, 1]),
        (strata.clone(), [1, 1]),
        (Layout::Pairs(12), [1, 1]),
        (Layout::plain(8, 8), [3, 3]),
        (Layout::plain(6, 18), [2, 12]),
        (strata, [2, 12]),
        (Layout::Pairs(12), [2, 12]),
    ];
    for (layout, repeats) in designs {
        let [tests, references] = layout.sizes();
        let sizes = [vec![repeats[0]; tests], vec![repeats[1]; references]].concat();
        let has_marker = |&seed: &u32| {
            let features = null_features(&sizes, 12, &mut stream(seed, Purpose::Simulation, 0));
            judge(&Shuffles::new(&layout, &sizes, 3000, seed), &features)
                .iter()
                .any(|judged| judged.q <= 0.05)
        };
        let studies = (0..400).filter(has_marker).count();
        assert!(studies <= 34, "{studies} of 400 in {layout:?} with {repeats:?} samples a subject");
    }
}

#[test]
fn real_changes_are_found_with_few_false_ones_also_under_unequal_repeats() {
    for repeats in [[1, 1], [2, 12]] {
        let sizes = [vec![repeats[0]; 30], vec![repeats[1]; 30]].concat();
        let mut real = 0;
        let mut false_ones = 0;
        for seed in 0..20 {
            let mut features = null_features(&sizes, 70, &mut stream(seed, Purpose::Simulation, 0));
            for values in &mut features[..10] {
                values[..30 * repeats[0] as usize]
                    .iter_mut()
                    .for_each(|count| *count = (*count / 8.0).floor());
            }
            let significance = judge(&Shuffles::new(&Layout::plain(30, 30), &sizes, 1000, seed), &features);
            real += significance[..10].iter().filter(|judged| judged.q <= 0.05).count();
            false_ones += significance[10..].iter().filter(|judged| judged.q <= 0.05).count();
        }
        assert!(real >= 100 && false_ones * 10 <= real, "{real} of 200 found, and {false_ones} false");
    }
}
