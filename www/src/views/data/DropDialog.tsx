// Asks what to do with dropped files that compete with loaded ones.

import { useLayoutEffect, useRef } from "preact/hooks";
import type { Overview } from "../../engine/core";
import { session } from "../../state/analysis";
import { continueWith, type DropQuestion, dropQuestion, startNewStudy } from "../../state/drops";
import { failures } from "../../state/inputs";
import { type Drop, droppedParts, type Replacement } from "../../state/rivals";
import { Icon } from "../parts/Icon";
import { counted, grouped } from "../parts/words";
import { filesInUse } from "./roles";

const conjunction = new Intl.ListFormat("en-GB");
const namesOf = (named: { name: string }[]) => conjunction.format(named.map(({ name }) => name));

function dismiss(): void {
  dropQuestion.value = undefined;
}

export function DropDialog({ question: { drop, contest } }: { question: DropQuestion }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const addition = contest?.addition;
  return (
    <dialog ref={dialog} class="card drop-question" aria-labelledby="drop-question" onClose={dismiss}>
      {/* The heading takes the focus, so that a stray Enter chooses nothing. */}
      <h2 id="drop-question" tabIndex={-1} autofocus>
        What should happen with {namesOf(drop.files)}?
      </h2>
      <p class="hint">
        {contest
          ? `You already have ${namesOf(contest.rivals)} loaded.`
          : "A study is loaded already, and the two cannot be joined."}{" "}
        Nothing changes until you choose.
      </p>
      {addition && (
        <Answer
          title="Add to this study"
          purpose="For more facts, joined by ID. Your settings and notes stay."
          effect={outcome(addition.overview)}
          onChoose={() => continueWith(addition.inputs, drop)}
        />
      )}
      {contest?.replacements.map((replacement) => (
        <Answer
          key={namesOf(replacement.replaced)}
          title={`Replace ${namesOf(replacement.replaced)}`}
          purpose="For a corrected file of the same study. Your settings and notes stay."
          effect={outcome(replacement.overview)}
          cautions={cautions(replacement, drop)}
          onChoose={() => continueWith(replacement.inputs, drop)}
        />
      ))}
      <Answer
        title="Start a new study"
        purpose="For other samples, even with the same IDs. Your settings and notes are cleared."
        effect={`Uses only ${namesOf(drop.files)}.`}
        onChoose={() => startNewStudy(drop)}
      />
      <button type="button" onClick={dismiss}>
        Cancel
      </button>
    </dialog>
  );
}

/** What the study would be made of. */
function outcome(overview: Overview): string {
  const { study } = overview;
  const files = `Uses ${filesInUse(overview) || "no file"}`;
  if (!study) return `${files}.`;
  const matched =
    study.matched_samples === undefined ? "" : `, ${grouped(study.matched_samples)} with metadata`;
  return `${files}: ${counted(study.features, "feature")} in ${counted(study.samples, "sample")}${matched}.`;
}

/** What would go wrong. If the IDs stop matching, the dropped file is the suspect and not the loaded one. */
function cautions({ overview }: Replacement, drop: Drop): string[] {
  const dropped = droppedParts(overview, drop);
  const unused = dropped.flatMap(({ name, unused_because }) =>
    unused_because ? `${name} would be ${unused_because}` : [],
  );
  const table = dropped.find(({ role }) => role === "table");
  const isStranger = table && overview.study?.mismatch && unused.length === 0;
  const group = session.value?.spec.design.group;
  const losesGroups =
    group && !overview.study?.mismatch && !overview.study?.columns.some(({ name }) => name === group);
  return [
    ...(losesGroups ? [`No file would have the column ${group}, which holds your groups.`] : []),
    ...(isStranger
      ? [`No sample of ${table.name} is in the loaded metadata. Is it from another study?`]
      : []),
    ...unused,
    ...failures(overview.parts),
  ];
}

interface AnswerProps {
  title: string;
  purpose: string;
  effect: string;
  cautions?: string[];
  onChoose(): void;
}

function Answer({ title, purpose, effect, cautions = [], onChoose }: AnswerProps) {
  return (
    <button type="button" class="answer" onClick={onChoose}>
      <strong>{title}</strong> <span>{purpose}</span> <span class="hint">{effect}</span>
      {cautions.map((text) => (
        <span key={text} class="caution">
          <Icon name="warning" /> {text}
        </span>
      ))}
    </button>
  );
}
