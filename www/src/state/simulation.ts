// The Simulate tab's settings and runs, which outlast a visit to another tab.

import { signal } from "@preact/signals";
import { duration, type Exhibit, type Planting, planSimulation, type Simulation } from "../engine/core";
import { takePlan } from "../engine/plan";
import { lead, workers } from "../engine/pool";
import { runToExhibit } from "../engine/scheduler";
import { session } from "./analysis";
import { noOutcome, start } from "./job";
import { answering } from "./requests";

export type Experiment = "null" | "markers" | "power";

/** A run of more seconds than this is asked about first. */
const LONG = 30;

export const experiment = signal<Experiment>("null");
export const outcomes = {
  null: noOutcome<Exhibit | undefined>(),
  markers: noOutcome<Exhibit | undefined>(),
  power: noOutcome<Exhibit | undefined>(),
};
/** By default those of the paper's tables. */
export const simulations = signal<{ null?: Simulation; markers?: Simulation }>({});
export const planting = signal<Planting>({ sizes: [], fold: 4, markers: 10, runs: 50 });
/** A simulation that waits for the user's go-ahead. */
export const longRun = signal<{ simulation: Simulation; time: string } | undefined>(undefined);

export function changeSimulation(simulation: Simulation): void {
  longRun.value = undefined;
  simulations.value = { ...simulations.value, [simulation.markers ? "markers" : "null"]: simulation };
}

export function simulate(simulation: Simulation, isConfirmed = false): void {
  changeSimulation(simulation);
  experiment.value = simulation.markers ? "markers" : "null";
  const outcome = outcomes[experiment.value];
  start("simulation", outcome, async (job, show) => {
    job.report("Simulating");
    const plan = takePlan(planSimulation(simulation));
    const seconds = isConfirmed ? 0 : (await lead.run((api) => api.estimate(simulation))) / workers;
    if (seconds <= LONG) return runToExhibit(plan, job, show);
    longRun.value = { simulation, time: duration(seconds) };
    return undefined;
  });
}

export function estimatePower(): void {
  if (session.value) start("simulation", outcomes.power, answering(session.value, { power: planting.value }));
}

// Power belongs to the study that it was worked out on.
session.subscribe(() => {
  outcomes.power.value = { isStale: false };
});
