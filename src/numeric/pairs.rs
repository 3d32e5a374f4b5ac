//! Exact order statistics of pairwise differences and Walsh averages, without storing the pairs.
//!
//! The search narrows a bracket around the wanted rank, as in Monahan (1984), but takes its pivots
//! from a secant through the counts seen so far. It lists the cells once few are left.

use std::ops::Range;

use super::Sorted;
use super::pair_matrix::{Cell, Extent, PairMatrix};
use super::sorted::interpolate_quantile;

/// After this many pivots the secant has met a cliff of ties, and every other pivot is a real cell.
const SECANT_ONLY_PROBES: u32 = 6;

/// A multiset of pairwise values. Every answer equals that of sorting them all, bit for bit.
pub struct Pairs {
    matrices: Vec<PairMatrix>,
    minus_infinite: u64,
    /// A bracket with no more cells than this is listed.
    listing_limit: u64,
    len: u64,
    /// The cuts at the smallest value, around zero where pairs pile up, and past the largest value.
    landmarks: Vec<Cut>,
    sketch: Vec<f64>,
    listed: Vec<Cell>,
    listed_ranks: Range<u64>,
}

/// The staircases of all matrices at one pivot.
#[derive(Clone)]
struct Cut {
    pivot: f64,
    below: Extent,
    ends: Vec<u32>,
}

impl Pairs {
    /// `a - b` for every `a` and `b` of each stratum. Equal infinities differ by zero.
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

    /// `(x[i] + x[j]) / 2` for `i <= j`, of at least one finite value.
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

    /// The quantile by linear interpolation (R's type 7).
    pub fn quantile(&mut self, probability: f64) -> f64 {
        interpolate_quantile(self.len, probability, |rank| self.nth(rank))
    }

    /// The value at a zero-based rank. A rank next to the last one asked for costs little.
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

    /// A pivot near `rank`, and the change in value per rank there.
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

    /// The value of a cell in the bracket, at a place that differs with each probe.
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
        let mut cut = Self { pivot, below: Extent::default(), ends: vec![0; slots] };
        cut.move_to(matrices, pivot);
        cut
    }

    fn move_to(&mut self, matrices: &[PairMatrix], pivot: f64) {
        (self.pivot, self.below) = (pivot, Extent::default());
        for (matrix, slots) in with_slots(matrices) {
            let extent = matrix.cut(pivot, &mut self.ends[slots]);
            self.below.pairs += extent.pairs;
            self.below.cells += extent.cells;
        }
    }
}

/// Each matrix with its part of [`Cut::ends`].
fn with_slots(matrices: &[PairMatrix]) -> impl Iterator<Item = (&PairMatrix, Range<usize>)> {
    matrices.iter().scan(0, |end, matrix| {
        let start = std::mem::replace(end, *end + matrix.height() + 1);
        Some((matrix, start..*end))
    })
}

fn is_finite(run: &(f64, u32)) -> bool {
    run.0.is_finite()
}

/// How many values are -inf, finite and +inf.
fn finiteness(values: &Sorted) -> [u32; 3] {
    let copies_of = |run: Option<(f64, u32)>, end: f64| run.filter(|run| run.0 == end).map_or(0, |run| run.1);
    let low = copies_of(values.runs().next(), f64::NEG_INFINITY);
    let high = copies_of(values.runs().next_back(), f64::INFINITY);
    [low, values.len() as u32 - low - high, high]
}

/// The value at `rank` among cells that stand for `total` pairs.
fn select_weighted(mut cells: &mut [Cell], mut rank: u64, mut total: u64) -> f64 {
    loop {
        let guess = ((rank as f64 + 0.5) / total as f64 * cells.len() as f64) as usize;
        let (lower, &mut (value, pairs), upper) = cells
            .select_nth_unstable_by(guess.min(cells.len() - 1), |a, b| {
                a.0.partial_cmp(&b.0).unwrap_or(std::cmp::Ordering::Equal)
            });
        let below: u64 = lower.iter().map(|cell| cell.1).sum();
        if rank < below {
            (cells, total) = (lower, below);
        } else if rank < below + pairs {
            return value;
        } else {
            (cells, rank, total) = (upper, rank - below - pairs, total - below - pairs);
        }
    }
}
