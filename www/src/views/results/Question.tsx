import { useState } from "preact/hooks";
import type { Question as DesignQuestion } from "../../engine/core";
import { changeDesign } from "../../state/analysis";

/** Asks how to treat samples that belong together, with the safe way chosen already. */
export function Question({ question: { title, finding, answers } }: { question: DesignQuestion }) {
  const [chosen, choose] = useState(0);
  const answer = (event: Event) => {
    event.preventDefault();
    changeDesign({ units: answers[chosen]?.units });
  };
  return (
    <form class="card next-step question" onSubmit={answer}>
      <h2>{title}</h2>
      <fieldset>
        <legend>{finding} How should they be compared?</legend>
        {answers.map(({ title, consequence }, index) => (
          <label key={title} class="choice">
            <input type="radio" name="units" checked={index === chosen} onChange={() => choose(index)} />
            <strong>
              {title} {index === 0 && <span class="badge">Recommended</span>}
            </strong>
            <span class="hint">{consequence}</span>
          </label>
        ))}
      </fieldset>
      <button type="submit" class="primary">
        Continue
      </button>
    </form>
  );
}
