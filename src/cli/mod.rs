//! The `hlebox` command. Results go to standard output; notes, progress and refusals to standard error.

mod analyze;
mod bias;
mod compare;
mod diversity;
mod folder;
mod input;
mod inspect;
mod job;
mod options;
mod output;
mod simulate;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::driver::Progress;
use crate::study::Note;

/// Microbiome differential abundance with Hodges-Lehmann confidence intervals
#[derive(Parser)]
#[command(name = "hlebox", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    /// Show what the files hold and how they were read
    Inspect(inspect::Inspect),
    /// Compare groups and write a row of results for each feature
    Analyze(Box<analyze::Analyze>),
    /// Count each method's markers by rank, and where they overlap
    Compare(Box<compare::Compare>),
    /// Seek each method's markers again in subsets of the samples
    Rediscover(Box<compare::Rediscover>),
    /// Test diversity within and between samples, and how well the groups separate
    Diversity(Box<diversity::Diversity>),
    /// Try the tests on simulated data
    #[command(subcommand)]
    Simulate(simulate::Simulate),
    /// Show one feature's effect on every scale that the study allows
    Scales(Box<bias::Scales>),
    /// Estimate efficiencies from mock communities
    Calibrate(Box<bias::Calibrate>),
}

fn run(Arguments { command, threads }: Arguments) -> anyhow::Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from)).build_global()?;
    match command {
        Command::Inspect(inspect) => inspect.run(),
        Command::Analyze(analyze) => analyze.run(),
        Command::Compare(compare) => compare.run(),
        Command::Rediscover(rediscover) => rediscover.run(),
        Command::Diversity(diversity) => diversity.run(),
        Command::Simulate(simulate) => simulate.run(),
        Command::Scales(scales) => scales.run(),
        Command::Calibrate(calibrate) => calibrate.run(),
    }
}

pub fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Err(error) if !is_closed_pipe(&error) => {
            say(&format!("error: {error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// `hlebox analyze … | head` is no failure.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let Some(error) = error.downcast_ref::<io::Error>() else { return false };
    let inner = error.get_ref().and_then(|inner| inner.downcast_ref::<csv::Error>());
    match inner.map(csv::Error::kind) {
        Some(csv::ErrorKind::Io(error)) => error.kind() == io::ErrorKind::BrokenPipe,
        _ => error.kind() == io::ErrorKind::BrokenPipe,
    }
}

/// Text from a user's file must not drive their terminal.
fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\n', " ")
}

/// Writes a line to standard error. If nobody reads that any more, the results still matter, so the
/// run goes on.
fn say(text: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(text));
}

fn tell(about: &str, note: &Note) {
    let kind = if note.warning { "warning" } else { "note" };
    say(&format!("{kind}: {about}{}", note.text));
}

/// Shows a bar while some work runs, if standard error is a terminal.
fn with_progress_bar<T>(work: impl FnOnce(Progress) -> T) -> T {
    let bar = if io::stderr().is_terminal() {
        indicatif::ProgressBar::new(1)
    } else {
        indicatif::ProgressBar::hidden()
    };
    let outcome = work(&|done, steps| {
        bar.set_length(steps as u64);
        bar.set_position(done as u64);
    });
    bar.finish_and_clear();
    outcome
}

/// Parses a word into the enum variant that serde names so.
fn word<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, serde::de::value::Error> {
    T::deserialize(serde::de::value::StrDeserializer::new(&text.to_lowercase()))
}

fn assignment(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.to_owned(), value.to_owned()))
}
