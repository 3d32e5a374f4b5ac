import { useEffect, useState } from "preact/hooks";
import { addFiles } from "../state/drops";

let pastes = 0;

/** Takes files dropped anywhere on the page, and pasted tables. Returns whether files are being dragged over it. */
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
    const onPaste = ({ clipboardData, target }: ClipboardEvent) => {
      if (
        !clipboardData ||
        (target instanceof Element && target.matches("input:not([type=checkbox]), textarea"))
      )
        return;
      const text = clipboardData.getData("text/plain");
      // A spreadsheet offers its cells as a picture too, so text comes first.
      addFiles(
        /\S[\r\n]+.*\S/.test(text)
          ? [new File([text], `Pasted table ${++pastes}`)]
          : [...clipboardData.files],
      );
    };
    addEventListener("paste", onPaste, options);
    addEventListener("dragover", onDragOver, options);
    addEventListener("dragleave", (event: DragEvent) => event.relatedTarget || setDragging(false), options);
    addEventListener("drop", onDrop, options);
    return () => listening.abort();
  }, []);
  return isDragging;
}
