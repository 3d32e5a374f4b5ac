//! `hlebox compare` and `hlebox rediscover`: several methods on one study.

use anyhow::Result;

use super::job::StudyArguments;
use super::output::Output;
use super::word;
use crate::analysis::Contender;
use crate::analysis::rediscovery::Subsets;
use crate::driver::Request;
use crate::methods::{self, AnyMethod, METHODS};
use crate::stats::adjust::Adjustment;

/// Parses what [`Contender::id`] writes.
fn contender(text: &str) -> Result<Contender, String> {
    let mut parts = text.split(':');
    let ids: Vec<&str> = METHODS.iter().map(|method| method.info().id).collect();
    let method =
        parts.next().and_then(methods::named).ok_or(format!("expected one of {}", ids.join(", ")))?;
    let mut contender = Contender { method: method.info().id.to_owned(), confidence: None, adjustment: None };
    for part in parts {
        match (part.parse::<f64>(), word(part)) {
            (Ok(level), _) if (50.0..100.0).contains(&level) => contender.confidence = Some(level / 100.0),
            (_, Ok(adjustment)) => contender.adjustment = Some(adjustment),
            _ => return Err(format!("“{part}” is neither a level from 50 to 99.99 nor bh, holm or none")),
        }
    }
    Ok(contender)
}

fn methods_of(contenders: &[Contender]) -> Vec<&'static dyn AnyMethod> {
    contenders.iter().filter_map(|contender| methods::named(&contender.method)).collect()
}

#[derive(clap::Args)]
pub struct Compare {
    /// Rules such as hle:99,ancombc2:holm,linda [default: each method's usual rules]
    #[arg(long, value_name = "RULES", value_delimiter = ',', value_parser = contender)]
    methods: Vec<Contender>,
    #[command(flatten)]
    study: StudyArguments,
    #[command(flatten)]
    output: Output,
}

impl Compare {
    pub fn run(self) -> Result<()> {
        let methods = if self.methods.is_empty() { METHODS.to_vec() } else { methods_of(&self.methods) };
        let mut loaded = self.study.load_for(&methods)?;
        let contenders =
            if self.methods.is_empty() { Contender::usual(&loaded.settings.spec) } else { self.methods };
        let delivery = self.output.start("compare", self.study.paths(), &mut loaded.settings)?;
        delivery.show(&loaded.answer(Request::Comparison { contrast: None, contenders })?)
    }
}

#[derive(clap::Args)]
pub struct Rediscover {
    /// Rules such as hle:99,ancombc2:holm,linda [default: that of --method]
    #[arg(long, value_name = "RULES", value_delimiter = ',', value_parser = contender)]
    methods: Vec<Contender>,
    /// Samples, subjects or pairs a group [default: up to four that the study allows]
    #[arg(long, value_name = "N,N", value_delimiter = ',')]
    sizes: Vec<usize>,
    /// Subsets at each size
    #[arg(long, value_name = "N", default_value_t = 50)]
    runs: usize,
    #[command(flatten)]
    study: StudyArguments,
    #[command(flatten)]
    output: Output,
}

impl Rediscover {
    pub fn run(self) -> Result<()> {
        let mut loaded = self.study.load_for(&methods_of(&self.methods))?;
        let delivery = self.output.start("rediscover", self.study.paths(), &mut loaded.settings)?;
        let mut contenders = self.methods;
        if contenders.is_empty() {
            let spec = &loaded.settings.spec;
            let of_table = loaded.settings.views.query.adjustment;
            let is_wanted = of_table != Adjustment::None && !spec.method().info().is_adjusted;
            contenders.push(Contender {
                method: spec.method.clone(),
                confidence: None,
                adjustment: is_wanted.then_some(of_table),
            });
        }
        let subsets = Subsets { contenders, sizes: self.sizes, runs: self.runs };
        delivery.show(&loaded.answer(Request::Rediscovery { contrast: None, subsets })?)
    }
}
