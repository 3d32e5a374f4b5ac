import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { ROOT, run } from "../../www/build/toolchain";

export const WORK = join(ROOT, "target/bench");
export const COMMAND = join(ROOT, "target/release/hlebox");
const PYTHON = join(WORK, "venv/bin/python");

export function installPeers() {
  mkdirSync(WORK, { recursive: true });
  if (!existsSync(PYTHON)) run("python3", ["-m", "venv", join(WORK, "venv")]);
  run(PYTHON, ["-m", "pip", "install", "-q", "--disable-pip-version-check", "-r", "tests/requirements.txt"]);
}

export const output = (command: string, ...words: unknown[]) =>
  execFileSync(command, words.map(String), {
    cwd: ROOT,
    encoding: "utf8",
    maxBuffer: 2 ** 30,
    stdio: "pipe",
  });
export const python = (...words: unknown[]) => output(PYTHON, ...words);
export const peer = (...words: unknown[]) => Number(python("tests/bench/peers.py", ...words));

/** The median of five, after a warm-up. */
export async function median(measure: () => Promise<number> | number) {
  const times = [];
  for (let round = 0; round < 6; round++) times.push(await measure());
  return times.slice(1).sort((a, b) => a - b)[2];
}

export function elapsed(work: () => unknown) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** Python starts a process in a fraction of the time that Node does. */
export const timeCommand = (...words: string[]) => peer("command", COMMAND, ...words);

export const ms = (time?: number) =>
  time === undefined ? "" : Number(time.toPrecision(3)).toLocaleString("en");
export const row = (...cells: unknown[]) => console.log(`| ${cells.join(" | ")} |`);

export function table(title: string, ...headings: string[]) {
  console.log(`\n${title}\n`);
  row(...headings);
  row(...headings.map(() => "---"));
}

export const ratio = (peer: number, ours: number, target?: number) =>
  !target ? "" : `${(peer / ours).toFixed(1)}x (${target}x${peer / ours < target ? ", MISSED" : ""})`;
