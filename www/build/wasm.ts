// Builds the core for the browser, into www/pkg. The one argument is the cargo profile.
// The benchmark builds a core of its own, with `--features` and `--out`.

import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { ROOT, run, WASM_TARGET, wasmEnvironment } from "./toolchain";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { features: { type: "string", default: "" }, out: { type: "string", default: "www/pkg" } },
});
const profile = positionals[0] ?? "release";
const env = wasmEnvironment();
run("cargo", ["fetch", "--locked"]);

// Panic messages hold source paths, which would tell the builder's folders to every user of the page.
const registry = join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "registry", "src");
const sources = existsSync(registry) ? readdirSync(registry).map((index) => join(registry, index)) : [];
const flags = sources.map((folder) => `--remap-path-prefix=${folder}=deps`);

const config = `target.${WASM_TARGET}.rustflags=${JSON.stringify(flags)}`;
run(
  "cargo",
  [
    "rustc",
    "--lib",
    "--crate-type",
    "cdylib",
    "--profile",
    profile,
    "--features",
    options.features,
    "--target",
    WASM_TARGET,
    "--config",
    config,
  ],
  env,
);
const module = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", WASM_TARGET, profile, "hlebox.wasm");
run("cargo", ["run", "--quiet", "--package", "hlebox-bindgen", "--", module, options.out]);
