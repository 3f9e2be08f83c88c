import { CodeBlock } from "@/components/ui/code-block";

/** More lines than this are shown without colour, to keep the page quick. */
const MAX_COLOURED_LINES = 3000;
const LOOKS: Record<string, string> = { "+": "text-good", "-": "text-bad", "@": "text-accent" };

export function Patch({ patch }: { patch: string }) {
  const lines = patch.split(/^/m);
  return (
    <CodeBlock label="the patch" text={patch} nowrap>
      {lines.length > MAX_COLOURED_LINES
        ? patch
        : lines.map((line, index) => (
            <span key={index} className={LOOKS[line.charAt(0)]}>
              {line}
            </span>
          ))}
    </CodeBlock>
  );
}
