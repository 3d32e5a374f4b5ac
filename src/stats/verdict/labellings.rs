//! The ways to deal a layout's places into a test and a reference group, within each stratum or pair.

use std::ops::Range;

use rand::RngExt;

use crate::numeric::random::Stream;

/// The test and the reference places of one stratum or pair.
pub type Block = [Range<usize>; 2];

/// How many labellings exist, the true one included, or `None` if there are more than `limit`.
pub fn count_up_to(blocks: &[Block], limit: u64) -> Option<u64> {
    blocks.iter().try_fold(1, |count: u64, block| {
        let count = count * ways_up_to(block, limit)?;
        (count <= limit).then_some(count)
    })
}

/// The binomial coefficient of one block, or `None` if it is above `limit`.
fn ways_up_to([test, reference]: &Block, limit: u64) -> Option<u64> {
    let smaller = test.len().min(reference.len()) as u64;
    let larger = test.len().max(reference.len()) as u64;
    (1..=smaller).try_fold(1, |ways: u64, step| {
        let ways = ways * (larger + step) / step;
        (ways <= limit).then_some(ways)
    })
}

/// Writes the labelling with this number, out of [`count_up_to`]. Number 0 is the true one.
pub fn nth(blocks: &[Block], mut number: u64, is_test: &mut [bool]) {
    for block in blocks {
        let mut ways = ways_up_to(block, u32::MAX.into()).expect("only small designs are enumerated");
        let mut choice = number % ways;
        number /= ways;
        deal(block, is_test, |tests_left, places_left| {
            // The labellings that put this place in the test group are numbered before those that do not.
            let ways_as_test = ways * u64::from(tests_left) / u64::from(places_left);
            let as_test = choice < ways_as_test;
            if as_test {
                ways = ways_as_test;
            } else {
                choice -= ways_as_test;
                ways -= ways_as_test;
            }
            as_test
        });
    }
}

/// Writes a labelling drawn at random, each being as likely as any other.
pub fn draw(blocks: &[Block], random: &mut Stream, is_test: &mut [bool]) {
    for block in blocks {
        deal(block, is_test, |tests_left, places_left| random.random_range(0..places_left) < tests_left);
    }
}

/// Asks for each place in turn whether it is a test place, given how many test labels and places are left.
fn deal([test, reference]: &Block, is_test: &mut [bool], mut choose: impl FnMut(u32, u32) -> bool) {
    let mut tests_left = test.len() as u32;
    let mut places_left = (test.len() + reference.len()) as u32;
    for group in [test, reference] {
        for label in &mut is_test[group.clone()] {
            *label = choose(tests_left, places_left);
            tests_left -= u32::from(*label);
            places_left -= 1;
        }
    }
}
