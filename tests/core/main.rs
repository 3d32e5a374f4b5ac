mod analysis;
mod command;
mod public_data;
mod selection;
mod support;
