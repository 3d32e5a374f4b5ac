import { type Section, section } from "../state/route";
import { isDark } from "../state/view";
import { Icon, Logo } from "./parts/Icon";

const SECTIONS: [Section, string][] = [
  ["analyze", "Analyze"],
  ["simulate", "Simulate"],
  ["learn", "Learn"],
];

export function Masthead() {
  return (
    <header class="masthead">
      <h1>
        <Logo /> hlebox
      </h1>
      <nav aria-label="Sections">
        {SECTIONS.map(([own, name]) => (
          <a key={own} href={`#${own}`} aria-current={own === section.value ? "page" : undefined}>
            {name}
          </a>
        ))}
      </nav>
      <div class="actions">
        <button
          type="button"
          class="quiet"
          aria-label="Dark theme"
          title="Light or dark theme"
          aria-pressed={isDark.value}
          onClick={() => {
            isDark.value = !isDark.value;
          }}
        >
          <Icon name="theme" />
        </button>
      </div>
    </header>
  );
}
