// A worker's side of the pool.

import { Decrypter, Encrypter } from "age-encryption";
import { expose, transfer } from "comlink";
import {
  type Choices,
  type Contrast,
  followUpBatch,
  initSync,
  isSaved,
  type Metric,
  type Opened,
  type Overview,
  onPanic,
  type PackedPlan,
  type Planting,
  payloadOf,
  probeSimulation,
  type Rank,
  Running,
  runBatch,
  runFit,
  type Sharing,
  type Simulation,
  type Spec,
  type Subsets,
  Workspace,
} from "../../pkg/hlebox";
import { type FileBytes, free, sliced } from "./file-bytes";
import { rehearsal } from "./rehearsal";

export interface Reading {
  overview: Overview;
  /** Of a saved analysis, with its packed results. */
  saved?: Opened & { results: Uint8Array };
}

/** Hands its bytes over, where a plain answer would copy them. */
const moved = <T extends Uint8Array[] | Record<string, Uint8Array | Uint8Array[]>>(packed: T): T =>
  transfer(
    packed,
    Object.values(packed)
      .flat()
      .map((bytes) => bytes.buffer),
  );

function unpacked(plan: PackedPlan) {
  const { outlines, batches, fits } = plan;
  plan.free();
  return { outlines, batches, fits };
}

const AGE = "age-encryption.org/";
const PROGRESS_INTERVAL = 150;

let workspace: Workspace;
/** What the workspace last read. Their bytes are freed once read, since the page has its own copies. */
let studyFiles: FileBytes[] = [];
let running: Running | undefined;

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

  async save(spec: Spec, results: Uint8Array, sharing: Sharing, passphrase: string): Promise<Uint8Array> {
    const archive = workspace.save(spec, results, sharing);
    if (!passphrase) return archive;
    const encrypter = new Encrypter();
    encrypter.setPassphrase(passphrase.normalize("NFC"));
    return encrypter.encrypt(archive);
  },

  disclosures: (spec: Spec, sharing: Sharing) => workspace.disclosures(spec, sharing),

  /** The settings and the plan of the analysis's coded copy. */
  planCoded(spec: Spec, ticked: string[]) {
    const coded = workspace.coded(spec, ticked);
    try {
      return { spec: coded.spec(), plan: unpacked(coded.plan()) };
    } finally {
      coded.free();
    }
  },

  plan: (spec: Spec) => moved(unpacked(workspace.plan(spec))),

  runFit(fit: Uint8Array, onProgress: (fraction: number) => void): Uint8Array {
    let told = performance.now();
    return runFit(fit, (fraction: number) => {
      if (performance.now() - told < PROGRESS_INTERVAL) return;
      told = performance.now();
      onProgress(fraction);
    });
  },

  /** Without an experiment, it runs a piece of the last one. */
  runPiece(piece: number, experiment?: Uint8Array): Uint8Array | undefined {
    if (experiment) {
      running?.free();
      running = new Running(experiment);
    }
    return running?.run(piece);
  },

  rediscovery: (spec: Spec, subsets: Subsets) => moved(workspace.rediscovery(spec, subsets)),
  power: (spec: Spec, planting: Planting) => moved(workspace.power(spec, planting)),
  alpha: (spec: Spec) => workspace.alpha(spec),
  beta: (spec: Spec, metric: Metric, colourBy?: string) => moved(workspace.beta(spec, metric, colourBy)),
  separability: (spec: Spec) => moved(workspace.separability(spec)),
  composition: (spec: Spec, rank: Rank) => workspace.composition(spec, rank),

  /** Seconds on one worker. */
  estimate(simulation: Simulation): number {
    // The first run is slow, as the browser has yet to optimise the code.
    probeSimulation(simulation);
    const start = performance.now();
    return (probeSimulation(simulation) * (performance.now() - start)) / 1000;
  },

  kinship: (spec: Spec) => workspace.kinship(spec),
  denominators: (spec: Spec, most?: number) => workspace.denominators(spec, most),
  acrossScales: (spec: Spec, contrast: Contrast, feature: string) =>
    workspace.acrossScales(spec, contrast, feature),
  efficiencies: (confidence: number, seed: number) => workspace.efficiencies(confidence, seed),

  runBatch,
  followUpBatch,
};

export type WorkerApi = typeof api;

expose(api);
