mod analysis;
mod awkward_input;
mod command;
mod formats;
mod fuzz;
mod public_data;
mod selection;
mod support;
