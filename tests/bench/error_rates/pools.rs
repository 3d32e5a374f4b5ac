//! The real tables that studies are drawn from.

use std::path::Path;

use hlebox::formats::{self, Choices, MemorySource};
use hlebox::numeric::Sorted;
use hlebox::study::Rank;

/// Where a table is under the data folder, and the rank to take if it has several.
type Source = (&'static str, Option<Rank>);

/// The default rule's scores were chosen with these tables in view.
pub const TUNED: [Source; 4] = [
    ("ibd/data_counts.tsv", Some(Rank::Genus)),
    ("studies/crc-cohorts/counts.tsv.gz", None),
    ("files/kostic-crc-paired/otutable.txt", None),
    ("studies/antibiotic-mice/taxatable.txt", None),
];
pub const HELD_OUT: [Source; 3] = [
    ("files/sokol-biom/otutable.biom", None),
    ("files/sleep-apnea-hdf5/qiita_10422_table.biom", None),
    ("files/kang-autism/genera.counts.tsv", None),
];

/// The counts of some real samples.
pub struct Pool {
    pub samples: Vec<Vec<u64>>,
    /// The features that a quarter of the samples have. Changes are implanted among them.
    pub common: Vec<usize>,
}

impl Pool {
    pub fn read(data: &Path, (path, rank): Source) -> Self {
        let bytes = std::fs::read(data.join(path)).unwrap_or_else(|error| panic!("{path}: {error}"));
        let reading = formats::read(&[MemorySource::shared(path, bytes)], &Choices::default());
        let study = reading.study.expect("a feature table");
        let rows = (0..study.table.features.len())
            .filter(|&row| rank.is_none_or(|rank| study.taxonomy.rank(row) == rank));
        let by_sample = study.table.values.some_rows(&rows.collect::<Vec<_>>()).transposed();

        // Failed libraries would leave every drawn study, and so change its sizes.
        let depths: Vec<f64> = (0..by_sample.height()).map(|sample| by_sample.row_total(sample)).collect();
        let floor = Sorted::new(&depths).quantile(0.5) / 10.0;
        let counts = |sample| by_sample.dense_row(sample).iter().map(|count| count.round() as u64).collect();
        let samples: Vec<Vec<u64>> =
            (0..depths.len()).filter(|&sample| depths[sample] >= floor.max(500.0)).map(counts).collect();
        let carriers = |feature: usize| samples.iter().filter(|sample| sample[feature] > 0).count();
        let common = (0..by_sample.width()).filter(|&feature| 4 * carriers(feature) >= samples.len());
        Self { common: common.collect(), samples }
    }
}
