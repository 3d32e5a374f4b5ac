import { useState } from "preact/hooks";
import type { Kinship } from "../../engine/core";
import { changeDesign } from "../../state/analysis";

/** Asks how to treat samples that belong together, with the safe way chosen already. */
export function Question({ kinship: { finding, repeated, options } }: { kinship: Kinship }) {
  const [chosen, choose] = useState(0);
  const answer = (event: Event) => {
    event.preventDefault();
    changeDesign({ units: options[chosen]?.[0] });
  };
  return (
    <form class="card next-step question" onSubmit={answer}>
      <h2>{repeated ? "These samples are not independent" : "These samples look paired"}</h2>
      <fieldset>
        <legend>{finding} How should they be compared?</legend>
        {options.map(([, title, effect], index) => (
          <label key={title} class="choice">
            <input type="radio" name="units" checked={index === chosen} onChange={() => choose(index)} />
            <strong>
              {title} {index === 0 && <span class="badge">Recommended</span>}
            </strong>
            <span class="hint">{effect}</span>
          </label>
        ))}
      </fieldset>
      <button type="submit" class="primary">
        Continue
      </button>
    </form>
  );
}
