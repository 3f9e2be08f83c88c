import { Download } from "lucide-react";
import { Button } from "./button";

function save(file: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: file }).click();
  URL.revokeObjectURL(href);
}

export function DownloadButton({ file, text }: { file: string; text: string }) {
  return (
    <Button size="sm" icon={Download} aria-label={`Download ${file}`} onClick={() => save(file, text)}>
      <span className="max-sm:hidden">{file}</span>
    </Button>
  );
}
