import type { Note } from "../../engine/core";
import { Icon } from "./Icon";

export function Notes({ notes }: { notes: Note[] }) {
  if (notes.length === 0) return null;
  return (
    <ul class="notes">
      {notes.map(({ warning, text }) => (
        <li key={text} class={warning ? "warning" : ""}>
          <Icon name={warning ? "warning" : "info"} />
          <span>{text}</span>
        </li>
      ))}
    </ul>
  );
}
