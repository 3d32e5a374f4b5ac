// The browser compiles the core's code when it first runs, and optimises it only once it has run for a while.
// Analysing the example unseen does both before the user's files arrive, for all workers, which share the code.

import {
  type Choices,
  defaultSettings,
  exampleFiles,
  Gathering,
  type SlicedFile,
  Work,
  Workspace,
} from "../../pkg/hlebox";
import { type Plan, takePlan } from "./plan";

const COPIES_OF_ROWS = 12;
const ROUNDS = 3;

function inMemory(name: string, text: string): SlicedFile {
  const bytes = new TextEncoder().encode(text);
  return { name, size: bytes.length, slice: (start, end) => bytes.subarray(start, end) };
}

/** Calls each part of the core that the scheduler calls, and drops the outcome. */
function runUnseen({ job, works }: Plan): void {
  const gathering = new Gathering(job as Uint8Array);
  const { assignments, drawnWorks } = gathering.schedule();
  for (const [index, { work, step }] of assignments.entries()) {
    const unpacked = new Work(works[work] as Uint8Array);
    gathering.accept(
      index,
      unpacked.run(step, () => undefined),
    );
    unpacked.free();
  }
  for (const work of works.slice(0, drawnWorks)) gathering.adopt(work);
  const results = gathering.results();
  results?.summary();
  results?.free();
  gathering.free();
}

/** In short steps, between which real work can take over. */
export function* rehearsal(choices: Choices): Generator<void> {
  const files = exampleFiles().map(({ name, text }, index) =>
    inMemory(name, index > 0 ? text : text + text.slice(text.indexOf("\n") + 1).repeat(COPIES_OF_ROWS)),
  );
  const workspace = new Workspace();
  try {
    for (let round = 0; round < ROUNDS; round++) {
      yield;
      workspace.read(files, choices);
      yield;
      const { spec } = defaultSettings();
      workspace.outline(spec.design);
      runUnseen(takePlan(workspace.analyze(spec)));
    }
  } finally {
    workspace.free();
  }
}
