import { Prose } from "@/components/ui/prose";

type Sentence = string | { text: string; evidence?: string; effect?: "for" | "against" };

/** Reasons as a list. `evidence` is the id of the section that bears one out. */
export function Sentences({ sentences }: { sentences: Sentence[] }) {
  if (sentences.length === 0) return null;
  return (
    <ul className="list-disc pl-4 wrap-anywhere marker:text-line-strong">
      {sentences.map((sentence, index) => {
        const { text, evidence, effect } = typeof sentence === "string" ? { text: sentence } : sentence;
        return (
          <li key={index}>
            {effect === "against" && <span className="text-muted">In its favour: </span>}
            <Prose text={text} />{" "}
            {evidence && (
              <a href={`#${evidence}`} className="link text-xs whitespace-nowrap">
                see {evidence}
              </a>
            )}
          </li>
        );
      })}
    </ul>
  );
}
