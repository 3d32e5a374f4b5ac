const POINTS: [string, string, string?][] = [
  [
    "Sampling unit",
    "What is one independent observation? Keep person and specimen IDs and times. Samples from one person, cage or household are not separate evidence.",
  ],
  [
    "Batches",
    "Were the groups extracted and sequenced together? Record batches, protocol, specimen amount and database version. Stratify by a batch that is uneven.",
    "bias",
  ],
  [
    "Controls and contamination",
    "What turned up in the negative controls, and which specimens are missing? No statistic can tell a reagent's DNA from a patient's.",
  ],
  [
    "Depth",
    "Does it differ between the groups? Keep the raw counts, and equalise depth if it does.",
    "zeros",
  ],
  [
    "Reference",
    "What is each value divided by? Fix the reference and the filter before you see the outcome, and never filter on a group difference.",
    "reference",
  ],
  [
    "Zeros",
    "Which offset did you use, and does the finding outlive another? Not detected is not absent.",
    "zeros",
  ],
  [
    "Load",
    "Was a total measured, on the same specimens and in the units that you claim? If not, how large a difference in load would erase the finding?",
    "worlds",
  ],
  [
    "The claim",
    "Is the result about the share of reads, a named log ratio, or measured load? Say which. A difference in distances between samples names no taxon.",
    "thousand",
  ],
];

export function Checklist() {
  return (
    <article class="card checklist">
      <h2>Before you report a result</h2>
      <ul>
        {POINTS.map(([name, text, lesson]) => (
          <li key={name}>
            <label class="choice">
              <input type="checkbox" />
              <strong>{name}</strong>
              <span>
                {text}{" "}
                {lesson && (
                  <a href={`#learn/${lesson}`} aria-label={`Lesson on: ${name}`}>
                    Lesson
                  </a>
                )}
              </span>
            </label>
          </li>
        ))}
      </ul>
      <p class="hint">
        The lessons draw on Gloor and others (2017) on compositional data, Vandeputte and others (2017) on
        measured load, McLaren, Willis and Callahan (2019) on bias, and Hodges and Lehmann (1963).
      </p>
    </article>
  );
}
