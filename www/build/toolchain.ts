// Finds, or installs, a Rust toolchain that can build for the browser.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import which from "which";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
/** Published data sets, which are not ours to ship. Tests that need them are skipped without them. */
export const PUBLIC_DATA = resolve(ROOT, process.env.HLEBOX_DATA ?? "../shared");
export const WASM_TARGET = "wasm32-unknown-unknown";

const LOCAL_TOOLCHAIN = join(ROOT, ".toolchain");
const CONDA_RUST = "1.96";

// Whoever names the folder wants its tests to run, so a mistyped name must not skip them.
if (process.env.HLEBOX_DATA !== undefined && !existsSync(join(PUBLIC_DATA, "data/ibd")))
  fail(`HLEBOX_DATA names ${PUBLIC_DATA}, which has no data/ibd. Correct the variable, or unset it.`);

export function fail(message: string): never {
  console.error(`\n${message}\n`);
  process.exit(1);
}

/** Runs a command in the project's root, and stops everything if it fails. */
export function run(command: string, words: string[], env: NodeJS.ProcessEnv = process.env): void {
  const { status, error } = spawnSync(which.sync(command, { path: env.PATH }), words, {
    cwd: ROOT,
    env,
    stdio: "inherit",
  });
  if (status !== 0) fail(`Failed: ${command} ${words.join(" ")}${error ? `\n${error.message}` : ""}`);
}

function hasWasmTarget(env: NodeJS.ProcessEnv): boolean {
  const rustc = which.sync("rustc", { path: env.PATH, nothrow: true });
  if (!rustc) return false;
  const sysroot = execFileSync(rustc, ["--print", "sysroot"], { env, encoding: "utf8" }).trim();
  return existsSync(join(sysroot, "lib", "rustlib", WASM_TARGET));
}

function attempt(command: string, words: string[]): boolean {
  return (
    which.sync(command, { nothrow: true }) !== null &&
    spawnSync(command, words, { stdio: "inherit" }).status === 0
  );
}

/** The environment in which cargo builds for wasm. The target comes from rustup, else from conda-forge. */
export function wasmEnvironment(): NodeJS.ProcessEnv {
  if (!which.sync("cargo", { nothrow: true }))
    fail("hlebox is built with Rust 1.95 or later. Install it from https://rustup.rs.");
  const local = { ...process.env, PATH: `${join(LOCAL_TOOLCHAIN, "bin")}${delimiter}${process.env.PATH}` };
  if (hasWasmTarget(process.env)) return process.env;
  if (hasWasmTarget(local)) return local;
  if (attempt("rustup", ["target", "add", WASM_TARGET])) return process.env;
  const packages = [`rust=${CONDA_RUST}`, `rust-std-${WASM_TARGET}=${CONDA_RUST}`];
  if (attempt("micromamba", ["create", "-q", "-y", "-p", LOCAL_TOOLCHAIN, "-c", "conda-forge", ...packages]))
    return local;
  return fail(
    `Rust lacks the ${WASM_TARGET} target. Add it with "rustup target add ${WASM_TARGET}", or install micromamba.`,
  );
}
