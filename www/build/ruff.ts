// Lints the Python that makes fixtures and times peers, and checks its format or, with --write, fixes it.
// Ruff's wasm build does this, so the tests need no Python.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Diagnostic, PositionEncoding, Workspace } from "@astral-sh/ruff-wasm-nodejs";
import { fail, ROOT } from "./toolchain";

const ruff = new Workspace(
  { "line-length": 110, lint: { select: ["E", "F", "B", "UP"] } },
  PositionEncoding.Utf16,
);
const folder = join(ROOT, "tests");
const problems: string[] = [];
for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
  name.endsWith(".py"),
)) {
  const source = readFileSync(join(folder, name), "utf8");
  const formatted = ruff.format(source);
  if (process.argv.includes("--write")) writeFileSync(join(folder, name), formatted);
  else if (formatted !== source) problems.push(`tests/${name}: not formatted; run "npm run format"`);
  const found: Diagnostic[] = ruff.check(formatted);
  problems.push(
    ...found.map(
      ({ start_location, code, message }) => `tests/${name}:${start_location.row}: ${code} ${message}`,
    ),
  );
}
if (problems.length > 0) fail(problems.join("\n"));
