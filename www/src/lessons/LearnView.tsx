import { signal } from "@preact/signals";
import { page } from "../state/route";
import { Checklist } from "./Checklist";
import { LESSONS } from "./catalogue";
import { LessonView } from "./LessonView";

const PAGES = [...LESSONS, { id: "checklist", title: "A checklist" }];

const isPresenting = signal(false);

export function LearnView() {
  const place = Math.max(
    0,
    PAGES.findIndex(({ id }) => id === page.value),
  );
  const [lesson, next] = [LESSONS[place], PAGES[place + 1]];
  return (
    <div class={`learn ${isPresenting.value ? "presenting" : ""}`}>
      <nav class="toolbar" aria-label="Lessons">
        <ol>
          {PAGES.map(({ id, title }, index) => (
            <li key={id}>
              <a
                href={`#learn/${id}`}
                title={title}
                aria-label={`${index + 1} ${title}`}
                aria-current={index === place ? "page" : undefined}
              >
                {index + 1} <span>{title}</span>
              </a>
            </li>
          ))}
        </ol>
        <button
          type="button"
          class="end"
          aria-pressed={isPresenting.value}
          onClick={() => {
            isPresenting.value = !isPresenting.value;
          }}
        >
          {isPresenting.value ? "Stop presenting" : "Present"}
        </button>
      </nav>
      {page.value && page.value !== PAGES[place]?.id && (
        <p class="hint" role="status">
          That link names no lesson, so here is the first.
        </p>
      )}
      {lesson ? (
        <LessonView key={lesson.id} lesson={lesson} isPresenting={isPresenting.value} />
      ) : (
        <Checklist />
      )}
      {next && (
        <a class="next" href={`#learn/${next.id}`}>
          Next: {next.title} →
        </a>
      )}
    </div>
  );
}
