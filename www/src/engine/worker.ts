// A worker's side of the pool.

import { Decrypter, Encrypter } from "age-encryption";
import { expose, transfer } from "comlink";
import {
  type Choices,
  type Design,
  initSync,
  isSaved,
  type Opened,
  type Overview,
  onPanic,
  type PackedPlan,
  payloadOf,
  probeSimulation,
  type Request,
  type Settings,
  type Sharing,
  type Simulation,
  type Spec,
  Work,
  Workspace,
} from "../../pkg/hlebox";
import { type FileBytes, free, sliced } from "./file-bytes";
import { type Plan, takePlan } from "./plan";
import { rehearsal } from "./rehearsal";

export interface Reading {
  overview: Overview;
  /** Of a saved analysis, with its packed results. */
  saved?: Opened & { results: Uint8Array };
}

/** Hands the plan's bytes over, where a plain answer would copy them. */
function handOver(packed: PackedPlan): Plan {
  const plan = takePlan(packed);
  const parts = plan.job ? [plan.job, ...plan.works] : [];
  return transfer(
    plan,
    parts.map((bytes) => bytes.buffer),
  );
}

const AGE = "age-encryption.org/";
const PROGRESS_INTERVAL = 150;

let workspace: Workspace;
/** What the workspace last read. Their bytes are freed once read, since the page has its own copies. */
let studyFiles: FileBytes[] = [];
let lastWork: Work | undefined;

const api = {
  start(module: WebAssembly.Module): void {
    initSync({ module });
    onPanic((panic: string) => postMessage({ panic }));
    workspace = new Workspace();
  },

  /** Ends early if any other task arrives. */
  async rehearse(choices: Choices): Promise<void> {
    let isWanted = false;
    addEventListener(
      "message",
      () => {
        isWanted = true;
      },
      { once: true },
    );
    for (const _ of rehearsal(choices)) {
      await new Promise((resolve) => setTimeout(resolve));
      if (isWanted) break;
    }
  },

  read(files: FileBytes[], choices: Choices, onProgress: (fraction: number) => void): Reading {
    const expected = files.reduce((sum, { size }) => sum + size, 0);
    let done = 0;
    const count = (bytes: number) => {
      done += bytes;
      if (done < expected) onProgress(done / expected);
    };
    studyFiles = files;
    let overview: Overview;
    try {
      overview = workspace.read(
        files.map((file) => sliced(file, count)),
        choices,
      );
    } finally {
      api.freeFiles();
    }
    const opened = workspace.opened();
    return { overview, saved: opened && { ...opened, results: workspace.savedResults() as Uint8Array } };
  },

  /** Gives the core the bytes of the study's files again, until `freeFiles`. */
  lendFiles(files: FileBytes[]): void {
    for (const [index, file] of studyFiles.entries()) file.pieces = files[index]?.pieces ?? [];
  },

  freeFiles(): void {
    studyFiles.forEach(free);
  },

  /** Undefined unless it is a saved analysis. */
  unwrap(file: FileBytes): { isLocked: boolean } | undefined {
    if (!isSaved(sliced(file))) return undefined;
    return { isLocked: new TextDecoder().decode(payloadOf(sliced(file)).subarray(0, AGE.length)) === AGE };
  },

  async unlock(file: FileBytes, passphrase: string): Promise<Uint8Array[]> {
    const decrypter = new Decrypter();
    // Keyboards encode an accent in one of two ways, and older files were encrypted with whichever was typed.
    for (const form of new Set([passphrase.normalize("NFC"), passphrase.normalize("NFD"), passphrase]))
      decrypter.addPassphrase(form);
    const payload = new Response(payloadOf(sliced(file)) as BodyInit).body as ReadableStream<Uint8Array>;
    const parts: Uint8Array[] = [];
    try {
      const plain = await decrypter.decrypt(payload);
      await plain.pipeTo(new WritableStream({ write: (part) => void parts.push(part) }));
    } catch {
      throw new Error("That passphrase does not open the file, or the file was altered.");
    }
    return parts;
  },

  async save(
    settings: Settings,
    results: Uint8Array,
    sharing: Sharing,
    passphrase: string,
  ): Promise<Uint8Array> {
    const archive = workspace.save(settings, results, sharing);
    if (!passphrase) return archive;
    const encrypter = new Encrypter();
    encrypter.setPassphrase(passphrase.normalize("NFC"));
    return encrypter.encrypt(archive);
  },

  disclosures: (settings: Settings, sharing: Sharing) => workspace.disclosures(settings, sharing),
  outline: (design: Design) => workspace.outline(design),
  denominators: (spec: Spec, most?: number) => workspace.denominators(spec, most),

  analyze: (spec: Spec) => handOver(workspace.analyze(spec)),
  analyzeCoded: (settings: Settings, ticked: string[]) => handOver(workspace.analyzeCoded(settings, ticked)),
  requestCoded: (settings: Settings, ticked: string[], request: Request) =>
    handOver(workspace.startCoded(settings, ticked, request)),
  request: (spec: Spec, request: Request) => handOver(workspace.start(spec, request)),

  /** Without a work, it runs a step of the last one. */
  runStep(step: number, work?: Uint8Array, onProgress?: (fraction: number) => void): Uint8Array {
    if (work) {
      lastWork?.free();
      lastWork = new Work(work);
      // The core has its own copy now, and these bytes would pile up faster than they are collected.
      (work.buffer as ArrayBuffer).transfer?.(0);
    }
    let lastTold = performance.now();
    const output = (lastWork as Work).run(step, (fraction: number) => {
      if (!onProgress || performance.now() - lastTold < PROGRESS_INTERVAL) return;
      lastTold = performance.now();
      onProgress(fraction);
    });
    return transfer(output, [output.buffer]);
  },

  /** Seconds on one worker. */
  estimate(simulation: Simulation): number {
    // The first run is slow, as the browser has yet to optimise the code.
    probeSimulation(simulation);
    const start = performance.now();
    return (probeSimulation(simulation) * (performance.now() - start)) / 1000;
  },
};

export type WorkerApi = typeof api;

expose(api);
