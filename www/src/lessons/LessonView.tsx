import { effect } from "@preact/signals";
import { useMemo, useState } from "preact/hooks";
import { type Checkpoint, lessonControls, lessonState } from "../engine/core";
import { session } from "../state/analysis";
import { loadExample } from "../state/drops";
import { goTo, parameters, setParameters } from "../state/route";
import { overview } from "../state/study";
import { tab } from "../state/view";
import { Canvas } from "../views/charts/Canvas";
import { figureOf } from "../views/charts/drawable";
import { Select, Slider } from "../views/parts/controls";
import type { Lesson } from "./catalogue";

/** On the user's study if there is one, else on the example. */
function openInAnalyze(apply: () => void): void {
  goTo("analyze");
  if (!overview.value) loadExample();
  const stop = effect(() => {
    if (!session.value) return;
    queueMicrotask(() => {
      stop();
      tab.value = "results";
      apply();
    });
  });
}

export function LessonView({
  lesson: { id, title, question, text, application },
  isPresenting,
}: {
  lesson: Lesson;
  isPresenting: boolean;
}) {
  const controls = useMemo(() => lessonControls(id), [id]);
  const settings = parameters.value;
  const { knobs, view } = useMemo(
    () =>
      lessonState(
        id,
        [...settings].map(([name, value]) => [name, Number.parseFloat(value)]),
      ),
    [id, settings],
  );
  const values = new Map(knobs);
  const change = (name: string, value: number) => {
    const changed = controls.map(({ id, first }) => ({
      id,
      first,
      value: id === name ? value : values.get(id),
    }));
    setParameters(
      new URLSearchParams(
        changed.filter(({ first, value }) => value !== first).map(({ id, value }) => [id, String(value)]),
      ),
    );
  };
  return (
    <article class="lesson">
      <header>
        <p class="kicker">{title}</p>
        <h2>{question}</h2>
      </header>
      <section class="card knobs" aria-label="Controls">
        {[...new Set(controls.map(({ group }) => group))].map((group) => (
          <fieldset key={group} class={group ? "several" : ""}>
            {group && <legend>{group}</legend>}
            {controls
              .filter((control) => control.group === group)
              .map((control) => (
                <Knob
                  key={control.id}
                  control={control}
                  value={values.get(control.id) ?? control.first}
                  onChange={(value) => change(control.id, value)}
                />
              ))}
          </fieldset>
        ))}
        <button type="button" class="quiet" onClick={() => setParameters(new URLSearchParams())}>
          Reset
        </button>
      </section>
      <section class="card stage" aria-label="What happens">
        <p class="finding" aria-live="polite">
          {view.exhibit.lead}
        </p>
        <div class="scenes">
          {view.exhibit.figures.map(({ name, title, content }) => (
            <figure key={name}>
              <figcaption>{title}</figcaption>
              <Canvas drawable={figureOf(content)} magnify={isPresenting && innerWidth > 900 ? 1.6 : 1.15} />
            </figure>
          ))}
        </div>
        <dl class="readouts">
          {view.readouts.map(({ label, text }) => (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{text}</dd>
            </div>
          ))}
        </dl>
      </section>
      <section class="card prose" aria-label="Why">
        {text}
        <button type="button" class="link" onClick={() => openInAnalyze(application[1])}>
          {application[0]}, on {overview.value ? "the loaded study" : "the example"}
        </button>
      </section>
      <Prediction checkpoint={view.checkpoint} />
    </article>
  );
}

function Knob({
  control: { id, label = "", stops, is_choice },
  value,
  onChange,
}: {
  control: ReturnType<typeof lessonControls>[number];
  value: number;
  onChange(value: number): void;
}) {
  const place = stops.findIndex(([stop]) => stop === value);
  const moveTo = (next: number) => onChange(stops[next % stops.length]?.[0] ?? value);
  if (id === "draw")
    return (
      <button type="button" onClick={() => moveTo(place + 1)}>
        {label}
      </button>
    );
  if (is_choice) return <Select label={label} value={value} options={stops} onChange={onChange} />;
  return (
    <Slider
      label={label}
      text={stops[place]?.[1] ?? ""}
      value={place}
      min={0}
      max={stops.length - 1}
      step={1}
      onChange={moveTo}
    />
  );
}

function Prediction({ checkpoint: { question, options, answer, explanation } }: { checkpoint: Checkpoint }) {
  const [guess, setGuess] = useState<number>();
  return (
    <section class="card prediction" aria-label="Checkpoint">
      <p class="kicker">Predict, then check</p>
      <p>{question}</p>
      <div class="row">
        {options.map((option, index) => (
          <button key={option} type="button" aria-pressed={index === guess} onClick={() => setGuess(index)}>
            {option}
          </button>
        ))}
      </div>
      <p role="status">
        {guess !== undefined && (
          <>
            <strong>{guess === answer ? "Right." : `Not so. The answer is “${options[answer]}”.`}</strong>{" "}
            {explanation}
          </>
        )}
      </p>
    </section>
  );
}
