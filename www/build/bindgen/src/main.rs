//! Writes the JavaScript glue and types for a wasm module.
//!
//! As a workspace member it shares one lock file with `wasm-bindgen`, whose version it must match.

use anyhow::{Result, bail};

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [module, folder] = arguments.as_slice() else {
        bail!("usage: hlebox-bindgen MODULE.wasm FOLDER");
    };
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(module)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(std::env::var_os("HLEBOX_KEEP_NAMES").is_none())
        .generate(folder)
}
