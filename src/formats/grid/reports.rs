//! Files that look like a feature table and are none. Read as one, they would give nonsense.

use super::Row;
use crate::formats::ReadError;

/// The first cells of a line that marks the file, `*` for any and `$` for the line's end; and what it is.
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
pub fn refuse(row: &Row) -> Result<(), ReadError> {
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
