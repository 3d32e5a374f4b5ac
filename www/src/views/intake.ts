import { useEffect, useState } from "preact/hooks";
import { addFiles } from "../state/study";

/** Takes files dropped anywhere on the page. Returns whether some are being dragged over it. */
export function useFileIntake(): boolean {
  const [isDragging, setDragging] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const options = { signal: listening.signal };
    const onDragOver = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setDragging(true);
    };
    const onDrop = (event: DragEvent) => {
      setDragging(false);
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      addFiles([...event.dataTransfer.files]);
    };
    addEventListener("dragover", onDragOver, options);
    addEventListener("dragleave", (event: DragEvent) => event.relatedTarget || setDragging(false), options);
    addEventListener("drop", onDrop, options);
    return () => listening.abort();
  }, []);
  return isDragging;
}
