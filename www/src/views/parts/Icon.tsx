const PATHS = {
  add: "M12 5v14M5 12h14",
  close: "M6 6l12 12M18 6L6 18",
  download: "M12 4v11m-5-4.5l5 5 5-5M5 20h14",
  files: "M8 3h8l4 4v10H8zM15 3v5h5M4 7v14h12",
  lock: "M6 11h12v9H6zM8.5 11V7.5a3.5 3.5 0 0 1 7 0V11",
  swap: "M7 20V5M3.5 8.5L7 5l3.5 3.5M17 4v15m-3.5-3.5L17 19l3.5-3.5",
  theme: "M12 4a8 8 0 1 0 0 16 8 8 0 0 0 0-16zM12 4v16M12 9l4-3.5M12 14l6.5-6M12 19l8-7.5",
  warning: "M12 4l9 16H3zM12 10v5m0 2v1",
  info: "M12 4a8 8 0 1 0 0 16 8 8 0 0 0 0-16zM12 11v5m0-8v1",
};

export function Icon({ name }: { name: keyof typeof PATHS }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

export function Logo() {
  return (
    <svg class="logo" viewBox="0 0 24 24" aria-hidden="true">
      <path class="reference" d="M6.5 7v4m0 8v4M3 11h7v8H3zM3 15h7" />
      <path class="test" d="M17.5 1v4m0 8v4M14 5h7v8h-7zM14 9h7" />
    </svg>
  );
}
