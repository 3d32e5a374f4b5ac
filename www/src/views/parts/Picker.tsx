// A menu that can be searched. Moving through it changes nothing: only Enter or a click chooses.

import { useId, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { grouped } from "./words";

/** A value, the text that is shown for it, and any other text that it can be found by. */
export type Pickable<T> = readonly [value: T, label: string, alias?: string];

interface Props<T> {
  label: string;
  /** What the field shows while it is closed. Without one, it shows the placeholder. */
  current?: string;
  placeholder: string;
  options: readonly Pickable<T>[];
  onPick(value: T): void;
}

/** More entries would slow the page, and nobody scrolls through them. Typing reaches the rest. */
const MOST_LISTED = 100;

const folded = (text: string) => text.normalize().toLowerCase().replaceAll("_", " ");

/** The options that hold every typed word. One that is typed in full comes first, so that S1 beats S10. */
function useMatches<T>(options: readonly Pickable<T>[], search = ""): readonly Pickable<T>[] {
  const wanted = folded(search).trim();
  const isSearching = wanted !== "";
  const entries = useMemo(
    () =>
      isSearching
        ? options.map((option) => ({ option, label: folded(option[1]), alias: folded(option[2] ?? "") }))
        : [],
    [options, isSearching],
  );
  return useMemo(() => {
    if (!isSearching) return options;
    const words = wanted.split(/\s+/);
    const exact: Pickable<T>[] = [];
    const partial: Pickable<T>[] = [];
    for (const { option, label, alias } of entries) {
      if (label === wanted || alias === wanted) exact.push(option);
      else if (words.every((word) => label.includes(word) || alias.includes(word))) partial.push(option);
    }
    return exact.concat(partial);
  }, [options, entries, wanted]);
}

export function Picker<T>({ label, current = "", placeholder, options, onPick }: Props<T>) {
  const id = useId();
  const list = useRef<HTMLDivElement>(null);
  // The menu is open while there is a search, even an empty one.
  const [search, setSearch] = useState<string>();
  const [active, setActive] = useState(-1);
  const isOpen = search !== undefined;
  const matches = useMatches(options, search);
  const listed = matches.slice(0, MOST_LISTED);

  useLayoutEffect(() => {
    const shown = list.current?.children[active] ?? list.current;
    shown?.scrollIntoView({ block: "nearest" });
  }, [active, isOpen]);

  const close = () => {
    setSearch(undefined);
    setActive(-1);
  };
  const pick = (option?: Pickable<T>) => {
    if (!option) return;
    close();
    onPick(option[0]);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.isComposing) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      const next = active + (event.key === "ArrowDown" ? 1 : -1);
      setSearch(search ?? "");
      setActive(Math.min(Math.max(next, 0), listed.length - 1));
    } else if (event.key === "Enter") {
      pick(listed[active]);
    } else if (event.key === "Escape") {
      close();
    }
  };

  return (
    <div class="field picker">
      <label for={id}>{label}</label>
      <input
        id={id}
        type="text"
        role="combobox"
        aria-autocomplete="list"
        aria-expanded={isOpen}
        aria-controls={isOpen ? `${id}-list` : undefined}
        aria-activedescendant={listed[active] ? `${id}-${active}` : undefined}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        placeholder={isOpen ? "Type to search" : placeholder}
        title={current || undefined}
        value={search ?? current}
        onFocus={({ currentTarget }) => currentTarget.select()}
        onClick={() => setSearch(search ?? "")}
        onInput={({ currentTarget }) => {
          setSearch(currentTarget.value);
          setActive(currentTarget.value.trim() ? 0 : -1);
        }}
        onKeyDown={onKeyDown}
        onBlur={close}
      />
      {isOpen && (
        // biome-ignore lint/a11y/noStaticElementInteractions: a press in the menu must leave the focus in the field
        <div class="menu" onMouseDown={(event) => event.preventDefault()}>
          <div ref={list} id={`${id}-list`} role="listbox" aria-label={label} tabIndex={-1}>
            {listed.map((option, index) => (
              // biome-ignore lint/a11y/useKeyWithClickEvents: the field has the focus, and takes the keys
              <div
                key={index}
                id={`${id}-${index}`}
                role="option"
                tabIndex={-1}
                aria-selected={index === active}
                title={option[2]}
                onClick={() => pick(option)}
              >
                {option[1]}
              </div>
            ))}
          </div>
          {matches.length === 0 && <p role="status">Nothing matches.</p>}
          {matches.length > listed.length && (
            <p role="status">{grouped(matches.length - listed.length)} more: type to search.</p>
          )}
        </div>
      )}
    </div>
  );
}
