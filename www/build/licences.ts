// The notices of everything that is built into the page.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT, WASM_TARGET } from "./toolchain.ts";

interface Package {
  name: string;
  licence: string;
  folder: string;
}

const cargo = (...words: string[]) =>
  execFileSync("cargo", words, { cwd: ROOT, encoding: "utf8", maxBuffer: 2 ** 28 });

function crates(): Package[] {
  const linked = new Set(
    cargo("tree", "--target", WASM_TARGET, "--edges", "normal,no-proc-macro", "--prefix", "none").match(
      /^\S+ v\S+/gm,
    ),
  );
  const { packages } = JSON.parse(
    cargo("metadata", "--format-version", "1", "--filter-platform", WASM_TARGET),
  ) as {
    packages: { name: string; version: string; license: string; manifest_path: string }[];
  };
  return packages
    .filter(({ name, version }) => linked.has(`${name} v${version}`))
    .map(({ name, license, manifest_path }) => ({ name, licence: license, folder: dirname(manifest_path) }));
}

function modules(): Package[] {
  const { packages } = JSON.parse(readFileSync(join(ROOT, "package-lock.json"), "utf8")) as {
    packages: Record<string, { dev?: boolean; devOptional?: boolean; optional?: boolean; license: string }>;
  };
  return Object.entries(packages)
    .filter(([path, { dev, devOptional, optional }]) => path && !dev && !devOptional && !optional)
    .map(([path, { license }]) => ({
      name: path.split("node_modules/").pop() as string,
      licence: license,
      folder: join(ROOT, path),
    }));
}

/** Of a choice between MIT and Apache, the page takes MIT. */
function notice({ folder, licence }: Package): string {
  const files = readdirSync(folder).filter(
    (name) => /^(licen[cs]e|copying|copyright|notice)/i.test(name) && statSync(join(folder, name)).isFile(),
  );
  const hasMit = files.some((name) => /mit/i.test(name)) && !licence.includes("AND");
  const texts = files
    .filter((name) => !(hasMit && /apache/i.test(name)))
    .map((name) => readFileSync(join(folder, name), "utf8").trim());
  return texts.join("\n\n") || `Under the licence ${licence}, whose text is given with other packages here.`;
}

export function licences(): string {
  const own = ({ name }: Package) => name === "hlebox";
  const packages = [...crates(), ...modules()];
  const byNotice = new Map<string, string[]>();
  for (const each of [...packages.filter(own), ...packages.filter((each) => !own(each))]) {
    const text = notice(each);
    byNotice.set(text, [...(byNotice.get(text) ?? []), `${each.name} (${each.licence})`]);
  }
  const sections = [...byNotice].map(([text, names]) => `${names.join(", ")}\n\n${text}`);
  return [
    ...sections,
    "The Rust standard library is by The Rust Project Contributors, under the MIT licence.",
  ].join(`\n\n${"=".repeat(72)}\n\n`);
}
