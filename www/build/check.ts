// Every check, quickest first. The page must be built already.

import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { findBrowser } from "./browser";
import { PUBLIC_DATA, ROOT, run, WASM_TARGET, wasmEnvironment } from "./toolchain";

findBrowser();
run("cargo", ["fmt", "--all", "--check"]);
run("biome", ["ci", "--error-on-warnings"]);
run("tsx", ["www/build/ruff.ts"]);
run("tsc", ["--project", "www"]);
run("cargo", ["clippy", "--workspace", "--all-targets", "--", "--deny", "warnings"]);
run("cargo", ["clippy", "--lib", "--target", WASM_TARGET, "--", "--deny", "warnings"], wasmEnvironment());
run("cargo", ["test", "--", ...(existsSync(PUBLIC_DATA) ? ["--include-ignored"] : [])]);
const tests = readdirSync(join(ROOT, "tests/browser")).filter((name) => name.endsWith(".test.ts"));
run("tsx", ["--test", "--test-concurrency=1", ...tests.map((name) => `tests/browser/${name}`)]);
