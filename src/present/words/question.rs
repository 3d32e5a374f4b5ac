//! Asking how to treat samples that belong together.

use serde::Serialize;

use crate::design::{RepeatedMeasures, Units};
use crate::text::{counted, grouped};

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Question {
    pub column: String,
    pub title: &'static str,
    pub finding: String,
    /// The safest answer comes first.
    pub answers: Vec<Answer>,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Answer {
    pub units: Units,
    pub title: String,
    pub consequence: String,
}

impl RepeatedMeasures {
    pub fn finding(&self) -> String {
        let Self { column, samples, subjects, linked, .. } = self;
        if self.is_repeated {
            format!(
                "The {} come from only {}, by column {column}.",
                counted(*samples, "sample"),
                counted(*subjects, "subject")
            )
        } else if self.groups > 2 {
            format!(
                "By column {column}, {} of the {} have a sample in several groups.",
                grouped(linked),
                counted(*subjects, "subject")
            )
        } else {
            format!("By column {column}, the samples form {}, one in each group.", counted(*linked, "pair"))
        }
    }

    pub fn question(&self) -> Question {
        Question {
            column: self.column.clone(),
            title: if self.is_repeated {
                "These samples are not independent"
            } else {
                "These samples look paired"
            },
            finding: self.finding(),
            answers: self.answers().into_iter().map(|units| self.answer(units)).collect(),
        }
    }

    fn answer(&self, units: Units) -> Answer {
        let averaged = if self.is_repeated { " Repeated samples are averaged." } else { "" };
        let apart = format!("Compare {}", counted(self.subjects, "subject"));
        let (title, consequence) = match &units {
            Units::Subjects(_) => (apart, "Each subject's samples are averaged to one value.".to_owned()),
            Units::OneGroupEach(_) => {
                let shared = if self.groups > 2 { "several groups" } else { "both groups" };
                (
                    apart,
                    format!(
                        "Each of the {} in {shared} stays in one, drawn by the seed.{averaged}",
                        grouped(self.linked)
                    ),
                )
            }
            Units::Pairs(_) => {
                let lost = match self.subjects - self.linked {
                    0 => String::new(),
                    lost => format!(" It leaves out {} with no partner.", counted(lost, "subject")),
                };
                let title = format!(
                    "Compare within {}",
                    counted(self.linked, if self.groups > 2 { "subject" } else { "pair" })
                );
                (title, format!("Whatever the two halves of a pair share drops out.{averaged}{lost}"))
            }
            Units::Samples | Units::Unsaid => {
                let risk = if self.is_repeated {
                    "this gives many false markers"
                } else {
                    "this usually finds less"
                };
                let title = format!("Treat the {} as independent", counted(self.samples, "sample"));
                (title, format!("Right only if {} does not link them. If it does, {risk}.", self.column))
            }
        };
        Answer { units, title, consequence }
    }
}
