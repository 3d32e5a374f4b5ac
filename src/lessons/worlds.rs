//! The lesson on compositional data: two communities of different size give the same reads, which show shares but
//! no total.

use super::{
    Checkpoint, Knobs, Lesson, LessonControl, Readout, TAXA, TREND, View, format_value, shares, stacked_bars,
};
use crate::present::exhibits::Exhibit;
use crate::present::plot::Ruler;
use crate::simulate::draws::multinomial;
use crate::text::{grouped, percent};

pub const LESSON: Lesson = Lesson { id: "worlds", controls, view };

fn controls() -> Vec<LessonControl> {
    let rest = [
        LessonControl::decades("factor", "World 2 has this many times as much", [-2, 3], 10.0),
        LessonControl::decades("depth", "Reads in each library", [1, 6], 100.0),
        LessonControl::draw("Sequence again"),
    ];
    [LessonControl::each("x", "Cells in world 1", &TAXA, 100, &[10.0, 20.0, 30.0]), rest.into()].concat()
}

fn view(knobs: &Knobs) -> View {
    let first = knobs.each::<3>("x");
    let factor = knobs.get("factor");
    let depth = knobs.get("depth");
    let worlds = [first, first.map(|amount| amount * factor)];
    let expected = worlds.map(shares);
    let totals = worlds.map(|world| world.iter().sum::<f64>());
    let library = |world: usize| {
        let reads = multinomial(worlds[world], totals[world], depth, &mut knobs.random(world as u64));
        [0, 1, 2].map(|taxon| reads[taxon] / depth)
    };
    let deviation = (expected[0][0] * (1.0 - expected[0][0]) / depth).sqrt();
    let mut exhibit = Exhibit::new(if totals[0] == 0.0 {
        "Both worlds are empty, so there is nothing to sequence. Give a taxon some cells.".to_owned()
    } else {
        format!(
            "The worlds hold {} and {} cells, yet A is expected to be {} of the reads in both.",
            format_value(totals[0]),
            format_value(totals[1]),
            percent(expected[0][0], 3)
        )
    });
    exhibit.add_figure(
        "cells",
        "What is there",
        stacked_bars(Ruler::new("Cells"), &[("World 1", worlds[0]), ("World 2", worlds[1])]),
    );
    let libraries = [("Library 1", library(0)), ("Expected", expected[0]), ("Library 2", library(1))];
    exhibit.add_figure(
        "reads",
        format!("What {} reads show", grouped(depth)),
        stacked_bars(Ruler::fraction("Share of reads"), &libraries),
    );
    let readouts = vec![
        Readout::new("Shares in world 1", expected[0]),
        Readout::new("Shares in world 2", expected[1]),
        Readout::new("Standard deviation of A's share", [deviation]),
        Readout::new("World 2's shares × its measured total", expected[1].map(|share| share * totals[1])),
    ];
    let doubled = shares(first.map(|amount| 2.0 * amount))[0];
    let checkpoint = Checkpoint::trend(
        "Every taxon in world 1 doubles, and you sequence a million reads. What happens to A's expected share?",
        TREND,
        [expected[0][0], doubled],
        format!(
            "It is {} before and {} after. More reads pin the shares down, and say nothing of the total.",
            format_value(expected[0][0]),
            format_value(doubled)
        ),
    );
    View { exhibit, readouts, checkpoint }
}
