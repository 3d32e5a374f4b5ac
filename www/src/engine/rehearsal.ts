// The browser compiles the core's code when it first runs, and optimises it only once it has run for a while.
// Analysing the example unseen does both before the user's files arrive, for all workers, which share the code.

import {
  type Choices,
  defaultSpec,
  exampleFiles,
  followUpBatch,
  Gathering,
  runBatch,
  type SlicedFile,
  Workspace,
} from "../../pkg/hlebox";

const COPIES_OF_ROWS = 12;
const ROUNDS = 3;

function inMemory(name: string, text: string): SlicedFile {
  const bytes = new TextEncoder().encode(text);
  return { name, size: bytes.length, slice: (start, end) => bytes.subarray(start, end) };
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
      const spec = defaultSpec();
      workspace.kinship(spec);
      const plan = workspace.plan(spec);
      const gathering = new Gathering(spec, plan.outlines);
      for (const [index, batch] of plan.batches.entries()) {
        gathering.add(index, batch, runBatch(batch, spec.confidence));
        followUpBatch(batch, spec.confidence);
      }
      const results = gathering.finish();
      results.summary();
      results.free();
      plan.free();
    }
  } finally {
    workspace.free();
  }
}
