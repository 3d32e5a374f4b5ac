import { type AspectCount, methodFacts, type Note, type Spec, type Summary } from "../../engine/core";
import { changeDesign, changeSetting } from "../../state/analysis";
import { opened } from "../../state/saved";
import { spec as chosenSpec, isSame } from "../../state/settings";
import { overview } from "../../state/study";
import { changeQuery, query, tab } from "../../state/view";
import { filesInUse } from "../data/roles";
import { LessonLink } from "../parts/controls";
import { Icon } from "../parts/Icon";
import { Notes } from "../parts/Notes";
import { counted, grouped, rankName } from "../parts/words";

/** The text is bare digits, for programs; the style adds the thousands separators, for people. */
function Count({ value, testId }: { value: number; testId: string }) {
  return (
    <strong class="count" data-testid={testId}>
      {value
        .toLocaleString("en")
        .split(",")
        .map((digits, index) => (
          <span key={index}>{digits}</span>
        ))}
    </strong>
  );
}

/** Names the files that the results come from. */
function origin(): Note[] {
  if (!overview.value) return [];
  const files = opened.value
    ? `${overview.value.parts[0]?.name} (saved analysis)`
    : filesInUse(overview.value);
  return [{ warning: false, text: `From ${files}.` }];
}

function addCovariate(column: string): void {
  changeDesign({ covariates: [...new Set([...chosenSpec.value.design.covariates, column])] });
}

/** The markers by what differs in them. Choosing one lists only those. */
function Aspects({ aspects }: { aspects: AspectCount[] }) {
  return (
    <fieldset class="ranks" aria-label="Markers by what differs; choose one to list only it">
      {aspects.map(({ aspect, name, markers }) => {
        const isChosen = isSame(query.value.show, { differsIn: aspect });
        return (
          <button
            key={aspect}
            type="button"
            aria-pressed={isChosen}
            onClick={() => changeQuery({ show: isChosen ? "all" : { differsIn: aspect } })}
          >
            <strong>{grouped(markers)}</strong> <span>in</span> {name}
          </button>
        );
      })}
    </fieldset>
  );
}

export function Headline({ summary: { headline, ranks }, spec }: { summary: Summary; spec: Spec }) {
  const { alternative, aspects } = headline;
  const readingWarnings =
    overview.value?.parts.flatMap(({ notes }) => notes).filter(({ warning }) => warning).length ?? 0;
  return (
    <section class="card headline" aria-label="Summary">
      <div aria-live="polite">
        <h2>
          <Count value={headline.markers} testId="marker-count" /> of{" "}
          <Count value={headline.tested} testId="tested-count" /> {headline.finding}
        </h2>{" "}
        <p class="lead">
          {headline.chance ?? "Counting how many would by chance…"} {headline.control}{" "}
          {alternative && (
            <button
              type="button"
              class="link"
              onClick={() => changeSetting(alternative.setting, [alternative.word])}
            >
              {alternative.label}
            </button>
          )}{" "}
          <LessonLink lesson="thousand" about="the chance count" />
        </p>
      </div>
      <Notes notes={[{ warning: false, text: headline.basis }, ...headline.cautions, ...origin()]} />
      {headline.advice.length > 0 && (
        <ul class="notes">
          {headline.advice.map(({ text, adjustFor }) => (
            <li key={text} class="warning">
              <Icon name="warning" />
              <span>
                {text}{" "}
                {adjustFor !== undefined && (
                  <button type="button" class="link" onClick={() => addCovariate(adjustFor)}>
                    {methodFacts(spec).takesScaledValues ? "Stratify by" : "Adjust for"} {adjustFor}
                  </button>
                )}
              </span>
            </li>
          ))}
        </ul>
      )}
      {readingWarnings > 0 && (
        <button
          type="button"
          class="link"
          onClick={() => {
            tab.value = "data";
          }}
        >
          See {counted(readingWarnings, "warning")} on how the files were read
        </button>
      )}
      {aspects.length > 0 && <Aspects aspects={aspects} />}
      {ranks.length > 1 && (
        <fieldset class="ranks" aria-label="Markers by rank; choose one to list only it">
          {ranks.map(({ rank, markers, tested }) => (
            <button
              key={rank}
              type="button"
              aria-pressed={query.value.rank === rank}
              onClick={() => changeQuery({ rank: query.value.rank === rank ? undefined : rank })}
            >
              {rankName(rank)} <strong>{grouped(markers)}</strong> <span>of {grouped(tested)}</span>
            </button>
          ))}
        </fieldset>
      )}
      <details>
        <summary>How this was worked out</summary>
        <Notes notes={headline.steps} />
      </details>
    </section>
  );
}
