import { useEffect, useEffectEvent, useState } from "react";

/** Takes a file dropped anywhere in the window, and says whether one is being dragged over it. */
export function useDroppedFile(onDrop: (file: File | undefined) => void): boolean {
  const [dragging, setDragging] = useState(false);
  const handle = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setDragging(event.type === "dragover");
    if (event.type === "drop") onDrop(event.dataTransfer.files[0]);
  });
  useEffect(() => {
    const listeners = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      window.addEventListener(type, (event) => handle(event), { signal: listeners.signal });
    }
    return () => listeners.abort();
  }, []);
  return dragging;
}
