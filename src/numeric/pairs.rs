//! Exact order statistics of pairwise differences and Walsh averages, without storing the pairs.
//!
//! The pairs are the cells of a sorted matrix, in which those below any pivot can be counted in linear time. The
//! search narrows a bracket of two pivots around the wanted rank, as in Monahan (1984), but takes each new pivot
//! from a secant through the counts seen so far. Once few cells are left in the bracket, it lists them.

use std::ops::Range;

use super::Sorted;
use super::pair_matrix::{CountBelow, PairMatrix, WeightedSum};
use super::sorted::interpolate_quantile;

/// If the secant has not converged after this many pivots, ties are probably making the counts jump. From then on
/// every other pivot is the value of a real cell, which guarantees progress.
const SECANT_ONLY_PROBES: u32 = 6;

/// A multiset of pairwise values. Every answer equals that of sorting them all, bit for bit.
pub struct Pairs {
    matrices: Vec<PairMatrix>,
    /// The number of pairs whose value is -inf. They rank first, and are in no matrix.
    minus_infinite: u64,
    /// A bracket with no more cells than this is listed.
    listing_limit: u64,
    len: u64,
    /// The cuts that every search starts from: at the smallest value, on both sides of zero if pairs pile up there,
    /// and just past the largest value.
    landmarks: Vec<Cut>,
    /// Approximate quantiles of the pairs, from which the first pivot is guessed.
    sketch: Vec<f64>,
    /// The cells of the last bracket, kept because the next rank asked for is often among them.
    listed: Vec<WeightedSum>,
    listed_ranks: Range<u64>,
}

/// A division of all pairs at one pivot. `ends` has, for each row of each matrix, the column where the values reach
/// the pivot.
#[derive(Clone)]
struct Cut {
    pivot: f64,
    below: CountBelow,
    ends: Vec<u32>,
}

