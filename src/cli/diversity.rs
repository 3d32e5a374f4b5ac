//! `hlebox diversity`: diversity within and between samples, and separability.

use std::io;

use anyhow::Result;

use super::job::StudyArguments;
use super::output::Output;
use super::word;
use crate::diversity::Metric;
use crate::driver::Request;
use crate::present::tables::{Names, Sheet};

#[derive(clap::Args)]
pub struct Diversity {
    /// Distances: jaccard, braycurtis, aitchison, unweighted_unifrac, weighted_unifrac [default: all that the files allow]
    #[arg(long, value_name = "NAME,NAME", value_delimiter = ',', value_parser = word::<Metric>)]
    metrics: Vec<Metric>,
    /// Colour the ordinations by this column [default: the groups]
    #[arg(long, value_name = "COLUMN")]
    colour: Option<String>,
    /// Leave out the classifier, which is the slowest part
    #[arg(long)]
    no_auc: bool,
    #[command(flatten)]
    study: StudyArguments,
    #[command(flatten)]
    output: Output,
}

impl Diversity {
    pub fn run(self) -> Result<()> {
        let mut loaded = self.study.load()?;
        let mut delivery = self.output.start("diversity", self.study.paths(), &mut loaded.settings)?;
        let mut requests = vec![Request::Alpha, Request::Beta { metrics: self.metrics, colour: self.colour }];
        requests.extend((!self.no_auc).then_some(Request::Separability));
        let exhibits =
            requests.into_iter().map(|request| loaded.answer(request)).collect::<Result<Vec<_>>>()?;
        exhibits.iter().try_for_each(|exhibit| delivery.add_exhibit(exhibit))?;
        if delivery.wants_files() {
            delivery.add_exhibit(&loaded.answer(Request::Composition { rank: None })?)?;
        }
        delivery.commit()?;
        let rows = exhibits
            .iter()
            .filter_map(|exhibit| exhibit.sheets.first())
            .flat_map(|sheet| sheet.content.rows.clone());
        Ok(Sheet::new(&exhibits[0].sheets[0].content.columns, rows)
            .write_tsv(Names::Verbatim, io::stdout().lock())?)
    }
}
