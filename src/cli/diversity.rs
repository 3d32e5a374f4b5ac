//! `hlebox diversity`: diversity within and between samples, and separability.

use std::io;

use anyhow::Result;

use super::output::Output;
use super::settings::{Job, with_option};
use super::{conduct, word};
use crate::analysis::community;
use crate::diversity::Metric;
use crate::exhibit::Experiment;
use crate::exhibit::diversity::{Beta, Separability, alpha, composition};
use crate::export::{Names, Sheet};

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
    job: Job,
    #[command(flatten)]
    output: Output,
}

impl Diversity {
    pub fn run(self) -> Result<()> {
        let (study, spec) = self.job.load()?;
        let community = community(&study, &spec).map_err(with_option)?;
        let beta = Beta::new(&study, community.clone(), &self.metrics, self.colour.as_deref(), spec.seed)
            .map_err(with_option)?;
        let mut exhibits = vec![alpha(&study, &spec, &community), conduct(&Experiment::Beta(beta.into()))];
        if !self.no_auc {
            exhibits.push(conduct(&Experiment::Separability(Separability::new(community)?)));
        }
        let mut delivery = self.output.start("diversity", self.job.paths());
        exhibits.iter().try_for_each(|exhibit| delivery.add_exhibit(exhibit))?;
        if delivery.wants_files() {
            delivery.add_exhibit(&composition(&study, &spec, None)?)?;
        }
        delivery.commit()?;
        let rows = exhibits.iter().flat_map(|exhibit| exhibit.sheets[0].content.rows.clone());
        Ok(Sheet::new(&exhibits[0].sheets[0].content.columns, rows)
            .write_tsv(Names::Verbatim, io::stdout().lock())?)
    }
}