impl Pairs {
    /// Takes the differences `a - b` for every `a` and `b` of each stratum. Equal infinities differ by zero.
    pub fn differences<'a>(strata: impl IntoIterator<Item = (&'a Sorted, &'a Sorted)>) -> Self {
        let mut matrices = Vec::new();
        let mut minus_infinite = 0;
        let mut len = 0;
        for (a, b) in strata {
            let [a_low, a_finite, a_high] = finiteness(a);
            let [b_low, b_finite, b_high] = finiteness(b);
            len += a.len() as u64 * b.len() as u64;
            minus_infinite +=
                u64::from(a_low) * u64::from(b_finite + b_high) + u64::from(a_finite) * u64::from(b_high);
            if a_finite > 0 && b_finite > 0 {
                let negated = b.runs().rev().map(|(value, copies)| (0.0 - value, copies));
                matrices.push(PairMatrix::full(a.runs().filter(is_finite), negated.filter(is_finite)));
            }
            for (a_copies, b_copies) in [(a_low, b_low), (a_high, b_high)] {
                if a_copies > 0 && b_copies > 0 {
                    matrices
                        .push(PairMatrix::full([(0.0, a_copies)].into_iter(), [(0.0, b_copies)].into_iter()));
                }
            }
        }
        Self::new(matrices, minus_infinite, len)
    }

    /// Takes the Walsh averages `(x[i] + x[j]) / 2` for `i <= j`. There must be at least one value, and all must be
    /// finite.
    pub fn walsh_averages(values: &Sorted) -> Self {
        let halves = values.runs().map(|(value, copies)| (value / 2.0, copies));
        let count = values.len() as u64;
        Self::new(vec![PairMatrix::triangular(halves)], 0, count * (count + 1) / 2)
    }

    fn new(matrices: Vec<PairMatrix>, minus_infinite: u64, len: u64) -> Self {
        let rows: usize = matrices.iter().map(PairMatrix::height).sum();
        let smallest = matrices.iter().map(PairMatrix::smallest).fold(f64::INFINITY, f64::min);
        let largest = matrices.iter().map(PairMatrix::largest).fold(f64::NEG_INFINITY, f64::max);
        let mut pivots = vec![smallest, largest.next_up()];
        if matrices.iter().any(PairMatrix::has_zero_cell) {
            pivots.splice(1..1, [0.0, 0.0_f64.next_up()]);
            pivots.dedup();
        }
        let landmarks = pivots.into_iter().map(|pivot| Cut::new(&matrices, pivot)).collect();
        Self {
            listing_limit: (rows as u64 / 2).max(48),
            matrices,
            minus_infinite,
            len,
            landmarks,
            sketch: Vec::new(),
            listed: Vec::new(),
            listed_ranks: 0..0,
        }
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Returns a quantile by linear interpolation (R's type 7).
    pub fn quantile(&mut self, probability: f64) -> f64 {
        interpolate_quantile(self.len, probability, |rank| self.nth(rank))
    }

    /// Returns the value at a zero-based rank. A rank next to the last one asked for costs little.
    pub fn nth(&mut self, rank: u64) -> f64 {
        let Some(rank) = rank.checked_sub(self.minus_infinite) else { return f64::NEG_INFINITY };
        if !self.listed_ranks.contains(&rank) {
            let Some(above) = self.landmarks.iter().position(|cut| cut.below.pairs > rank) else {
                return f64::INFINITY;
            };
            let low = &self.landmarks[above - 1];
            let high = &self.landmarks[above];
            if low.pivot.next_up() == high.pivot {
                return low.pivot;
            }
            let (low, high) = self.narrow(low.clone(), high.clone(), rank);
            self.list(&low, &high);
        }
        select_weighted(
            &mut self.listed,
            rank - self.listed_ranks.start,
            self.listed_ranks.end - self.listed_ranks.start,
        )
    }

    /// Moves two cuts towards `rank`, until so few cells lie between them that they can be listed.
    fn narrow(&mut self, mut low: Cut, mut high: Cut, rank: u64) -> (Cut, Cut) {
        let limit = self.listing_limit;
        let is_narrow = |low: &Cut, high: &Cut| {
            high.below.cells - low.below.cells <= limit || low.pivot.next_up() == high.pivot
        };
        if is_narrow(&low, &high) {
            return (low, high);
        }
        let (mut pivot, mut slope) = self.first_guess(rank);
        let mut trial = low.clone();
        let mut previous: Option<(f64, f64)> = None;
        for probe in 0.. {
            let span = (high.below.pairs - low.below.pairs) as f64;
            if !(low.pivot < pivot && pivot < high.pivot) {
                pivot = low.pivot + (high.pivot - low.pivot) * ((rank - low.below.pairs) as f64 + 0.5) / span;
            }
            if !(low.pivot < pivot && pivot < high.pivot) || (probe >= SECANT_ONLY_PROBES && probe % 2 == 0) {
                let cell = self.scattered_cell(&low, &high, probe);
                pivot = if cell > low.pivot { cell } else { cell.next_up() };
            }
            trial.move_to(&self.matrices, pivot);
            let reached = trial.below.pairs as f64;
            let side = if trial.below.pairs <= rank { &mut low } else { &mut high };
            std::mem::swap(&mut trial, side);
            if is_narrow(&low, &high) {
                break;
            }

            if let Some((last_pivot, last_reached)) = previous.replace((pivot, reached)) {
                slope = (pivot - last_pivot) / (reached - last_reached);
            }
            // Aim a little past the rank, on the side whose bound is further off, to close the bracket.
            let pairs_per_cell =
                (high.below.pairs - low.below.pairs) as f64 / (high.below.cells - low.below.cells) as f64;
            let margin = limit as f64 * pairs_per_cell / 4.0;
            let high_is_further = high.below.pairs - rank > rank - low.below.pairs;
            pivot += slope * (rank as f64 + if high_is_further { margin } else { -margin } - reached);
        }
        (low, high)
    }

    /// Guesses a pivot near `rank`, and how much the value changes from one rank to the next there.
    fn first_guess(&mut self, rank: u64) -> (f64, f64) {
        if self.sketch.is_empty() {
            let tallest = self.matrices.iter().max_by_key(|matrix| matrix.height());
            self.sketch = tallest.map(PairMatrix::sketch).unwrap_or_default();
        }
        let finite = self.landmarks[self.landmarks.len() - 1].below.pairs as f64;
        let len = self.sketch.len();
        let index = ((rank as f64 / finite * len as f64) as usize).min(len - 1);
        let reach = len.isqrt() / 2 + 1;
        let from = index.saturating_sub(reach);
        let to = (index + reach).min(len - 1);
        let ranks_between = (to - from) as f64 * finite / len as f64;
        (self.sketch[index], (self.sketch[to] - self.sketch[from]) / ranks_between)
    }

    /// Returns the value of some cell in the bracket. Steps of the golden ratio spread successive probes evenly,
    /// without a random generator.
    fn scattered_cell(&self, low: &Cut, high: &Cut, probe: u32) -> f64 {
        let fraction = (f64::from(probe + 1) * 0.618_033_988_749_895).fract();
        let mut skip = ((high.below.cells - low.below.cells) as f64 * fraction) as u64;
        for (matrix, slots) in with_slots(&self.matrices) {
            for (row, (&start, &end)) in
                low.ends[slots.clone()][1..].iter().zip(&high.ends[slots][1..]).enumerate()
            {
                match skip.checked_sub(u64::from(end - start)) {
                    Some(rest) => skip = rest,
                    None => return matrix.sum(row, start as usize + skip as usize),
                }
            }
        }
        low.pivot
    }

    fn list(&mut self, low: &Cut, high: &Cut) {
        self.listed.clear();
        self.listed_ranks = low.below.pairs..high.below.pairs;
        if low.pivot.next_up() == high.pivot {
            self.listed.push((low.pivot, high.below.pairs - low.below.pairs));
            return;
        }
        self.listed.reserve((high.below.cells - low.below.cells) as usize);
        for (matrix, slots) in with_slots(&self.matrices) {
            matrix.cells_between(&low.ends[slots.clone()], &high.ends[slots], &mut self.listed);
        }
    }
}

impl Cut {
    fn new(matrices: &[PairMatrix], pivot: f64) -> Self {
        let slots = matrices.iter().map(|matrix| matrix.height() + 1).sum();
        let mut cut = Self { pivot, below: CountBelow::default(), ends: vec![0; slots] };
        cut.move_to(matrices, pivot);
        cut
    }

    fn move_to(&mut self, matrices: &[PairMatrix], pivot: f64) {
        self.pivot = pivot;
        self.below = CountBelow::default();
        for (matrix, slots) in with_slots(matrices) {
            let extent = matrix.cut(pivot, &mut self.ends[slots]);
            self.below.pairs += extent.pairs;
            self.below.cells += extent.cells;
        }
    }
}

/// Pairs each matrix with its range of [`Cut::ends`].
fn with_slots(matrices: &[PairMatrix]) -> impl Iterator<Item = (&PairMatrix, Range<usize>)> {
    matrices.iter().scan(0, |end, matrix| {
        let start = std::mem::replace(end, *end + matrix.height() + 1);
        Some((matrix, start..*end))
    })
}

fn is_finite(run: &(f64, u32)) -> bool {
    run.0.is_finite()
}

/// Counts the values that are -inf, finite and +inf.
fn finiteness(values: &Sorted) -> [u32; 3] {
    let copies_of = |run: Option<(f64, u32)>, end: f64| run.filter(|run| run.0 == end).map_or(0, |run| run.1);
    let low = copies_of(values.runs().next(), f64::NEG_INFINITY);
    let high = copies_of(values.runs().next_back(), f64::INFINITY);
    [low, values.len() as u32 - low - high, high]
}

/// Finds by quickselect the value at `rank`, among cells that together stand for `total` pairs.
fn select_weighted(mut cells: &mut [WeightedSum], mut rank: u64, mut total: u64) -> f64 {
    loop {
        let guess = ((rank as f64 + 0.5) / total as f64 * cells.len() as f64) as usize;
        let (lower, &mut (value, pairs), upper) = cells
            .select_nth_unstable_by(guess.min(cells.len() - 1), |a, b| {
                a.0.partial_cmp(&b.0).unwrap_or(std::cmp::Ordering::Equal)
            });
        let below: u64 = lower.iter().map(|cell| cell.1).sum();
        if rank < below {
            cells = lower;
            total = below;
        } else if rank < below + pairs {
            return value;
        } else {
            cells = upper;
            rank -= below + pairs;
            total -= below + pairs;
        }
    }
}
