// A worker's side of the pool.

import { expose, transfer } from "comlink";
import {
  type Choices,
  type Contrast,
  initSync,
  type Metric,
  type Overview,
  type Planting,
  probeSimulation,
  type Rank,
  Running,
  runBatch,
  runFit,
  type Simulation,
  type Spec,
  type Subsets,
  shuffleBatch,
  Workspace,
} from "../../pkg/hlebox";

export interface InputFile {
  file: File;
  /** Files dropped together share a number; later drops have higher ones. */
  batch: number;
}

export interface Inputs {
  files: InputFile[];
  choices: Choices;
}

const PROGRESS_INTERVAL = 150;

let workspace: Workspace;
let running: Running | undefined;

const api = {
  start(module: WebAssembly.Module): void {
    initSync({ module });
    workspace = new Workspace();
  },

  read({ files, choices }: Inputs, onProgress: (fraction: number) => void): Overview {
    const reader = new FileReaderSync();
    const expected = files.reduce((sum, { file }) => sum + file.size, 0);
    let fetched = 0;
    const sliced = files.map(({ file, batch }) => ({
      name: file.name,
      size: file.size,
      batch,
      slice(start: number, end: number) {
        if (start > 0) onProgress(Math.min(1, fetched / expected));
        fetched += end - start;
        return new Uint8Array(reader.readAsArrayBuffer(file.slice(start, end)));
      },
    }));
    return workspace.read(sliced, choices);
  },

  plan(spec: Spec) {
    const packed = workspace.plan(spec);
    const { outlines, batches, fits } = packed;
    packed.free();
    return transfer(
      { outlines, batches, fits },
      [outlines, ...batches, ...fits].map((bytes) => bytes.buffer),
    );
  },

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

  rediscovery: (spec: Spec, subsets: Subsets) => workspace.rediscovery(spec, subsets),
  power: (spec: Spec, planting: Planting) => workspace.power(spec, planting),
  alpha: (spec: Spec) => workspace.alpha(spec),
  beta: (spec: Spec, metric: Metric, colourBy?: string) => workspace.beta(spec, metric, colourBy),
  separability: (spec: Spec) => workspace.separability(spec),
  composition: (spec: Spec, rank: Rank) => workspace.composition(spec, rank),

  /** Seconds on one worker. */
  estimate(simulation: Simulation): number {
    const start = performance.now();
    return (probeSimulation(simulation) * (performance.now() - start)) / 1000;
  },

  kinship: (spec: Spec) => workspace.kinship(spec),
  denominators: (spec: Spec) => workspace.denominators(spec),
  acrossScales: (spec: Spec, contrast: Contrast, feature: string) =>
    workspace.acrossScales(spec, contrast, feature),
  efficiencies: (confidence: number, seed: number) => workspace.efficiencies(confidence, seed),

  runBatch,
  shuffleBatch,
};

export type WorkerApi = typeof api;

expose(api);
