//! Refuses reports that look like a feature table but are not one. Read as a table, they would give nonsense.

use super::GridRow;
use crate::formats::ReadError;

/// Each entry has the first cells of a line that identifies a report, and the advice to give. `*` stands for any
/// cell, and `$` for the end of the line.
const REPORTS: [(&[&str], &str); 9] = [
    (&["#clade_name", "*", "relative_abundance"], METAPHLAN),
    (&["#SampleID", "Metaphlan2_Analysis", "$"], METAPHLAN),
    (&["# Gene Family", "*", "$"], HUMANN),
    (&["# Pathway", "*", "$"], HUMANN),
    (
        &["name", "taxonomy_id", "taxonomy_lvl", "kraken_assigned_reads"],
        "Bracken's estimate for one sample. Join the samples with combine_bracken_outputs.py",
    ),
    (&["*", "*", "*", "R", "1", "root"], KRAKEN),
    (&["#perc", "tot_all", "tot_lvl"], KRAKEN),
    (
        &["taxlevel", "rankID", "taxon"],
        "mothur's summary of a taxonomy. Use the .shared and .cons.taxonomy files",
    ),
    (
        &["OTU", "Sample", "Abundance"],
        "a long table from psmelt(). In R, save otu_table(), tax_table() and sample_data() with write.csv()",
    ),
];
const METAPHLAN: &str = "MetaPhlAn's profile of one sample. Join the samples with merge_metaphlan_tables.py";
const HUMANN: &str = "HUMAnN's profile of one sample. Join the samples with humann_join_tables";
const KRAKEN: &str =
    "a Kraken report. Convert each sample's with kreport2mpa.py, and join them with combine_mpa.py";

/// # Errors
/// Fails, with advice, if the row marks such a file.
pub fn refuse(row: &GridRow) -> Result<(), ReadError> {
    // R may put an unnamed column first.
    let first = usize::from(row.text(0).is_empty());
    let fits = |(column, &mark): (usize, &&str)| match mark {
        "*" => true,
        "$" => row.span() == column,
        _ => row.text(column) == mark,
    };
    let report = REPORTS.iter().find(|(marks, _)| (first..).zip(*marks).all(fits));
    report.map_or(Ok(()), |(_, advice)| Err(ReadError::Foreign((*advice).to_owned())))
}
