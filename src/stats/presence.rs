//! Tests of whether a feature is detected more often in one group.

/// In how many of a group's samples a feature was found.
#[derive(Debug, Clone, Copy, Default)]
pub struct Detected {
    pub present: usize,
    pub size: usize,
}

impl Detected {
    pub fn prevalence(self) -> f64 {
        self.present as f64 / self.size as f64
    }
}

/// Fisher's exact test, two-sided: the probability of all tables no likelier than this one.
pub fn fisher(test: Detected, reference: Detected) -> f64 {
    let (n, m, present) = (test.size, reference.size, test.present + reference.present);
    let (first, last) = (present.saturating_sub(m), present.min(n));
    let mode = ((present as u64 + 1) * (n as u64 + 1) / (n + m + 2) as u64) as usize;
    // Probabilities relative to the mode's need no factorials and cannot overflow.
    let rise =
        |k: usize| (n - k) as f64 * (present - k) as f64 / ((k + 1) as f64 * (m + k + 1 - present) as f64);
    let mut weights = vec![1.0; last - first + 1];
    for k in mode..last {
        weights[k + 1 - first] = weights[k - first] * rise(k);
    }
    for k in (first..mode).rev() {
        weights[k - first] = weights[k + 1 - first] / rise(k);
    }
    // The slack keeps a mirror-image table that rounding made a little likelier.
    let limit = weights[test.present - first] * (1.0 + 1e-10);
    let extreme: f64 = weights.iter().filter(|&&weight| weight <= limit).sum();
    (extreme / weights.iter().sum::<f64>()).min(1.0)
}
