//! Long computations, cut into pieces that any worker can run in any order.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::analysis::rediscovery::Rediscovery;
use crate::packing::{pack, unpack};
use crate::present::exhibits::diversity::{Beta, Separability};
use crate::present::exhibits::{Exhibit, markers, rediscovery};
use crate::simulate::{Power, Simulation};

/// Each experiment has the functions `pieces`, `run` and `drop_inputs`. Its presenter takes whichever pieces are done.
macro_rules! experiments {
    ($($name:ident => $presenter:path, $activity:literal;)*) => {
        #[derive(Serialize, Deserialize)]
        pub enum Experiment {
            $($name(Box<$name>),)*
        }

        $(impl From<$name> for Experiment {
            fn from(experiment: $name) -> Self {
                Self::$name(Box::new(experiment))
            }
        })*

        impl Experiment {
            pub(super) fn pieces(&self) -> usize {
                match self { $(Self::$name(own) => own.pieces(),)* }
            }

            pub(super) fn run(&self, piece: usize) -> Vec<u8> {
                match self { $(Self::$name(own) => pack(&own.run(piece)),)* }
            }

            /// Drops the bulk of what only [`Self::run`] needs.
            pub(super) fn drop_inputs(&mut self) {
                match self { $(Self::$name(own) => own.drop_inputs(),)* }
            }

            pub(super) fn exhibit(&self, outputs: &[Option<Vec<u8>>]) -> Exhibit {
                match self { $(Self::$name(own) => $presenter(own, &unpack_each(outputs)),)* }
            }

            /// What to tell the user while it runs.
            pub(super) fn activity(&self) -> &'static str {
                match self { $(Self::$name(_) => $activity,)* }
            }
        }
    };
}

experiments! {
    Beta => Beta::exhibit, "Measuring distances";
    Power => markers::power, "Planting markers";
    Rediscovery => rediscovery::exhibit, "Analysing subsets";
    Separability => Separability::exhibit, "Fitting the classifier";
    Simulation => markers::simulation, "Simulating";
}

pub(super) fn unpack_each<Piece: DeserializeOwned>(outputs: &[Option<Vec<u8>>]) -> Vec<Option<Piece>> {
    outputs.iter().map(|output| output.as_deref().map(unpack)).collect()
}
