//! Times the shift and its interval natively: `kernel FILE TEST REFERENCE`, where the file holds rows of floats.

use std::hint::black_box;
use std::time::Instant;

use hlebox::stats::hodges_lehmann::shift_intervals;
use pragmastat::estimators::raw;

fn median_milliseconds(mut work: impl FnMut()) -> f64 {
    work();
    let time = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64() * 1000.0
    };
    let mut times: Vec<f64> = (0..5).map(time).collect();
    times.sort_by(f64::total_cmp);
    times[2]
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let [path, test, reference] = &arguments[..] else {
        return println!("Run this through `npm run bench`.");
    };
    let (test, reference): (usize, usize) = (test.parse().unwrap(), reference.parse().unwrap());
    let bytes = std::fs::read(path).unwrap();
    let values: Vec<f64> = bytes.as_chunks().0.iter().map(|&bytes| f64::from_le_bytes(bytes)).collect();

    let ours = median_milliseconds(|| drop(black_box(shift_intervals(&values, test, reference, 0.95))));
    // Up to 400 samples, pragmastat works out an exact critical rank on every call, which is no fair race.
    let peer = (test + reference > 400).then(|| {
        median_milliseconds(|| {
            for row in values.chunks_exact(test + reference) {
                let (mut a, mut b) = (row[..test].to_vec(), row[test..].to_vec());
                a.sort_unstable_by(f64::total_cmp);
                b.sort_unstable_by(f64::total_cmp);
                black_box((
                    raw::shift(&a, &b, true).unwrap(),
                    raw::shift_bounds(&a, &b, 0.05, true).unwrap(),
                ));
            }
        })
    });
    println!("{}", serde_json::json!({ "native": ours, "pragmastat": peer }));
}
