//! Sums, means and other summaries of slices.

/// Returns the dot product. Four running sums allow SIMD, and fix the order of additions on every platform.
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    let (a, a_rest) = a.as_chunks::<4>();
    let (b, b_rest) = b.as_chunks::<4>();
    let mut sums = [0.0; 4];
    for (a, b) in a.iter().zip(b) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    sums.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}

/// Returns the sum, from four running sums for the same reasons as [`dot`].
pub fn sum(values: &[f64]) -> f64 {
    let (fours, rest) = values.as_chunks::<4>();
    let sums = fours
        .iter()
        .fold([0.0; 4], |sums: [f64; 4], four| std::array::from_fn(|lane| sums[lane] + four[lane]));
    sums.iter().chain(rest).sum()
}

pub fn add_scaled(sums: &mut [f64], factor: f64, values: &[f64]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// Returns the sample variance, whose divisor is n - 1.
pub fn variance(values: &[f64]) -> f64 {
    let mean = mean(values);
    values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (values.len() as f64 - 1.0)
}

pub fn centre(values: &mut [f64]) {
    let mean = mean(values);
    values.iter_mut().for_each(|value| *value -= mean);
}

/// Shifts and scales the values to mean 0 and standard deviation 1.
pub fn standardise(values: &mut [f64]) {
    let mean = mean(values);
    let deviation = variance(values).sqrt();
    values.iter_mut().for_each(|value| *value = (*value - mean) / deviation);
}

/// Returns the median of at least one value, in linear time. It reorders the values.
pub fn median(values: &mut [f64]) -> f64 {
    let is_odd = values.len() % 2 == 1;
    let (lower, &mut upper, _) = values.select_nth_unstable_by(values.len() / 2, f64::total_cmp);
    if is_odd { upper } else { lower.iter().copied().fold(f64::NEG_INFINITY, f64::max).midpoint(upper) }
}
