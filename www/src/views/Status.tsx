// Errors, and the progress of the running job.

import { useLayoutEffect, useRef } from "preact/hooks";
import { activity, cancel, problems } from "../state/activity";
import { answerDecimalMark } from "../state/study";
import { DecimalMarkButtons } from "./parts/DecimalMarkButtons";
import { Icon } from "./parts/Icon";

export function Problems() {
  const box = useRef<HTMLDivElement>(null);
  const texts = problems.value;
  useLayoutEffect(() => {
    if (texts.length > 0) box.current?.scrollIntoView({ block: "center" });
  }, [texts]);
  if (texts.length === 0) return null;
  const answer = answerDecimalMark.value;
  return (
    <div ref={box} class="problems" role="alert">
      <Icon name="warning" />
      <div>
        {texts.map((text) => (
          <p key={text}>{text}</p>
        ))}
        {answer && <DecimalMarkButtons onChoose={answer} />}
      </div>
      <button
        type="button"
        class="quiet"
        aria-label="Dismiss"
        onClick={() => {
          problems.value = [];
        }}
      >
        <Icon name="close" />
      </button>
    </div>
  );
}

/** Its style keeps it out of sight for the first moment, so that quick jobs do not flicker. */
export function Progress() {
  if (!activity.value) return null;
  const { label, fraction } = activity.value;
  return (
    <div class="progress" role="status">
      <span>{label}…</span>
      {fraction === undefined ? (
        <progress key="open" aria-label={label} />
      ) : (
        <progress key="known" aria-label={label} value={fraction} />
      )}
      <button type="button" onClick={cancel}>
        Cancel
      </button>
    </div>
  );
}
